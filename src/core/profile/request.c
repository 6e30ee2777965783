#include "core/profile/request.h"

#include "core/value/number.h"

static bool parse_size(const char *text, const char *what, unsigned most, unsigned *size,
                       struct findings *findings)
{
    struct number value;
    if (!text)
        return true;
    if (!number_parse(text, &value) || !number_make_whole(&value) || value.integer < 1 ||
        value.integer > most || (value.integer & (value.integer - 1)))
        return findings_input_error(findings, "input-bad-gpu-model", NOWHERE,
                                    "%s must be a power of two from 1 to %u, not '%s'", what, most,
                                    text);
    *size = (unsigned)value.integer;
    return true;
}

bool gpu_model_parse(const char *warp_size, const char *banks, struct gpu_model *gpu,
                     struct findings *findings)
{
    struct gpu_model read = *gpu;
    if (!parse_size(warp_size, "the warp size", LARGEST_WARP, &read.warp_size, findings) ||
        !parse_size(banks, "the number of banks", MOST_BANKS, &read.banks, findings))
        return false;
    *gpu = read;
    return true;
}

int64_t request_piece(int64_t offset, unsigned size)
{
    return offset / size - (offset % size < 0);
}

unsigned request_bank(int64_t offset, struct gpu_model gpu)
{
    return (unsigned)((uint64_t)request_piece(offset, BANK_BYTES) % gpu.banks);
}

static bool same_address(const struct request_part *a, const struct request_part *b)
{
    return a->region == b->region && a->offset == b->offset;
}

/* By insertion, since most requests are in order already. */
static void sort_by_address(const struct request_part *parts, size_t count,
                            struct request_part *sorted)
{
    for (size_t i = 0; i < count; i++) {
        size_t at = i;
        for (; at > 0 &&
               (sorted[at - 1].region != parts[i].region ? sorted[at - 1].region > parts[i].region
                                                         : sorted[at - 1].offset > parts[i].offset);
             at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = parts[i];
    }
}

struct pieces {
    int64_t first, last;
};

/* Those that part `i` of a sorted list touches, and the parts before it do not. */
static struct pieces new_pieces(const struct request_part *sorted, size_t i, unsigned width,
                                unsigned size)
{
    struct pieces pieces = {request_piece(sorted[i].offset, size),
                            request_piece(sorted[i].offset + width - 1, size)};
    if (i > 0 && sorted[i - 1].region == sorted[i].region)
        pieces.first = MAX(pieces.first, request_piece(sorted[i - 1].offset + width - 1, size) + 1);
    return pieces;
}

static unsigned count_pieces(const struct request_part *sorted, size_t count, unsigned width,
                             unsigned size)
{
    unsigned total = 0;
    for (size_t i = 0; i < count; i++) {
        struct pieces pieces = new_pieces(sorted, i, width, size);
        total += (unsigned)(pieces.last - pieces.first + 1);
    }
    return total;
}

/* Whether each work-item has the address of the one whose lane differs by this bit. */
static bool has_equal_pairs(const struct request *request, unsigned bit)
{
    for (size_t i = 0; i < request->count; i++) {
        for (size_t other = i + 1; other < MIN(i + bit + 1, request->count); other++) {
            if ((request->parts[i].lane ^ bit) == request->parts[other].lane &&
                !same_address(&request->parts[i], &request->parts[other]))
                return false;
        }
    }
    return true;
}

unsigned request_lanes_at_once(const struct request *request, struct gpu_model gpu)
{
    unsigned lanes = MAX(gpu.banks * BANK_BYTES / MAX(request->width, BANK_BYTES), 1);
    bool shares = request->width > BANK_BYTES && request->kind == ACCESS_LOAD &&
                  (has_equal_pairs(request, 1) || has_equal_pairs(request, 2));
    return shares ? 2 * lanes : lanes;
}

static struct request_cost cost_in_banks(const struct request *request,
                                         const struct request_part *parts, size_t count,
                                         struct gpu_model gpu)
{
    struct request_part sorted[LARGEST_WARP];
    unsigned in_bank[MOST_BANKS] = {0};
    unsigned words = 0, passes = 0;
    sort_by_address(parts, count, sorted);
    for (size_t i = 0; i < count; i++) {
        /* Reads and writes of one word share a pass. Atomics do not. */
        struct pieces pieces = request->kind == ACCESS_ATOMIC
                                   ? new_pieces(sorted + i, 0, request->width, BANK_BYTES)
                                   : new_pieces(sorted, i, request->width, BANK_BYTES);
        for (int64_t word = pieces.first; word <= pieces.last; word++, words++) {
            unsigned depth = ++in_bank[(uint64_t)word % gpu.banks];
            passes = MAX(passes, depth);
        }
    }
    return (struct request_cost){passes, (words + gpu.banks - 1) / gpu.banks};
}

static struct request_cost local_cost(const struct request *request, struct gpu_model gpu)
{
    struct request_cost total = {0};
    unsigned lanes = request_lanes_at_once(request, gpu);
    for (size_t first = 0, end = 0; first < request->count; first = end) {
        while (end < request->count &&
               request->parts[end].lane / lanes == request->parts[first].lane / lanes)
            end++;
        struct request_cost cost = cost_in_banks(request, request->parts + first, end - first, gpu);
        total.used += cost.used;
        total.fewest += cost.fewest;
    }
    return total;
}

/* A sector is visited once for each atomic on its busiest address. */
static unsigned count_atomic_sectors(const struct request_part *sorted, size_t count)
{
    unsigned total = 0, on_address = 0, on_sector = 0;
    for (size_t i = 0; i < count; i++) {
        struct pieces pieces = new_pieces(sorted, i, 1, SECTOR_BYTES);
        on_sector = pieces.last >= pieces.first ? 0 : on_sector;
        on_address = i > 0 && same_address(&sorted[i - 1], &sorted[i]) ? on_address + 1 : 1;
        total += on_address > on_sector;
        on_sector = MAX(on_sector, on_address);
    }
    return total;
}

struct request_cost request_cost(const struct request *request, struct gpu_model gpu)
{
    struct request_part sorted[LARGEST_WARP];
    struct request_cost cost = {0};
    sort_by_address(request->parts, request->count, sorted);
    if (request->is_local) {
        cost = local_cost(request, gpu);
    } else if (request->kind == ACCESS_ATOMIC) {
        cost.used = count_atomic_sectors(sorted, request->count);
        cost.fewest = ((unsigned)request->count * request->width + SECTOR_BYTES - 1) / SECTOR_BYTES;
    } else {
        unsigned bytes = count_pieces(sorted, request->count, request->width, 1);
        cost.used = count_pieces(sorted, request->count, request->width, SECTOR_BYTES);
        cost.fewest = (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    }
    for (size_t i = 1; request->kind == ACCESS_ATOMIC && i < request->count; i++)
        cost.collisions += same_address(&sorted[i - 1], &sorted[i]);
    cost.fewest = MIN(cost.fewest, cost.used);
    return cost;
}
