/* Reads all that the terminal sends. */
#ifndef CLEXPLORE_TERMINAL_KEYBOARD_H
#define CLEXPLORE_TERMINAL_KEYBOARD_H

#include "ui/terminal/keys.h"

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
