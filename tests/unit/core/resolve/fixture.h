/* Resolves a kernel's text on a made-up device, without a driver. */
#ifndef CLEXPLORE_TESTS_RESOLVE_FIXTURE_H
#define CLEXPLORE_TESTS_RESOLVE_FIXTURE_H

#include "unit.h"

#include "core/resolve/resolve.h"

#define ADD                                                                                        \
    "kernel void add(global const float *a, global float *out, float k, int n)"                    \
    "{ int i = get_global_id(0); if (i < n) out[i] = a[i] + k; }"
#define GRID                                                                                       \
    "kernel void grid(global float *out, int width, int height)"                                   \
    "{ int x = get_global_id(0), y = get_global_id(1);"                                            \
    "  if (x < width && y < height) out[y * width + x] = x; }"
#define SUM                                                                                        \
    "kernel void sum(global const int *in, global int *total, local int *tile)"                    \
    "{ tile[get_local_id(0)] = in[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);"                \
    "  atomic_add(&total[0], tile[0]); }"
#define IMAGE                                                                                      \
    "kernel void look(read_only image2d_t picture, sampler_t how, global float4 *out)"             \
    "{ out[get_global_id(0)] = read_imagef(picture, how, (int2)(0, 0)); }"
/* Any type that is not built in is {int id; float2 at;}. */
#define MOVE "kernel void move(global body *all, body one) { all[get_global_id(0)].id += one.id; }"

/* The device takes groups of 256, at most 64 along dimension 2. It has 1 MiB of memory, buffers of
 * up to 512 KiB, 4 KiB each of local and constant memory, and images up to 128×128. Every data file
 * holds 6×4 elements. */
struct fixture {
    struct pool pool;
    struct experiment experiment;
    struct outline outline;
    struct program program;
    struct resolve_input input;
    struct plan plan;
    struct findings findings;
};

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* Starts anew. `settings` are as for --set, with ';' between them. */
const struct plan *fixture_resolve(struct fixture *fixture, const char *source,
                                   const char *settings);
/* After a change to the fixture's input. */
const struct plan *fixture_resolve_again(struct fixture *fixture);

/* "ID FIELD" for each finding, with "; " between them. */
const char *fixture_findings(struct fixture *fixture);

#endif
