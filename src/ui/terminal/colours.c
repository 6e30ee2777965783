#include "ui/terminal/colours.h"

#include "base/memory.h"

#include <string.h>

enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };
enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232, GREYS = 24, QUARTERS = 4 };

/* The stops are among xterm's 256 colours, so that such a terminal shows the map as designed. */
static const struct {
    const char *name;
    uint8_t stops[16]; /* up to a 0 */
    uint8_t basic[5];
    int basic_count;
} maps[MAP_COUNT] = {
    {"ember",
     {17, 18, 54, 55, 91, 126, 162, 168, 204, 209, 215, 221, 227, 229},
     {BLUE, MAGENTA, YELLOW, WHITE},
     4},
    {"ocean",
     {17, 18, 19, 25, 26, 32, 38, 44, 80, 116, 152, 158, 194, 230},
     {BLUE, CYAN, WHITE},
     3},
    {"diverging",
     {19, 26, 32, 75, 117, 153, 255, 223, 216, 209, 166, 124, 88},
     {BLUE, CYAN, WHITE, YELLOW, RED},
     5},
    {"grey", {16, 231}, {BLACK, WHITE}, 2},
};

static int channel(uint32_t rgb, int which)
{
    return (int)(rgb >> (16 - 8 * which) & 0xff);
}

static uint32_t rgb_of(int red, int green, int blue)
{
    return (uint32_t)(red << 16 | green << 8 | blue);
}

static int cube_value(int step)
{
    return step ? 55 + 40 * step : 0;
}

/* 16 named colours, a 6×6×6 cube, and 24 greys. */
uint32_t rgb_of_index(int index)
{
    if (index < FIRST_OF_CUBE) {
        int on = index < 8 ? 192 : 255;
        int off = index == 8 ? 128 : 0;
        return rgb_of(index & RED ? on : off, index & GREEN ? on : off, index & BLUE ? on : off);
    }
    if (index >= FIRST_GREY)
        return 0x010101U * (uint32_t)(8 + 10 * (index - FIRST_GREY));
    index -= FIRST_OF_CUBE;
    return rgb_of(cube_value(index / 36), cube_value(index / 6 % 6), cube_value(index % 6));
}

static int distance(uint32_t a, uint32_t b)
{
    int sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (channel(a, c) - channel(b, c)) * (channel(a, c) - channel(b, c));
    return sum;
}

int rgb_nearest_index(uint32_t rgb)
{
    int cube = 0;
    int total = 0;
    for (int c = 0; c < 3; c++) {
        int value = channel(rgb, c);
        cube = cube * 6 + (value < 48 ? 0 : value <= 115 ? 1 : (value - 36) / 40);
        total += value;
    }
    cube += FIRST_OF_CUBE;
    int grey = FIRST_GREY + CLAMP((total - 9) / 30, 0, GREYS - 1);
    return distance(rgb, rgb_of_index(grey)) < distance(rgb, rgb_of_index(cube)) ? grey : cube;
}

int colour_within(int colour, int available)
{
    if (colour < available)
        return colour;
    if (colour < 16)
        return colour == 8 ? COLOUR_TERMINAL : colour - 8; /* grey as black could vanish */
    uint32_t rgb = rgb_of_index(colour);
    int best = 0;
    for (int index = 1; index < (available >= 16 ? 16 : 8); index++) {
        if (distance(rgb, rgb_of_index(index)) < distance(rgb, rgb_of_index(best)))
            best = index;
    }
    return best;
}

uint32_t rgb_mix(uint32_t from, uint32_t to, double fraction)
{
    int mixed[3];
    for (int c = 0; c < 3; c++)
        mixed[c] = channel(from, c) + (int)((channel(to, c) - channel(from, c)) * fraction);
    return rgb_of(mixed[0], mixed[1], mixed[2]);
}

int rgb_brightness(uint32_t rgb)
{
    return (54 * channel(rgb, 0) + 183 * channel(rgb, 1) + 19 * channel(rgb, 2)) / 256;
}

const char *colour_map_name(enum colour_map map)
{
    return maps[map].name;
}

struct shade shade_on_map(enum colour_map map, double fraction)
{
    /* Few enough that all their pairs fit a terminal's table. Even, so that the middle is one. */
    enum { STEPS = 96 };
    int step = (int)((fraction > 0 ? MIN(fraction, 1) : 0) * STEPS + 0.5);
    int last = (int)strlen((const char *)maps[map].stops) - 1;
    int stop = MIN(step * last / STEPS, last - 1);
    int quarter = (step * (maps[map].basic_count - 1) * QUARTERS + STEPS / 2) / STEPS;
    int basic = MIN(quarter / QUARTERS, maps[map].basic_count - 2);
    uint32_t from = rgb_of_index(maps[map].stops[stop]);
    uint32_t to = rgb_of_index(maps[map].stops[stop + 1]);
    double between = (double)(step * last) / STEPS - stop;
    return (struct shade){rgb_mix(from, to, between),
                          (uint8_t)(map == MAP_GREY ? 0 : maps[map].stops[stop + (between >= 0.5)]),
                          maps[map].basic[basic],
                          maps[map].basic[basic + 1],
                          (uint8_t)(quarter - basic * QUARTERS),
                          (uint8_t)(step * UINT8_MAX / STEPS)};
}

struct shade shade_of_rgb(uint32_t rgb)
{
    int most = MAX(MAX(channel(rgb, 0), channel(rgb, 1)), channel(rgb, 2));
    int hue = 0;
    for (int c = 0; c < 3; c++)
        hue |= (channel(rgb, c) * 5 >= most * 3) << c;
    return (struct shade){.rgb = rgb,
                          .base = BLACK,
                          .over = (uint8_t)hue,
                          .cover = (uint8_t)((most * QUARTERS + 127) / UINT8_MAX),
                          .level = (uint8_t)rgb_brightness(rgb)};
}

struct shade shade_of_group(uint32_t group, bool is_dark)
{
    /* Light and dark take turns. Seven, so that rows of 2, 4, 8 or 10 groups make no stripes. */
    static const struct {
        uint8_t index, dark, basic;
    } palette[] = {{33, 18, BLUE}, {214, 94, YELLOW}, {36, 23, GREEN},   {153, 60, CYAN},
                   {166, 52, RED}, {229, 101, WHITE}, {170, 53, MAGENTA}};
    size_t at = group % COUNT_OF(palette);
    struct shade shade = shade_of_rgb(rgb_of_index(is_dark ? palette[at].dark : palette[at].index));
    shade.over = palette[at].basic;
    shade.cover = is_dark ? QUARTERS / 2 : QUARTERS;
    return shade;
}
