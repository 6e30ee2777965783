#include "ui/terminal/pixels.h"

#include "ui/terminal/terminal.h"

#include <stdlib.h>

enum { BLACK = 0, WHITE = 7, FULL_COVER = 4 };

static const char *const covers[FULL_COVER + 1] = {" ", "░", "▒", "▓", "█"};

bool pixels_are_halves(void)
{
    return terminal_has_unicode() && terminal_depth() >= DEPTH_INDEXED;
}

/* A faded pixel is a dull grey that keeps a hint of the level. */
static struct shade shown_shade(struct pixel pixel)
{
    uint8_t level = pixel.shade.level;
    if (pixel.kind != PIXEL_FADED)
        return pixel.shade;
    return (struct shade){rgb_mix(0x262626, 0x808080, level / 255.0), .base = BLACK, .over = WHITE,
                          .cover = level > 127, .level = level};
}

/* The terminal's one colour that is most like it. */
static int solid_colour(struct shade shade)
{
    if (terminal_depth() == DEPTH_BASIC)
        return shade.cover * 2 >= FULL_COVER ? shade.over : shade.base;
    return terminal_depth() == DEPTH_INDEXED && shade.index ? shade.index
                                                            : terminal_colour(shade.rgb);
}

/* One pixel for a character that cannot show two. */
static struct pixel blend(struct pixel upper, struct pixel lower)
{
    if (upper.kind != lower.kind)
        return upper.kind > lower.kind ? upper : lower;
    if (upper.kind == PIXEL_PLAIN)
        upper.shade.level = (uint8_t)((upper.shade.level + lower.shade.level) / 2);
    return upper;
}

static struct label level_sign(struct pixel pixel)
{
    static const char ramp[] = " :-=+*#%@";
    int level = pixel.shade.level;
    if (pixel.letter)
        return (struct label){{pixel.letter}};
    if (pixel.kind == PIXEL_FADED)
        return (struct label){{level > 127 ? 'o' : '.'}};
    if (terminal_has_unicode())
        return label_format("%s", covers[(level * FULL_COVER + 160) / UINT8_MAX]);
    return (struct label){{ramp[(level * ((int)sizeof ramp - 2) + 160) / UINT8_MAX]}};
}

static void draw_without_colours(struct pen *pen, struct pixel upper, struct pixel lower)
{
    enum { STRONG_CONTRAST = 190 };
    struct pixel pixel = blend(upper, lower);
    struct look look = {.emphasis = pixel.kind == PIXEL_FADED ? EMPHASIS_DIM : 0};
    int contrast = upper.shade.level - lower.shade.level;
    if (pixel.letter && pixel.kind == PIXEL_STRIKING)
        look.emphasis = EMPHASIS_REVERSE;
    if (terminal_has_unicode() && !pixel.letter && MIN(upper.kind, lower.kind) > PIXEL_EMPTY &&
        pixel.kind > PIXEL_FADED && abs(contrast) > STRONG_CONTRAST)
        pen_write_in(pen, look, contrast > 0 ? "▀" : "▄");
    else
        pen_write_in(pen, look, level_sign(pixel).text);
}

static void draw_in_basic_colours(struct pen *pen, struct pixel upper, struct pixel lower)
{
    struct pixel pixel = blend(upper, lower);
    struct shade shade = shown_shade(pixel);
    int above = solid_colour(shown_shade(upper));
    int below = solid_colour(shown_shade(lower));
    if (!terminal_has_unicode()) {
        int ink = solid_colour(shade) == BLACK ? shade.over : solid_colour(shade);
        pen_write_in(pen, (struct look){ink, BLACK, 0}, level_sign(pixel).text);
    } else if (above != below && upper.kind && lower.kind) {
        pen_write_in(pen, (struct look){above, below, 0}, "▀");
    } else if (pixel.kind == PIXEL_FADED) {
        pen_write_in(pen, (struct look){WHITE, BLACK, 0}, shade.cover ? "o" : "·");
    } else {
        pen_write_in(pen, (struct look){shade.over, shade.base, 0}, covers[shade.cover]);
    }
}

static void draw_in_full_colour(struct pen *pen, struct pixel upper, struct pixel lower)
{
    if (!terminal_has_unicode())
        upper = lower = blend(upper, lower);
    struct shade shade = shown_shade(upper);
    int above = upper.kind ? solid_colour(shade) : COLOUR_INHERITED;
    int below = lower.kind ? solid_colour(shown_shade(lower)) : COLOUR_INHERITED;
    if (!upper.kind)
        pen_write_in(pen, (struct look){below, above, 0}, "▄");
    else if (above != below)
        pen_write_in(pen, (struct look){above, below, 0}, "▀");
    else if (upper.kind == PIXEL_FADED)
        pen_write_in(pen,
                     (struct look){terminal_colour(rgb_mix(shade.rgb, 0xffffff, 0.3)), below, 0},
                     terminal_has_unicode() ? "·" : ".");
    else
        pen_write_in(pen, (struct look){above, below, 0}, " ");
}

void pen_pixels(struct pen *pen, struct pixel upper, struct pixel lower)
{
    if (!upper.kind && !lower.kind)
        pen->x++;
    else if (terminal_depth() == DEPTH_NONE)
        draw_without_colours(pen, upper, lower);
    else if (terminal_depth() == DEPTH_BASIC)
        draw_in_basic_colours(pen, upper, lower);
    else
        draw_in_full_colour(pen, upper, lower);
}

void pen_write_on(struct pen *pen, struct pixel pixel, const char *text)
{
    enum { LIGHT = 125 };
    struct shade shade = shown_shade(pixel);
    struct look look = {.background = solid_colour(shade)};
    if (terminal_depth() == DEPTH_NONE)
        look.emphasis = pixel.kind == PIXEL_STRIKING ? EMPHASIS_REVERSE
                        : pixel.kind == PIXEL_FADED  ? EMPHASIS_DIM
                                                     : 0;
    else if (terminal_depth() == DEPTH_BASIC && shade.base == BLACK && shade.cover < FULL_COVER - 1)
        look = (struct look){shade.cover ? shade.over : WHITE, BLACK, 0};
    else if (terminal_depth() == DEPTH_BASIC)
        look.foreground = rgb_brightness(rgb_of_index(look.background)) > LIGHT ? BLACK : WHITE;
    else
        look.foreground = terminal_colour(rgb_brightness(shade.rgb) > LIGHT ? 0
                                          : pixel.kind == PIXEL_FADED       ? 0xbcbcbc
                                                                            : 0xffffff);
    if (pixel.kind == PIXEL_STRIKING && terminal_depth() != DEPTH_BASIC)
        look.emphasis |= EMPHASIS_BOLD;
    pen_write_in(pen, look, text);
}

struct pixel pixel_of_group(uint32_t group, enum group_standing standing)
{
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    return (struct pixel){standing == GROUP_CURRENT ? PIXEL_STRIKING : PIXEL_PLAIN,
                          shade_of_group(group, standing == GROUP_OTHER),
                          letters[group % (sizeof letters - 1)]};
}
