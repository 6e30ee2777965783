#include "core/assembly/binary.h"

#include <string.h>

#define LLVM_MAGIC "BC\xc0\xde"
#define SPIRV_MAGIC "\x03\x02\x23\x07"
#define ELF_MAGIC "\177ELF"

enum { MAGIC_SIZE = 4, RUSTICL_HEADER_LIMIT = 256, LONGEST_PATH = 1024 };

static bool has_magic(const char *bytes, size_t size, const char *magic)
{
    return size >= MAGIC_SIZE && memcmp(bytes, magic, MAGIC_SIZE) == 0;
}

static size_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* PoCL's container changes with its version, but it always holds each file as the length of its
 * path, the path, the file's size and the file. Returns the bytes that such an entry takes, or 0.
 */
static size_t take_pocl_file(struct pool *pool, const char *at, size_t left,
                             struct binary_parts *parts)
{
    const size_t word = sizeof(uint32_t);
    size_t length = left > 2 * word && at[word] == '/' ? word_at(at) : 0;
    if (!length || length > LONGEST_PATH || length > left - 2 * word)
        return 0;
    struct binary_part part = {.bytes = at + 2 * word + length,
                               .size = word_at(at + word + length)};
    if (part.size > left - 2 * word - length)
        return 0;
    struct strings path = strings_split(pool, pool_slice(pool, at + word, length), "/");
    if (path.count == 1 && str_equal(path.items[0], "program.bc") &&
        has_magic(part.bytes, part.size, LLVM_MAGIC)) {
        part.kind = CODE_LLVM;
    } else if (path.count == 3 && has_magic(part.bytes, part.size, ELF_MAGIC)) {
        part.kind = CODE_NATIVE;
        part.kernel = path.items[0];
        part.variant = path.items[1];
    } else {
        return 0;
    }
    *POOL_APPEND(pool, parts->items, parts->count) = part;
    return 2 * word + length + part.size;
}

/* The second word of rusticl's header is the size of the module. */
static struct binary_part spirv_part(const char *bytes, size_t size, const char *module)
{
    size_t before = (size_t)(module - bytes), rest = size - before;
    size_t stated = before >= 2 * sizeof(uint32_t) ? word_at(bytes + sizeof(uint32_t)) : 0;
    return (struct binary_part){CODE_SPIRV, module,
                                stated > before && stated < rest ? stated : rest};
}

struct binary_parts binary_split(struct pool *pool, const char *bytes, size_t size)
{
    struct binary_parts parts = {0};
    struct binary_part whole = {CODE_KIND_COUNT, bytes, size};
    if (size < MAGIC_SIZE)
        return parts;
    const char *module = memmem(bytes, MIN(size, RUSTICL_HEADER_LIMIT), SPIRV_MAGIC, MAGIC_SIZE);
    size_t text_size = strnlen(bytes, size);
    if (has_magic(bytes, size, "pocl")) {
        for (size_t at = 0; at < size;) {
            size_t taken = take_pocl_file(pool, bytes + at, size - at, &parts);
            at += MAX(taken, 1);
        }
    } else if (has_magic(bytes, size, LLVM_MAGIC)) {
        whole.kind = CODE_LLVM;
    } else if (has_magic(bytes, size, ELF_MAGIC)) {
        whole.kind = CODE_NATIVE;
    } else if (module) {
        whole = spirv_part(bytes, size, module);
    } else if (memmem(bytes, text_size, ".target sm_", strlen(".target sm_"))) {
        whole = (struct binary_part){CODE_PTX, bytes, text_size};
    }
    if (whole.kind != CODE_KIND_COUNT)
        *POOL_APPEND(pool, parts.items, parts.count) = whole;
    return parts;
}

unsigned binary_llvm_version(const struct binary_part *part)
{
    static const char mark[] = "clang version ";
    const char *end = part->bytes + part->size;
    const char *at = memmem(part->bytes, part->size, mark, strlen(mark));
    unsigned version = 0;
    for (at = at ? at + strlen(mark) : end; at < end && char_is_digit(*at) && version < 100; at++)
        version = version * 10 + (unsigned)(*at - '0');
    return version;
}
