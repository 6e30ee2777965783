#include "ui/terminal/field.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

void field_offer(struct field *field, const char *text)
{
    strbuf_splice(&field->text, 0, field->text.length, text, strlen(text));
    field->cursor = field->text.length;
    field->is_selected = true;
}

void field_free(struct field *field)
{
    strbuf_free(&field->text);
    field->cursor = 0;
}

static size_t step_back(const char *text, size_t at)
{
    while (at > 0 && ((unsigned char)text[--at] & 0xc0) == 0x80)
        continue;
    return at;
}

static size_t word_start(const char *text, size_t at)
{
    while (at > 0 && strchr(" /", text[at - 1]))
        at--;
    while (at > 0 && !strchr(" /", text[at - 1]))
        at--;
    return at;
}

static void erase(struct field *field, size_t from, size_t to)
{
    strbuf_splice(&field->text, from, to - from, NULL, 0);
    field->cursor = from;
}

static void insert(struct field *field, uint32_t character)
{
    struct strbuf encoded = {0};
    if (field->is_selected)
        erase(field, 0, field->text.length);
    utf8_add(&encoded, character == 0xa0 ? ' ' : character);
    strbuf_splice(&field->text, field->cursor, 0, encoded.data, encoded.length);
    field->cursor += encoded.length;
    strbuf_free(&encoded);
}

bool field_input(struct field *field, const struct input *input)
{
    const char *text = strbuf_text(&field->text);
    size_t at = field->cursor;
    uint32_t key = input->key;
    size_t after = text[at] ? at + utf8_read(text + at, &(uint32_t){0}) : at;
    if (input->pasted || key_is_text(key))
        insert(field, key_is_text(key) ? key : ' ');
    else if (key == INPUT_LEFT || key == CONTROL('b'))
        field->cursor = step_back(text, at);
    else if (key == INPUT_RIGHT || key == CONTROL('f'))
        field->cursor = after;
    else if (key == INPUT_HOME || key == CONTROL('a'))
        field->cursor = 0;
    else if (key == INPUT_END || key == CONTROL('e'))
        field->cursor = field->text.length;
    else if (key == INPUT_BACKSPACE)
        erase(field, step_back(text, at), at);
    else if (key == INPUT_DELETE || key == CONTROL('d'))
        erase(field, at, after);
    else if (key == CONTROL('u'))
        erase(field, 0, at);
    else if (key == CONTROL('k'))
        erase(field, at, field->text.length);
    else if (key == CONTROL('w'))
        erase(field, word_start(text, at), at);
    else
        return false;
    field->is_selected = false;
    return true;
}

void field_draw(const struct field *field, struct pen *pen, const char *hint)
{
    const char *text = strbuf_text(&field->text);
    int room = pen_room(pen);
    if (!room)
        return;
    struct pool scratch = {0};
    size_t first = field->cursor;
    for (int shown = 0; first > 0 && shown < room; shown++)
        first = step_back(text, first);
    const char *before =
        text_tail(&scratch, pool_slice(&scratch, text + first, field->cursor - first), room - 1);
    pen->is_selected = false;
    canvas_fill((struct rect){pen->x, pen->y, room, 1}, STYLE_FIELD);
    pen_write(pen, field->is_selected ? STYLE_SELECTION : STYLE_FIELD, before);
    canvas_place_cursor(MIN(pen->x, pen->right - 1), pen->y);
    pen_finish(pen, *text ? STYLE_FIELD : STYLE_DIM, *text ? text + field->cursor : hint);
    pool_free(&scratch);
}

void field_complete_path(struct field *field, const char *folder)
{
    struct pool scratch = {0};
    const char *typed = pool_text(&scratch, strbuf_text(&field->text));
    const char *start = path_name(typed);
    const char *typed_folder = pool_slice(&scratch, typed, (size_t)(start - typed));
    const char *searched =
        path_join(&scratch, folder, *typed_folder ? path_expand_home(&scratch, typed_folder) : ".");
    struct strings names;
    const char *first = NULL;
    size_t common = 0;
    size_t matches = 0;
    file_list(&scratch, searched, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!str_starts(name, start) || (!*start && *name == '.'))
            continue;
        if (!matches++)
            common = strlen(first = name);
        while (strncmp(first, name, common) != 0 || ((unsigned char)first[common] & 0xc0) == 0x80)
            common--;
    }
    if (first) {
        bool is_folder = matches == 1 && file_is_folder(path_join(&scratch, searched, first));
        field_offer(field, pool_format(&scratch, "%s%.*s%s", typed_folder, (int)common, first,
                                       is_folder ? "/" : ""));
        field->is_selected = false;
    }
    pool_free(&scratch);
}
