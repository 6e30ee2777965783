/* NumPy's archive: a zip file with an .npy file for each array. */
#include "core/datafile/data_codec.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

enum { MOST_LISTED = 20, DEFLATE_BEST_RATIO = 1032 };
#define LONGEST_HEADER MEBIBYTE

static const char suffix[] = ".npy";

static zip_t *open_archive(struct decoding *decoding)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(decoding->bytes, decoding->length, 0, &error);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!archive) {
        zip_source_free(source);
        decoding_fail(decoding, "input-data-bad-npz", 0,
                      "it is incomplete, or not a NumPy .npz file: %s", zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    return archive;
}

/* In the archive's order, and named as NumPy names them. */
static struct strings list_members(struct pool *pool, zip_t *archive)
{
    struct strings names = {0};
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, 0);
        name = name ? name : "";
        strings_add(
            pool, &names,
            pool_slice(pool, name, strlen(name) - (str_ends(name, suffix) ? strlen(suffix) : 0)));
    }
    return names;
}

static bool find_member(struct decoding *decoding, zip_t *archive, size_t *index)
{
    struct pool *pool = &decoding->scratch;
    struct strings names = list_members(pool, archive);
    const char *wanted = decoding->member;
    if (!names.count)
        return decoding_fail(decoding, "input-data-empty", 0, "the file holds no data");
    *index = wanted ? strings_find(&names, wanted) : 0;
    if (wanted ? *index < names.count : names.count == 1)
        return true;
    struct strings listed = {names.items, MIN(names.count, MOST_LISTED)};
    const char *list = pool_format(pool, "%s%s", strings_join(pool, &listed, ", "),
                                   listed.count < names.count ? ", …" : "");
    const char *nearest = wanted ? strings_nearest(&names, wanted) : NULL;
    if (wanted)
        decoding_fail(decoding, "input-data-unknown-member", 0,
                      "it has no array named '%s'; it holds %s", wanted, list);
    else
        decoding_fail(decoding, "input-data-needs-member", 0, "it holds %zu arrays: %s",
                      names.count, list);
    findings_fix(decoding->findings, "name one after a colon, as in %s:%s", decoding->path,
                 nearest ? nearest : names.items[0]);
    return false;
}

static bool report_damage(struct decoding *decoding, const char *reason)
{
    return decoding_fail(decoding, "input-data-bad-npz", 0, "the array cannot be unpacked: %s",
                         reason);
}

/* Unpacks the first `length` of its `size` bytes. Only a read past the end checks the sum. */
static bool unpack(struct decoding *decoding, zip_t *archive, size_t index, unsigned char *into,
                   size_t length, size_t size)
{
    zip_file_t *file = zip_fopen_index(archive, index, 0);
    if (!file)
        return report_damage(decoding, zip_strerror(archive));
    char more;
    bool done = zip_fread(file, into, length) == (zip_int64_t)length &&
                (length < size || zip_fread(file, &more, 1) == 0);
    if (!done)
        report_damage(decoding, zip_error_code_zip(zip_file_get_error(file))
                                    ? zip_file_strerror(file)
                                    : "its size is not the one that the archive states");
    zip_fclose(file);
    return done;
}

/* Unpacks as little as is needed: the size of a large array is known from its header. */
static bool use_member(struct decoding *decoding, zip_t *archive, size_t index,
                       bool (*use)(struct decoding *))
{
    zip_stat_t status;
    if (zip_stat_index(archive, index, 0, &status) != 0)
        return report_damage(decoding, zip_strerror(archive));
    if (status.comp_method != ZIP_CM_STORE && status.comp_method != ZIP_CM_DEFLATE)
        return report_damage(decoding, "it is packed in a way that NumPy does not use");
    if (status.size / DEFLATE_BEST_RATIO > decoding->length)
        return report_damage(decoding, "the file is too small for the size that it states");
    size_t size = (size_t)status.size;
    size_t length = decoding->into ? size : MIN(size, LONGEST_HEADER);
    unsigned char *bytes = malloc(length + 1);
    if (!bytes)
        return decoding_fail(decoding, "input-data-too-large", 0,
                             "there is no memory to unpack its %s", units_bytes(size).text);
    bool done = unpack(decoding, archive, index, bytes, length, size);
    if (done && length < size && npy_header_end(bytes) > length)
        done = report_damage(decoding, "its header is larger than 1 MiB");
    decoding->bytes = bytes;
    decoding->length = size;
    done = done && use(decoding);
    decoding->bytes = NULL;
    free(bytes);
    return done;
}

bool npz_use_member(struct decoding *decoding, bool (*use)(struct decoding *))
{
    zip_t *archive = open_archive(decoding);
    size_t index = 0;
    bool done = archive && find_member(decoding, archive, &index) &&
                use_member(decoding, archive, index, use);
    if (archive)
        zip_discard(archive);
    return done;
}

bool npz_decode(struct decoding *decoding)
{
    return npz_use_member(decoding, npy_decode);
}

const char *npz_encode(struct encoding *encoding)
{
    (void)encoding;
    return "an .npz file can only be read; use .npy";
}
