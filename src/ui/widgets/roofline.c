#include "ui/widgets/roofline.h"

#include <math.h>

enum { PLOT_ROWS = 7, AXIS_WIDTH = 7, WIDEST = 56 };

/* Both axes are logarithmic. */
struct chart {
    struct rect area;
    int top, width;
    double left, right; /* log10 of operations per byte */
    double floor, roof; /* log10 of GFLOPS */
};

static bool roofline_shows(const struct roofline *place)
{
    return place->gbps > 0 && place->gflops > 0 && place->peak_gbps > 0 && place->peak_gflops > 0;
}

static struct pen pen_at(const struct chart *chart, int column, int row)
{
    struct pen pen = pen_on(chart->area, chart->top + 1 + row);
    pen.x += AXIS_WIDTH + 1 + column;
    return pen;
}

static int column_of(const struct chart *chart, double x)
{
    return (int)lround((x - chart->left) / (chart->right - chart->left) * (chart->width - 1));
}

static int row_of(const struct chart *chart, double y)
{
    double row = (chart->roof - y) / (chart->roof - chart->floor) * (PLOT_ROWS - 1);
    return (int)lround(CLAMP(row, 0, PLOT_ROWS));
}

static void draw_background(const struct chart *chart, const struct roofline *limits)
{
    struct pen pen = pen_on(chart->area, chart->top);
    struct label bandwidth = units_figure(limits->peak_gbps);
    pen_finish(&pen, STYLE_DIM, label_format("GFLOPS possible at %s GB/s", bandwidth.text).text);
    for (int row = 0; row < PLOT_ROWS; row++) {
        double y = chart->roof - (chart->roof - chart->floor) * row / (PLOT_ROWS - 1);
        pen = pen_on(chart->area, chart->top + 1 + row);
        pen_cell_right(&pen, STYLE_DIM, row % 3 ? "" : units_figure(pow(10, y)).text, AXIS_WIDTH);
        pen_write(&pen, STYLE_BORDER, "│");
        for (int column = 0; column < chart->width; column++) {
            double x = chart->left + (chart->right - chart->left) * column / (chart->width - 1);
            double roof = MIN(x + log10(limits->peak_gbps), chart->roof);
            struct pen cell = pen_at(chart, column, row);
            pen_write(&cell, STYLE_VALUE, row >= row_of(chart, roof) ? "░" : "");
        }
    }
    int free_from = 0;
    for (int decade = (int)chart->left; decade < (int)chart->right; decade++) {
        struct label mark = label_format("%g", pow(10, decade));
        int column = column_of(chart, decade);
        if (column < free_from || column + text_width(mark.text) > chart->width - 10)
            continue;
        pen = pen_at(chart, column, PLOT_ROWS);
        pen_write(&pen, STYLE_DIM, mark.text);
        free_from = column + text_width(mark.text) + 1;
    }
    pen = pen_at(chart, chart->width - 9, PLOT_ROWS);
    pen_write(&pen, STYLE_DIM, "flop/byte");
}

int roofline_draw(struct rect area, int top, const struct roofline *places, size_t count)
{
    const struct roofline *limits = NULL;
    struct chart chart = {area, top, CLAMP(area.width - AXIS_WIDTH - 1, 12, WIDEST)};
    for (size_t i = 0; i < count; i++) {
        if (!roofline_shows(&places[i]))
            continue;
        if (!limits) {
            limits = &places[i];
            chart.roof = log10(limits->peak_gflops);
            chart.floor = chart.roof - 2;
            chart.left = chart.floor - log10(limits->peak_gbps);
            chart.right = chart.left + 2.5;
        }
        double x = log10(places[i].gflops / places[i].gbps);
        chart.left = floor(MIN(chart.left, x));
        chart.right = ceil(MAX(chart.right, x));
        chart.floor = MIN(chart.floor,
                          chart.roof - 2 * ceil((chart.roof - log10(places[i].gflops) + 0.2) / 2));
    }
    if (!limits)
        return 0;
    draw_background(&chart, limits);
    for (size_t i = 0; i < count; i++) {
        if (!roofline_shows(&places[i]))
            continue;
        struct pen pen = pen_at(&chart, column_of(&chart, log10(places[i].gflops / places[i].gbps)),
                                row_of(&chart, log10(places[i].gflops)));
        pen_write(&pen, STYLE_TAB, count > 1 ? label_format("%zu", i + 1).text : "●");
    }
    return PLOT_ROWS + 2;
}
