#include "core/assembly/registers.h"

#include <stdlib.h>
#include <string.h>

/* Of "8 bytes spill stores", with `words` " bytes spill stores". */
static bool number_before(const char *line, const char *words, uint64_t *number)
{
    const char *end = strstr(line, words), *start = end;
    while (start && start > line && char_is_digit(start[-1]))
        start--;
    if (start != end)
        *number = strtoull(start, NULL, 10);
    return start != end;
}

struct register_use registers_from_log(const char *log, const char *kernel)
{
    struct pool scratch = {0};
    struct register_use use = {0};
    struct strings lines = strings_split(&scratch, log, "\n");
    const char *entry = pool_format(&scratch, "Compiling entry function '%s'", kernel);
    const char *properties = pool_format(&scratch, "Function properties for %s", kernel);
    bool is_in_entry = false, is_in_properties = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (strstr(line, "Compiling entry function"))
            is_in_entry = strstr(line, entry);
        else if (strstr(line, "Function properties for"))
            is_in_properties = str_ends(line, properties);
        else if (is_in_entry && strstr(line, "Used "))
            use.is_known |= number_before(line, " register", &use.registers);
        else if (is_in_properties)
            number_before(line, " bytes spill stores", &use.spill_bytes);
    }
    pool_free(&scratch);
    return use;
}
