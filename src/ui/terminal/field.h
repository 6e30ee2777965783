/* One line of text being typed. */
#ifndef CLEXPLORE_TERMINAL_FIELD_H
#define CLEXPLORE_TERMINAL_FIELD_H

#include "base/strbuf.h"
#include "ui/terminal/canvas.h"
#include "ui/terminal/keys.h"

struct field {
    struct strbuf text;
    size_t cursor;    /* in bytes */
    bool is_selected; /* typing replaces the text; any other key keeps it */
};

void field_offer(struct field *field, const char *text); /* sets its text, and selects it */
void field_free(struct field *field);

/* Whether the input was one that edits or moves. Letters are always taken literally. */
bool field_input(struct field *field, const struct input *input);

/* Completes a path as far as it is certain. Relative paths start in `folder`. */
void field_complete_path(struct field *field, const char *folder);

/* Fills the pen's room and puts the cursor there. `hint` shows while the field is empty. */
void field_draw(const struct field *field, struct pen *pen, const char *hint);

#endif
