#include "core/recording/lost_values.h"

#include "base/memory.h"

#include <stdlib.h>

void lost_values_read(struct lost_values *array, unsigned item, size_t cell)
{
    if (!array->cells)
        return;
    uint64_t gathered = array->reader == item ? array->gathered : 0;
    array->gathered = (uint32_t)MIN(gathered + array->cells[cell].values, UINT32_MAX);
    array->reader = item;
    array->cells[cell].is_unread = false;
    array->result_count += !array->result_count || array->result != cell;
    array->result = cell;
}

void lost_values_write(struct lost_values *array, unsigned item, uint32_t site, size_t cell,
                       bool is_zero)
{
    if (!array->cells)
        array->cells = xcalloc(array->count, sizeof *array->cells);
    uint32_t values = array->reader == item ? MAX(array->gathered, 1) : 1;
    array->cells[cell] = (struct reduced_cell){values, site, (uint16_t)item, !is_zero};
    array->gathered = 0;
    array->result_count = 0;
}

size_t lost_values_count(const struct lost_values *array, size_t *first)
{
    size_t written = 0, unread = 0;
    if (array->result_count != 1 || array->cells[array->result].values < 2)
        return 0;
    for (size_t i = array->count; i--;) {
        written += array->cells[i].values > 0;
        unread += array->cells[i].is_unread;
        *first = array->cells[i].is_unread ? i : *first;
    }
    return array->cells[array->result].values < written ? unread : 0;
}

void lost_values_free(struct lost_values *array)
{
    free(array->cells);
}
