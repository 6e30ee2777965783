#include "cli/profile_report.h"

#include "base/path.h"
#include "base/text.h"
#include "core/profile/figures.h"
#include "core/profile/request_picture.h"

#include <string.h>

enum { WIDTH = 80, NAME_WIDTH = 18, TOTAL_WIDTH = 11, STEPS_IN_A_ROW = 5, MOST_LINES = 12 };

static void print_right(const char *text, int width)
{
    console_print(stdout, " %*s%s", MAX(width - (int)text_characters(text), 0), "", text);
}

static void print_basis(struct pool *pool, const struct profile_step *step)
{
    console_print(stdout, "%s: %s.\n", step->name, profile_basis_text(pool, step));
}

static void print_finding(struct pool *pool, const struct finding *finding)
{
    struct findings one = {0};
    findings_copy_one(&one, finding);
    if (finding->place.file)
        one.items[0].place.file = pool_text(pool, path_name(finding->place.file));
    console_print_findings(stdout, &one);
    findings_free(&one);
}

static const char *line_name(struct pool *pool, const struct profile *profile,
                             const struct profile_line *line)
{
    return str_equal(line->file, profile->files[0].path)
               ? pool_format(pool, "%u", line->line)
               : pool_format(pool, "%s:%u", path_name(line->file), line->line);
}

static void print_lines(struct pool *pool, const struct profile *profile,
                        const struct profile_step *step)
{
    static const enum figure figures[] = {
        FIGURE_EXECUTIONS,      FIGURE_ACTIVE,           FIGURE_INTEGER_OPERATIONS,
        FIGURE_HALF_OPERATIONS, FIGURE_FLOAT_OPERATIONS, FIGURE_DOUBLE_OPERATIONS,
        FIGURE_GLOBAL_REQUESTS, FIGURE_SECTORS,          FIGURE_FEWEST_SECTORS,
        FIGURE_LOCAL_REQUESTS,  FIGURE_BANK_CONFLICTS};
    size_t shown = MIN(step->line_count, MOST_LINES);
    int name_width = (int)strlen("line");
    for (size_t i = 0; i < shown; i++)
        name_width =
            MAX(name_width, (int)text_characters(line_name(pool, profile, &step->lines[i])));
    for (size_t row = 0; row <= shown; row++) {
        const struct profile_line *line = row ? &step->lines[row - 1] : NULL;
        print_right(line ? line_name(pool, profile, line) : "line", name_width);
        for (size_t i = 0; i < COUNT_OF(figures); i++) {
            enum figure figure = figures[i];
            const char *heading = figure_table[figure].heading;
            enum figure needed = figure == FIGURE_BANK_CONFLICTS ? FIGURE_LOCAL_REQUESTS : figure;
            double value = line ? figure_value(figure, &line->counts, profile->gpu) : 0;
            if (figure_value(needed, &step->totals, profile->gpu) > 0)
                print_right(line ? figure_text(figure, value, true).text : heading,
                            MAX((int)strlen(heading), SHORT_FIGURE_WIDTH));
        }
        console_print(stdout, "%s%s\n", line ? "  " : "", line ? line->text : "");
    }
    if (shown < step->line_count)
        console_print(stdout, " and %zu line%s that cost less; --json has all\n",
                      step->line_count - shown, plural(step->line_count - shown));
}

static void print_totals(const struct profile *profile, size_t first, size_t end)
{
    console_print(stdout, "\n%-*s", NAME_WIDTH, "Whole launch");
    for (size_t i = first; i < end; i++)
        print_right(profile->steps[i].name, TOTAL_WIDTH);
    console_print(stdout, "\n");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        if (!figure_is_among_totals(figure, profile))
            continue;
        console_print(stdout, "%-*s", NAME_WIDTH, figure_table[figure].name);
        for (size_t i = first; i < end; i++) {
            double value = figure_value(figure, &profile->steps[i].totals, profile->gpu);
            print_right(figure_text(figure, value, value >= 1e9).text, TOTAL_WIDTH);
        }
        console_print(stdout, "\n");
    }
}

