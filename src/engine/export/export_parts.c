#include "engine/export/export_parts.h"

#include <string.h>

void export_add_file(struct exporter *exporter, const char *name, const void *bytes, size_t length)
{
    *POOL_APPEND(exporter->pool, exporter->files.items, exporter->files.count) =
        (struct export_file){name, bytes, length};
}

void export_add_text(struct exporter *exporter, const char *name, const char *text)
{
    export_add_file(exporter, name, text, strlen(text));
}
