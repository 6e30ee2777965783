#include "ui/terminal/keys.h"

#include "base/str.h"
#include "base/text.h"

static const struct {
    uint32_t key;
    const char *label, *other_name;
} named[] = {{INPUT_UP, "↑", "Up"},
             {INPUT_DOWN, "↓", "Down"},
             {INPUT_LEFT, "←", "Left"},
             {INPUT_RIGHT, "→", "Right"},
             {INPUT_PAGE_UP, "PgUp", "PageUp"},
             {INPUT_PAGE_DOWN, "PgDn", "PageDown"},
             {INPUT_HOME, "Home", ""},
             {INPUT_END, "End", ""},
             {INPUT_BACK_TAB, "Shift-Tab", ""},
             {INPUT_BACKSPACE, "Backspace", ""},
             {INPUT_DELETE, "Del", "Delete"},
             {INPUT_TAB, "Tab", ""},
             {INPUT_ENTER, "Enter", "Return"},
             {INPUT_ESCAPE, "Esc", "Escape"},
             {' ', "Space", ""}};

struct label key_label(uint32_t key)
{
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (named[i].key == key)
            return label_format("%s", named[i].label);
    }
    if (key >= INPUT_F1)
        return key <= INPUT_F12 ? label_format("F%u", key - INPUT_F1 + 1) : label_format("mouse");
    if (key < ' ')
        return label_format("Ctrl-%c", (char)(key + '@'));
    struct strbuf text = {0};
    utf8_add(&text, key);
    struct label label = label_format("%s", strbuf_text(&text));
    strbuf_free(&text);
    return label;
}

uint32_t key_named(const char *name)
{
    for (size_t i = 0; *name && i < COUNT_OF(named); i++) {
        if (str_equal_nocase(name, named[i].label) || str_equal_nocase(name, named[i].other_name))
            return named[i].key;
    }
    uint32_t key = 0;
    if (*name && !name[utf8_read(name, &key)])
        return key_is_text(key) ? key : 0;
    for (key = INPUT_F1; key <= INPUT_F12; key++) {
        if (str_equal_nocase(name, key_label(key).text))
            return key;
    }
    /* Terminals send Ctrl-H and Ctrl-M as Backspace and Enter. */
    for (key = CONTROL('a'); key <= CONTROL('z'); key++) {
        if (key != '\b' && key != '\r' && str_equal_nocase(name, key_label(key).text))
            return key;
    }
    return 0;
}

bool key_is_text(uint32_t key)
{
    return key >= ' ' && key < INPUT_UP && (key < 0x7f || key >= 0xa0);
}
