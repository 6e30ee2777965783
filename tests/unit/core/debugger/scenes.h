/* Made-up runs of small kernels, in the simulator's order. */
#ifndef CLEXPLORE_TESTS_SCENES_H
#define CLEXPLORE_TESTS_SCENES_H

#include "core/debugger/state.h"
#include "core/recording/made_up.h"

struct scene {
    struct recording recording;
    struct timeline *timeline;
    uint32_t in, tile, me, stride, x;
};

/* Four work-items add up in = 1, 2, 3, 4:
 *   2  int me = get_local_id(0);
 *   3  tile[me] = in[me];
 *   4  barrier(CLK_LOCAL_MEM_FENCE);
 *   5  for (int stride = 2; stride > 0; stride /= 2) {
 *   6      if (me < stride)
 *   7          tile[me] += tile[me + stride];
 *   8      barrier(CLK_LOCAL_MEM_FENCE);         only with `has_barrier`
 *   9  }
 */
struct scene *scene_of_sum(struct pool *pool, bool has_barrier);

/* Of three work-items, the last leaves out lines 3 and 4:
 *   2  if (me < 2) {
 *   3      f();          11  int x;
 *   4      f();          12  x = 10 + me;      only in the first call
 *   5  }
 */
struct scene *scene_of_calls(struct pool *pool);

void scene_free(struct scene *scene);
/* The moment of the n-th visit of a line, from 0. */
size_t scene_moment(const struct scene *scene, unsigned line, size_t visit);
struct cell scene_cell(const struct scene *scene, uint32_t region, int64_t index);

#endif
