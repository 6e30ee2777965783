#include "core/compile/build.h"

#include <string.h>

struct label build_unknown_name(const char *quote)
{
    static const char *const openings[] = {"use of undeclared identifier '", "unknown type name '",
                                           "implicit declaration of function '",
                                           "call to undeclared function '",
                                           "implicitly declaring library function '"};
    for (size_t i = 0; quote && i < COUNT_OF(openings); i++) {
        const char *name = str_starts(quote, openings[i]) ? quote + strlen(openings[i]) : NULL;
        if (name)
            return label_format("%.*s", (int)str_name_length(name), name);
    }
    return (struct label){0};
}
