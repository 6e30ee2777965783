#include "core/editing/text_buffer.h"

#include <stdlib.h>
#include <string.h>

struct text_edit {
    size_t at;
    char *removed, *added;
    size_t cursor, anchor; /* before it */
    bool starts_step;
};

/* The starts of the lines up to `line` are still right. */
static void index_lines_after(struct text_buffer *buffer, size_t line)
{
    const char *text = buffer->text.data;
    buffer->line_count = line + 1;
    for (const char *at = text + buffer->line_starts[line]; (at = strchr(at, '\n'));) {
        if (buffer->line_count == buffer->line_capacity) {
            buffer->line_capacity *= 2;
            buffer->line_starts =
                xrealloc(buffer->line_starts, buffer->line_capacity * sizeof *buffer->line_starts);
        }
        buffer->line_starts[buffer->line_count++] = (size_t)(++at - text);
    }
}

void text_buffer_init(struct text_buffer *buffer, const char *text)
{
    *buffer = (struct text_buffer){.line_starts = xcalloc(1, sizeof(size_t)), .line_capacity = 1};
    strbuf_add(&buffer->text, text);
    index_lines_after(buffer, 0);
}

static void drop_edits_from(struct text_buffer *buffer, size_t first)
{
    while (buffer->edit_count > first) {
        struct text_edit *edit = &buffer->edits[--buffer->edit_count];
        free(edit->removed);
        free(edit->added);
    }
}

void text_buffer_free(struct text_buffer *buffer)
{
    drop_edits_from(buffer, 0);
    free(buffer->edits);
    free(buffer->line_starts);
    strbuf_free(&buffer->text);
    *buffer = (struct text_buffer){0};
}

size_t text_buffer_line_of(const struct text_buffer *buffer, size_t at)
{
    size_t low = 0;
    for (size_t high = buffer->line_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(buffer->line_starts[middle] <= at ? &low : &high) = middle;
    }
    return low;
}

struct text_range text_buffer_line(const struct text_buffer *buffer, size_t line)
{
    line = MIN(line, buffer->line_count - 1);
    return (struct text_range){buffer->line_starts[line], line + 1 < buffer->line_count
                                                              ? buffer->line_starts[line + 1] - 1
                                                              : buffer->text.length};
}

struct text_range text_buffer_line_around(const struct text_buffer *buffer, size_t at)
{
    return text_buffer_line(buffer, text_buffer_line_of(buffer, at));
}

struct text_range text_buffer_selection(const struct text_buffer *buffer)
{
    return (struct text_range){MIN(buffer->cursor, buffer->anchor),
                               MAX(buffer->cursor, buffer->anchor)};
}

void text_buffer_move(struct text_buffer *buffer, size_t to, bool selects)
{
    buffer->cursor = to;
    buffer->anchor = selects ? buffer->anchor : to;
}

static void apply(struct text_buffer *buffer, size_t at, const char *removed, const char *added)
{
    struct text_change change = {{at, at + strlen(removed)}, added, strlen(added)};
    strbuf_splice(&buffer->text, at, change.range.to - at, added, change.added_length);
    index_lines_after(buffer, text_buffer_line_of(buffer, at));
    text_buffer_move(buffer, at + change.added_length, false);
    buffer->version++;
    if (buffer->changed)
        buffer->changed(buffer->context, change);
}

static char *copy_of(const char *text, size_t length)
{
    return memcpy(xcalloc(length + 1, 1), text, length);
}

void text_buffer_replace(struct text_buffer *buffer, struct text_range range, const char *text)
{
    if (range.from == range.to && !*text)
        return;
    drop_edits_from(buffer, buffer->applied);
    if (buffer->edit_count == buffer->edit_capacity) {
        buffer->edit_capacity = buffer->edit_capacity * 2 + 1;
        buffer->edits = xrealloc(buffer->edits, buffer->edit_capacity * sizeof *buffer->edits);
    }
    struct text_edit edit = {range.from,
                             copy_of(buffer->text.data + range.from, range.to - range.from),
                             copy_of(text, strlen(text)),
                             buffer->cursor,
                             buffer->anchor,
                             !buffer->is_in_step};
    buffer->edits[buffer->edit_count++] = edit;
    buffer->applied++;
    buffer->is_in_step = true;
    apply(buffer, edit.at, edit.removed, edit.added);
}

void text_buffer_set(struct text_buffer *buffer, const char *text)
{
    size_t line = text_buffer_line_of(buffer, buffer->cursor);
    if (strcmp(text, buffer->text.data) == 0)
        return;
    buffer->level = NULL;
    text_buffer_end_step(buffer);
    text_buffer_replace(buffer, (struct text_range){0, buffer->text.length}, text);
    text_buffer_end_step(buffer);
    text_buffer_move(buffer, text_buffer_line(buffer, line).from, false);
}

void text_buffer_end_step(struct text_buffer *buffer)
{
    buffer->is_in_step = false;
}

bool text_buffer_undo(struct text_buffer *buffer)
{
    bool has_step = buffer->applied > 0;
    text_buffer_end_step(buffer);
    for (bool is_done = !has_step; !is_done;) {
        const struct text_edit *edit = &buffer->edits[--buffer->applied];
        apply(buffer, edit->at, edit->added, edit->removed);
        buffer->cursor = edit->cursor;
        buffer->anchor = edit->anchor;
        is_done = edit->starts_step;
    }
    return has_step;
}

bool text_buffer_redo(struct text_buffer *buffer)
{
    size_t first = buffer->applied;
    text_buffer_end_step(buffer);
    while (buffer->applied < buffer->edit_count &&
           (buffer->applied == first || !buffer->edits[buffer->applied].starts_step)) {
        const struct text_edit *edit = &buffer->edits[buffer->applied++];
        apply(buffer, edit->at, edit->removed, edit->added);
    }
    return buffer->applied > first;
}
