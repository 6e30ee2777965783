/* Pictures on a terminal. Two pixels share a character, one above the other, which makes them
 * square. A terminal that cannot show both gets a blend. */
#ifndef CLEXPLORE_TERMINAL_PIXELS_H
#define CLEXPLORE_TERMINAL_PIXELS_H

#include "ui/terminal/canvas.h"
#include "ui/terminal/colours.h"

/* Where two cannot both show, the later kind wins. */
enum pixel_kind { PIXEL_EMPTY, PIXEL_FADED, PIXEL_PLAIN, PIXEL_STRIKING };

struct pixel {
    enum pixel_kind kind; /* faded ones are grey and dotted */
    struct shade shade;
    char letter; /* stands for it where there are no colours; 0 for a sign of its level */
};

/* One character. */
void pen_pixels(struct pen *pen, struct pixel upper, struct pixel lower);

/* Whether the two pixels of a character show apart. */
bool pixels_are_halves(void);

/* Text on a pixel's colour, in black or white, whichever reads better. */
void pen_write_on(struct pen *pen, struct pixel pixel, const char *text);

/* A work-group's colour and letter. While one group is current, the others are darker; without
 * colours, the current one is in reverse. */
enum group_standing { GROUP_EQUAL, GROUP_CURRENT, GROUP_OTHER };
struct pixel pixel_of_group(uint32_t group, enum group_standing standing);

#endif
