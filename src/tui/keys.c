#include "tui/keys.h"

struct label key_label(uint32_t key)
{
    static const char *const special[] = {"↑",    "↓",   "←",         "→",         "PgUp", "PgDn",
                                          "Home", "End", "Shift-Tab", "Backspace", "Del",  "F1"};
    if (key >= INPUT_UP)
        return label_format("%s",
                            key - INPUT_UP < COUNT_OF(special) ? special[key - INPUT_UP] : "mouse");
    switch (key) {
    case INPUT_TAB:
        return label_format("Tab");
    case INPUT_ENTER:
        return label_format("Enter");
    case INPUT_ESCAPE:
        return label_format("Esc");
    case ' ':
        return label_format("Space");
    default:
        return key < ' ' ? label_format("Ctrl-%c", (char)(key + '@'))
                         : label_format("%c", (char)key);
    }
}

bool key_is_text(uint32_t key)
{
    return key >= ' ' && key < INPUT_UP && (key < 0x7f || key >= 0xa0);
}
