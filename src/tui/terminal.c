#include "tui/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PASTE_BEGINS = KEY_MAX + 1000, PASTE_ENDS, ESCAPE_DELAY_MS = 25 };

static struct {
    SCREEN *screen;
    bool has_unicode;
    bool in_paste;
    int64_t last_pasted;
} terminal;

static void mark_pastes(bool on)
{
    fputs(on ? "\033[?2004h" : "\033[?2004l", stdout);
    fflush(stdout);
}

/* Terminals send these in one of two modes, and terminfo knows only one. */
static void define_usual_keys(void)
{
    static const struct {
        const char *sequence;
        int key;
    } keys[] = {{"\033[200~", PASTE_BEGINS}, {"\033[201~", PASTE_ENDS}, {"\033[A", KEY_UP},
                {"\033[B", KEY_DOWN},        {"\033[C", KEY_RIGHT},     {"\033[D", KEY_LEFT},
                {"\033[H", KEY_HOME},        {"\033[F", KEY_END},       {"\033[1~", KEY_HOME},
                {"\033[4~", KEY_END},        {"\033[3~", KEY_DC},       {"\033[5~", KEY_PPAGE},
                {"\033[6~", KEY_NPAGE},      {"\033[Z", KEY_BTAB}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        define_key(keys[i].sequence, keys[i].key);
}

const char *terminal_open(void)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return "there is none here";
    if (!getenv("TERM") || str_equal(getenv("TERM"), "dumb")) /* newterm would accept it */
        return "this one cannot move its cursor";
    setlocale(LC_CTYPE, ""); /* and no more: numbers keep their decimal point */
    terminal.has_unicode = str_equal(nl_langinfo(CODESET), "UTF-8");
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen)
        return "this one's TERM is not in the terminfo database";
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    define_usual_keys();
    if (has_colors()) {
        start_color();
        use_default_colors();
    }
    mark_pastes(true);
    return NULL;
}

void terminal_suspend(void)
{
    mark_pastes(false);
    endwin();
}

void terminal_close(void)
{
    if (!isendwin())
        terminal_suspend();
    delscreen(terminal.screen);
}

void terminal_refit(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

void terminal_resume(void)
{
    refresh();
    terminal_refit();
    mark_pastes(true);
}

bool terminal_has_unicode(void)
{
    return terminal.has_unicode;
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
    static const struct {
        wint_t code;
        uint32_t key;
    } keys[] = {{KEY_UP, INPUT_UP},         {KEY_DOWN, INPUT_DOWN},
                {KEY_LEFT, INPUT_LEFT},     {KEY_RIGHT, INPUT_RIGHT},
                {KEY_PPAGE, INPUT_PAGE_UP}, {KEY_NPAGE, INPUT_PAGE_DOWN},
                {KEY_HOME, INPUT_HOME},     {KEY_END, INPUT_END},
                {KEY_BTAB, INPUT_BACK_TAB}, {KEY_BACKSPACE, INPUT_BACKSPACE},
                {KEY_DC, INPUT_DELETE},     {KEY_ENTER, INPUT_ENTER},
                {KEY_F(1), INPUT_F1}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].code == code)
            return keys[i].key;
    }
    if (code == PASTE_BEGINS || code == PASTE_ENDS)
        terminal.in_paste = code == PASTE_BEGINS;
    return code == KEY_MOUSE ? read_mouse(input) : 0;
}

bool terminal_read(struct input *input)
{
    wint_t code;
    for (int kind; (kind = get_wch(&code)) != ERR;) {
        if (clock_now() - terminal.last_pasted >
            SECOND) /* a lost end mark must not deafen the keyboard */
            terminal.in_paste = false;
        *input = (struct input){.pasted = terminal.in_paste};
        if (kind == KEY_CODE_YES)
            input->key = translate(code, input);
        else if (code == 0x7f || code == '\b')
            input->key = INPUT_BACKSPACE;
        else
            input->key = code == '\r' ? INPUT_ENTER : code;
        terminal.last_pasted = clock_now();
        if (input->key)
            return true;
    }
    return false;
}

bool terminal_is_gone(void)
{
    struct pollfd keyboard = {STDIN_FILENO, POLLIN, 0};
    return poll(&keyboard, 1, 0) > 0 && keyboard.revents & (POLLHUP | POLLERR | POLLNVAL);
}