void profile_report_text(struct pool *pool, const struct profile *profile)
{
    for (size_t i = 0; i < profile->step_count; i++) {
        const struct profile_step *step = &profile->steps[i];
        console_print(stdout, "%s", i ? "\n" : "");
        print_basis(pool, step);
        for (size_t k = 0; k < step->advice.count; k++)
            print_finding(pool, &step->advice.items[k]);
        print_lines(pool, profile, step);
    }
    for (size_t first = 0; first < profile->step_count; first += STEPS_IN_A_ROW)
        print_totals(profile, first, MIN(first + STEPS_IN_A_ROW, profile->step_count));
    if (profile->step_count)
        console_print(stdout, "\nCounted for a GPU with warps of %u work-items and %u bank%s.\n",
                      profile->gpu.warp_size, profile->gpu.banks, plural(profile->gpu.banks));
}

static void compare_totals(const struct profile *profile, const struct profile_step *step,
                           const struct profile *other, const struct profile_step *variant)
{
    console_print(stdout, "%-*s", NAME_WIDTH, "");
    print_right("as it is", TOTAL_WIDTH);
    print_right("variant", TOTAL_WIDTH);
    console_print(stdout, "\n");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        double before = figure_value(figure, &step->totals, profile->gpu);
        double value = figure_value(figure, &variant->totals, other->gpu);
        struct label change = figure_change_text(figure, value, before);
        if (!figure_table[figure].name || before + value == 0)
            continue;
        console_print(stdout, "%-*s", NAME_WIDTH, figure_table[figure].name);
        print_right(figure_text(figure, before, before >= 1e9).text, TOTAL_WIDTH);
        print_right(figure_text(figure, value, value >= 1e9).text, TOTAL_WIDTH);
        console_print(stdout, "%s%s\n", *change.text ? "  " : "", change.text);
    }
}

static void compare_lines(struct pool *pool, const struct profile *profile,
                          const struct profile_step *step, const struct profile_step *variant)
{
    for (size_t i = 0; i < MIN(variant->line_count, MOST_LINES); i++) {
        const struct profile_line *line = &variant->lines[i];
        const struct profile_line *before = profile_matching_line(variant, line, step);
        const char *changes =
            before ? profile_changes_text(pool, &line->counts, &before->counts, profile->gpu) : "";
        if (*changes && line->access_count)
            console_print(stdout, "line %s: %s\n", line_name(pool, profile, line), changes);
    }
}

void profile_report_comparison(struct pool *pool, const struct profile *profile,
                               const struct profile *other, const char *other_name)
{
    for (size_t i = 0; i < other->step_count; i++) {
        const struct profile_step *variant = &other->steps[i];
        const struct profile_step *step = profile_matching_step(other, i, profile);
        console_print(stdout, "\nWith %s, ", other_name);
        print_basis(pool, variant);
        for (size_t k = 0; k < variant->advice.count; k++)
            print_finding(pool, &variant->advice.items[k]);
        if (step && !step->is_cut_short && !variant->is_cut_short) {
            compare_totals(profile, step, other, variant);
            compare_lines(pool, profile, step, variant);
        } else {
            print_lines(pool, other, variant);
        }
    }
}

static void print_picture(const struct request_picture *picture)
{
    size_t in_a_row = request_picture_boxes_in_a_row(picture, WIDTH);
    console_print(stdout, "%s\n", picture->title);
    for (size_t i = 0; i < picture->box_count; i++) {
        const struct picture_box *box = &picture->boxes[i];
        print_right(box->label, picture->label_width);
        console_print(stdout, " [");
        for (size_t c = 0; c < picture->most_cells; c++)
            print_right(c < box->cell_count ? picture_cell_text(&box->cells[c]).text : "",
                        picture->cell_width);
        console_print(stdout, " ]%s", (i + 1) % in_a_row && i + 1 < picture->box_count ? "" : "\n");
    }
    console_print(stdout, "%s\n", picture->legend);
}

bool profile_report_requests(struct pool *pool, const struct profile *profile, unsigned number)
{
    bool has_any = false;
    for (size_t i = 0; i < profile->step_count; i++) {
        const struct profile_step *step = &profile->steps[i];
        for (const struct profile_line *line = step->lines; line < step->lines + step->line_count;
             line++) {
            for (size_t a = 0; line->line == number && a < line->access_count; a++) {
                struct request_picture picture =
                    request_picture_make(pool, profile, step, &line->accesses[a]);
                console_print(stdout, "\n%s, line %s: %s\n", step->name,
                              line_name(pool, profile, line), line->text);
                print_picture(&picture);
                has_any = true;
            }
        }
    }
    return has_any;
}
