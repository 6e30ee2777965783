/* What the user did: reading it from the terminal, and the names of keys. */
#ifndef CLEXPLORE_TERMINAL_KEYS_H
#define CLEXPLORE_TERMINAL_KEYS_H

#include "base/units.h"

#include <stdbool.h>

#define CONTROL(letter) ((letter)&0x1f)

/* A key is a Unicode character, or one of these. */
enum special_key {
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 0x1b,
    INPUT_UP = 0x110000,
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACK_TAB,
    INPUT_BACKSPACE,
    INPUT_DELETE,
    INPUT_F1,
    INPUT_F12 = INPUT_F1 + 11,
    INPUT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN
};

struct input {
    uint32_t key;
    bool pasted;                   /* text, and never a command */
    int x, y;                      /* of the mouse */
    bool with_shift, with_control; /* of a key that moves; Alt counts as Ctrl */
};

struct label key_label(uint32_t key);
/* The key with that label, in any letter case unless it is one character; 0 if there is none. */
uint32_t key_named(const char *name);
bool key_is_text(uint32_t key);

void keyboard_open(bool is_linux_console);

/* False when nothing is waiting. */
bool keyboard_read(struct input *input);
bool keyboard_is_gone(void);

/* Asks the terminal to answer once it has shown all that was sent. Until then the receipt is due,
 * unless the terminal has never answered. */
void keyboard_ask_for_receipt(void);
bool keyboard_receipt_is_due(void);

/* A receipt that came after the terminal was given back would be typed into the shell. */
void keyboard_await_receipt(void);

#endif
