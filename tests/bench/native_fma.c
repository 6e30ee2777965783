/* Prints the GFLOPS of a plain multiply-add loop on all cores. Build it with -march=native. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#if defined(__AVX512F__)
#define LANES 16
#elif defined(__AVX__)
#define LANES 8
#else
#define LANES 4
#endif

enum { CHAINS = 12, ROUNDS = 4000000, TRIES = 20 };
typedef float vector __attribute__((vector_size(LANES * sizeof(float))));

static volatile float one = 1;

static void *multiply_add(void *is_right)
{
    vector chains[CHAINS];
    vector factor = (vector){0} + one;
    vector term = (vector){0} + one;
    for (int chain = 0; chain < CHAINS; chain++)
        chains[chain] = term * (float)chain;
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int chain = 0; chain < CHAINS; chain++)
            chains[chain] = chains[chain] * factor + term;
    }
    for (int chain = 0; chain < CHAINS; chain++) {
        for (int lane = 0; lane < LANES; lane++) {
            if (chains[chain][lane] != (float)(ROUNDS + chain))
                return NULL;
        }
    }
    return is_right;
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void)
{
    static pthread_t threads[CPU_SETSIZE];
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return EXIT_FAILURE;
    int cores = CPU_COUNT(&allowed);
    double best = 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        double began = now_ns();
        for (int i = 0; i < cores; i++) {
            if (pthread_create(&threads[i], NULL, multiply_add, &allowed) != 0)
                return EXIT_FAILURE;
        }
        for (int i = 0; i < cores; i++) {
            void *is_right;
            if (pthread_join(threads[i], &is_right) != 0 || !is_right)
                return EXIT_FAILURE;
        }
        double gflops = 2.0 * LANES * CHAINS * ROUNDS * cores / (now_ns() - began);
        best = gflops > best ? gflops : best;
    }
    printf("%f\n", best);
    return EXIT_SUCCESS;
}
