#include "ui/terminal/layout.h"

#include "base/memory.h"

struct rect rect_cut_top(struct rect *rest, int height)
{
    struct rect strip = {rest->x, rest->y, rest->width, CLAMP(height, 0, rest->height)};
    rest->y += strip.height;
    rest->height -= strip.height;
    return strip;
}

struct rect rect_cut_bottom(struct rect *rest, int height)
{
    struct rect strip = *rest;
    *rest = rect_cut_top(&strip, strip.height - height);
    return strip;
}

struct rect rect_cut_left(struct rect *rest, int width)
{
    struct rect strip = {rest->x, rest->y, CLAMP(width, 0, rest->width), rest->height};
    rest->x += strip.width;
    rest->width -= strip.width;
    return strip;
}

struct rect rect_inset(struct rect rect, int sideways, int upright)
{
    return (struct rect){rect.x + sideways, rect.y + upright, MAX(rect.width - 2 * sideways, 0),
                         MAX(rect.height - 2 * upright, 0)};
}

struct rect rect_centred(struct rect within, int width, int height)
{
    width = CLAMP(width, 0, within.width);
    height = CLAMP(height, 0, within.height);
    return (struct rect){within.x + (within.width - width) / 2,
                         within.y + (within.height - height) / 2, width, height};
}

bool rect_holds(struct rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

bool rect_is_empty(struct rect rect)
{
    return rect.width <= 0 || rect.height <= 0;
}
