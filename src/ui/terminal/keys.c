#include "ui/terminal/keys.h"

#include "base/str.h"
#include "base/text.h"

#include <curses.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define RECEIPT_PATIENCE (5 * SECOND)
#define FIRST_RECEIPT_PATIENCE SECOND
#define LOST_END_MARK SECOND           /* which must not deafen the keyboard */
#define PASTE_PAUSE (50 * MILLISECOND) /* the longest, within a paste without marks */

enum { PASTE_BEGINS = KEY_MAX + 1000, PASTE_ENDS, RECEIPT, ALT_BACKSPACE, FIRST_MODIFIED };
enum { ESCAPE_DELAY_MS = 25, BURST = 64 };
enum { SHIFT = 1, ALT = 2, CTRL = 4, MODIFIER_SETS = 8 }; /* one less than xterm's numbers */

static struct {
    struct input burst[BURST]; /* all that was waiting at once */
    size_t next, count;
    int64_t last_read;
    bool in_paste, in_unmarked_paste;
    bool follows_return;
    bool lacks_marks; /* it may paste without them */
    int64_t asked;    /* for the receipt that has not come yet; or 0 */
    bool gives_receipts;
} keyboard;

/* Terminals send these sequences in one of two modes, and terminfo knows only one. */
static const struct {
    int code;
    uint32_t key;
    const char *sequence; /* or NULL */
} keys[] = {{KEY_UP, INPUT_UP, "\033[A"},
            {KEY_DOWN, INPUT_DOWN, "\033[B"},
            {KEY_RIGHT, INPUT_RIGHT, "\033[C"},
            {KEY_LEFT, INPUT_LEFT, "\033[D"},
            {KEY_HOME, INPUT_HOME, "\033[H"},
            {KEY_END, INPUT_END, "\033[F"},
            {KEY_HOME, INPUT_HOME, "\033[1~"},
            {KEY_END, INPUT_END, "\033[4~"},
            {KEY_PPAGE, INPUT_PAGE_UP, "\033[5~"},
            {KEY_NPAGE, INPUT_PAGE_DOWN, "\033[6~"},
            {KEY_DC, INPUT_DELETE, "\033[3~"},
            {KEY_BTAB, INPUT_BACK_TAB, "\033[Z"},
            {KEY_BACKSPACE, INPUT_BACKSPACE},
            {KEY_ENTER, INPUT_ENTER},
            {ALT_BACKSPACE, CONTROL('w'), "\033\177"},
            {PASTE_BEGINS, 0, "\033[200~"},
            {PASTE_ENDS, 0, "\033[201~"},
            {RECEIPT, 0, "\033[0n"}};

/* xterm sends these as CSI NUMBER ; MODIFIERS LETTER, and most terminals follow it. */
static const struct {
    uint32_t key;
    char number, letter;
    int shifted;          /* terminfo's code, for the terminals that do not */
    const char *with_alt; /* what a Mac's terminal sends instead; or NULL */
} modified[] = {{INPUT_UP, '1', 'A', KEY_SR},
                {INPUT_DOWN, '1', 'B', KEY_SF},
                {INPUT_RIGHT, '1', 'C', KEY_SRIGHT, "\033f"},
                {INPUT_LEFT, '1', 'D', KEY_SLEFT, "\033b"},
                {INPUT_HOME, '1', 'H', KEY_SHOME},
                {INPUT_END, '1', 'F', KEY_SEND},
                {INPUT_PAGE_UP, '5', '~', KEY_SPREVIOUS},
                {INPUT_PAGE_DOWN, '6', '~', KEY_SNEXT},
                {INPUT_DELETE, '3', '~', KEY_SDC, "\033d"}};

static int modified_code(size_t row, int set)
{
    return FIRST_MODIFIED + (int)row * MODIFIER_SETS + set;
}

void keyboard_open(bool is_linux_console)
{
    const char *name = termname();
    keyboard.lacks_marks = is_linux_console || str_starts(name, "ansi") ||
                           (str_starts(name, "vt") && char_is_digit(name[2]));
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].sequence)
            define_key(keys[i].sequence, keys[i].code);
    }
    for (size_t i = 0; i < COUNT_OF(modified); i++) {
        for (int set = 1; set < MODIFIER_SETS; set++)
            define_key(
                label_format("\033[%c;%d%c", modified[i].number, set + 1, modified[i].letter).text,
                modified_code(i, set));
        if (modified[i].with_alt)
            define_key(modified[i].with_alt, modified_code(i, ALT));
    }
}

static uint32_t read_mouse(struct input *input)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return 0;
    input->x = event.x;
    input->y = event.y;
    if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        return event.bstate & BUTTON4_PRESSED ? INPUT_WHEEL_UP : INPUT_WHEEL_DOWN;
    return event.bstate & BUTTON1_PRESSED ? INPUT_CLICK : 0;
}

