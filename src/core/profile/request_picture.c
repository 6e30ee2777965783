#include "core/profile/request_picture.h"

#include "base/text.h"
#include "core/plan/groups.h"
#include "core/profile/figures.h"

#include <stdlib.h>
#include <string.h>

/* Where a work-item goes in the picture. */
struct spot {
    int64_t part, box, address; /* part: the region, or the lanes that are served together */
    size_t item;
};

static int compare_spots(const void *first, const void *second)
{
    const struct spot *a = first, *b = second;
    if (a->part != b->part)
        return a->part < b->part ? -1 : 1;
    if (a->box != b->box)
        return a->box < b->box ? -1 : 1;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

static bool starts_box(const struct spot *spots, size_t i)
{
    return i == 0 || spots[i].part != spots[i - 1].part || spots[i].box != spots[i - 1].box;
}

static void add_sectors(struct pool *pool, struct request_picture *picture,
                        const struct profile_access *access)
{
    const struct request *request = &access->worst;
    unsigned cell_size = MAX(request->width, BANK_BYTES);
    struct spot spots[2 * LARGEST_WARP];
    size_t count = 0;
    for (size_t i = 0; i < request->count; i++) {
        const struct request_part *part = &request->parts[i];
        int64_t first = request_piece(part->offset, SECTOR_BYTES);
        size_t item = access->first_item + part->lane;
        spots[count++] = (struct spot){part->region, first, part->offset, item};
        if (request_piece(part->offset + request->width - 1, SECTOR_BYTES) != first)
            spots[count++] =
                (struct spot){part->region, first + 1, (first + 1) * SECTOR_BYTES, item};
    }
    qsort(spots, count, sizeof *spots, compare_spots);
    for (size_t i = 0; i < count; i++) {
        int64_t start = spots[i].box * SECTOR_BYTES;
        size_t cells = (SECTOR_BYTES + cell_size - 1) / cell_size;
        if (starts_box(spots, i))
            *POOL_APPEND(pool, picture->boxes, picture->box_count) = (struct picture_box){
                pool_format(pool, "%s[%lld]",
                            spots[i].part == request->parts[0].region ? access->memory : "other",
                            (long long)(start / (int64_t)access->cell_size)),
                pool_alloc(pool, cells, sizeof(struct picture_cell)), cells};
        struct picture_cell *cell =
            &picture->boxes[picture->box_count - 1].cells[(spots[i].address - start) / cell_size];
        cell->item = cell->count++ ? cell->item : spots[i].item;
        cell->must_wait = request->kind == ACCESS_ATOMIC && cell->count > 1;
    }
    picture->legend = "Each box is a sector of 32 bytes, which a GPU moves as a whole. The numbers "
                      "are work-items, counted within the group. · is moved but not used, and + is "
                      "used by several.";
}

static void add_banks(struct pool *pool, struct request_picture *picture,
                      const struct profile_access *access, struct gpu_model gpu)
{
    const struct request *request = &access->worst;
    unsigned lanes = request_lanes_at_once(request, gpu);
    unsigned words = MIN(request->width / BANK_BYTES, gpu.banks);
    struct spot spots[LARGEST_WARP];
    for (size_t i = 0; i < request->count; i++) {
        const struct request_part *part = &request->parts[i];
        spots[i] =
            (struct spot){part->lane / lanes, request_bank(part->offset, gpu),
                          request_piece(part->offset, BANK_BYTES), access->first_item + part->lane};
    }
    qsort(spots, request->count, sizeof *spots, compare_spots);
    for (size_t i = 0; i < request->count; i++) {
        unsigned bank = (unsigned)spots[i].box;
        if (starts_box(spots, i))
            POOL_APPEND(pool, picture->boxes, picture->box_count)->label =
                words > 1 ? pool_format(pool, "banks %u-%u", bank, bank + words - 1)
                          : pool_format(pool, "bank %u", bank);
        struct picture_box *box = &picture->boxes[picture->box_count - 1];
        bool waits = box->cell_count > 0;
        if (waits && spots[i].address == spots[i - 1].address && request->kind != ACCESS_ATOMIC)
            box->cells[box->cell_count - 1].count++;
        else
            *POOL_APPEND(pool, box->cells, box->cell_count) =
                (struct picture_cell){spots[i].item, 1, waits};
    }
    picture->legend = pool_format(
        pool,
        "Each box is a bank. The numbers are work-items, counted within the group. A bank serves "
        "one of them in each pass, so the others wait. + marks a word that several share.%s",
        lanes < gpu.warp_size
            ? pool_format(pool, " Only %u work-items are served at a time, so banks repeat.", lanes)
            : "");
}

struct label picture_cell_text(const struct picture_cell *cell)
{
    return cell->count ? label_format("%zu%s", cell->item, cell->count > 1 ? "+" : "")
                       : label_format("·");
}

size_t request_picture_boxes_in_a_row(const struct request_picture *picture, int width)
{
    int box_width = picture->label_width + (int)picture->most_cells * (picture->cell_width + 1) +
                    (int)strlen("  [ ]");
    return (size_t)MAX(width / box_width, 1);
}

static void measure(struct request_picture *picture)
{
    for (size_t i = 0; i < picture->box_count; i++) {
        const struct picture_box *box = &picture->boxes[i];
        picture->label_width = MAX(picture->label_width, (int)text_characters(box->label));
        picture->most_cells = MAX(picture->most_cells, box->cell_count);
        for (size_t c = 0; c < box->cell_count; c++) {
            int width = (int)text_characters(picture_cell_text(&box->cells[c]).text);
            picture->cell_width = MAX(picture->cell_width, width);
        }
    }
}

struct request_picture request_picture_make(struct pool *pool, const struct profile *profile,
                                            const struct profile_step *step,
                                            const struct profile_access *access)
{
    const struct request *request = &access->worst;
    struct request_cost cost = request_cost(request, profile->gpu);
    struct shape grid = groups_grid(&step->range.global, &step->range.local);
    struct request_picture picture = {pool_format(
        pool, "One request of %s, in group %s: %u %s (fewest: %u)",
        profile_access_name(pool, access), groups_id_text(&grid, access->group).text, cost.used,
        request->is_local ? (cost.used == 1 ? "pass" : "passes")
                          : (cost.used == 1 ? "sector" : "sectors"),
        cost.fewest)};
    if (request->is_local)
        add_banks(pool, &picture, access, profile->gpu);
    else
        add_sectors(pool, &picture, access);
    measure(&picture);
    return picture;
}

const struct profile_access *profile_worst_access(const struct profile_line *line)
{
    const struct profile_access *worst = NULL;
    for (size_t i = 0; i < line->access_count; i++) {
        const struct traffic *own = &line->accesses[i].traffic;
        if (!worst || own->used - own->fewest > worst->traffic.used - worst->traffic.fewest)
            worst = &line->accesses[i];
    }
    return worst;
}
