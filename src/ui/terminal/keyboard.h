/* What terminal.c needs of keyboard.c, which reads all that the terminal sends. */
#ifndef CLEXPLORE_TERMINAL_KEYBOARD_H
#define CLEXPLORE_TERMINAL_KEYBOARD_H

#include <stdbool.h>

void keyboard_open(bool is_linux_console);
/* A receipt that came after the terminal was given back would be typed into the shell. */
void keyboard_await_receipt(void);

#endif