static uint32_t translate(wint_t code, struct input *input)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].key && (wint_t)keys[i].code == code)
            return keys[i].key;
    }
    for (size_t i = 0; i < COUNT_OF(modified); i++)
        code = (wint_t)modified[i].shifted == code ? (wint_t)modified_code(i, SHIFT) : code;
    wint_t which = code - FIRST_MODIFIED;
    if (which < COUNT_OF(modified) * MODIFIER_SETS) {
        input->with_shift = which & SHIFT;
        input->with_control = which & (ALT | CTRL);
        return modified[which / MODIFIER_SETS].key;
    }
    if (code >= KEY_F(1) && code <= KEY_F(12))
        return INPUT_F1 + (code - KEY_F(1));
    if (code == RECEIPT) {
        keyboard.asked = 0;
        keyboard.gives_receipts = true;
    }
    if (code == PASTE_BEGINS || code == PASTE_ENDS)
        keyboard.in_paste = code == PASTE_BEGINS;
    return code == KEY_MOUSE ? read_mouse(input) : 0;
}

/* Nobody types three different characters in an instant, though a held key repeats one. */
static bool looks_pasted(void)
{
    uint32_t seen[2] = {0, 0};
    for (size_t i = 0; i < keyboard.count; i++) {
        uint32_t key = keyboard.burst[i].key;
        if ((!key_is_text(key) && key != INPUT_ENTER) || key == seen[0] || key == seen[1])
            continue;
        if (seen[1])
            return true;
        seen[seen[0] != 0] = key;
    }
    return false;
}

static void read_burst(void)
{
    int64_t pause = clock_now() - keyboard.last_read;
    bool has_stalled = keyboard.in_paste && pause > LOST_END_MARK;
    wint_t code;
    keyboard.next = keyboard.count = 0;
    for (int kind; keyboard.count < BURST && (kind = get_wch(&code)) != ERR;) {
        struct input input = {.pasted = keyboard.in_paste};
        if (kind == KEY_CODE_YES)
            input.key = translate(code, &input);
        else if (code == 0x7f || code == '\b')
            input.key = INPUT_BACKSPACE;
        else if (code != '\n' || !keyboard.follows_return) /* pasted from Windows */
            input.key = code == '\r' ? INPUT_ENTER : code;
        keyboard.follows_return = code == '\r' && (keyboard.in_paste || keyboard.lacks_marks);
        has_stalled &= keyboard.in_paste;
        if (input.key)
            keyboard.burst[keyboard.count++] = input;
    }
    if (!keyboard.count)
        return;
    keyboard.last_read = clock_now();
    bool is_typed = has_stalled && !looks_pasted();
    keyboard.in_paste &= !is_typed;
    keyboard.in_unmarked_paste =
        keyboard.lacks_marks &&
        (looks_pasted() || (keyboard.in_unmarked_paste && pause < PASTE_PAUSE));
    for (size_t i = 0; i < keyboard.count; i++)
        keyboard.burst[i].pasted =
            (keyboard.burst[i].pasted && !is_typed) || keyboard.in_unmarked_paste;
}

bool keyboard_read(struct input *input)
{
    if (keyboard.next == keyboard.count)
        read_burst();
    if (keyboard.next == keyboard.count)
        return false;
    *input = keyboard.burst[keyboard.next++];
    return true;
}

bool keyboard_is_gone(void)
{
    struct pollfd watch = {STDIN_FILENO, POLLIN, 0};
    return poll(&watch, 1, 0) > 0 && watch.revents & (POLLHUP | POLLERR | POLLNVAL);
}

void keyboard_ask_for_receipt(void)
{
    if (keyboard.asked)
        return;
    fputs("\033[5n", stdout);
    fflush(stdout);
    keyboard.asked = clock_now();
}

bool keyboard_receipt_is_due(void)
{
    return keyboard.gives_receipts && keyboard.asked &&
           clock_now() - keyboard.asked < RECEIPT_PATIENCE;
}

void keyboard_await_receipt(void)
{
    int64_t end =
        keyboard.asked + (keyboard.gives_receipts ? RECEIPT_PATIENCE : FIRST_RECEIPT_PATIENCE);
    struct pollfd typed = {STDIN_FILENO, POLLIN, 0};
    while (keyboard.asked && clock_now() < end && !keyboard_is_gone()) {
        if (poll(&typed, 1, (int)((end - clock_now()) / MILLISECOND) + 1) > 0)
            read_burst();
    }
    keyboard.next = keyboard.count = 0; /* what was typed ahead was not meant for afterwards */
}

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
