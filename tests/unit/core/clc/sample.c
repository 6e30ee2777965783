#include "sample.h"

const char sample_code[] =
    "#define AT(r, c) ((r) * n + (c))\n"
    "#define GLUE(a, ...) a##__VA_ARGS__ #a\n"
    "#if defined(cl_khr_fp64) && 2 > 1\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
    "typedef struct point { real x, y[2]; struct { int k; } in; } point;\n"
    "int column(void) { return get_global_id(0); } /* a note */\n"
    "__kernel __attribute__((reqd_work_group_size(4, 4, 1)))\n"
    "void turn(__global const real *in, __global real *out, int n)\n{\n"
    "    __local real tile[4][4 + 1]; // \"\n"
    "    int row = get_global_id(1), col = column();\n"
    "    for (int k = 0; k < n; k += 2) if (row < n) out[AT(col, row)] = in[AT(row, k)] * '\\'';\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n}\n";

static const char *const pieces[] = {"\n#define A ",
                                     "\n#define B(x) ",
                                     "\n#if ",
                                     "\n#else\n",
                                     "\n#endif\n",
                                     "\n#undef A\n",
                                     "\n",
                                     "A ",
                                     "B",
                                     "x ",
                                     "(",
                                     ")",
                                     "{",
                                     "}",
                                     "[",
                                     "]",
                                     ";",
                                     ",",
                                     "*",
                                     "=",
                                     "##",
                                     "#",
                                     "\\\n",
                                     "\"",
                                     "/*",
                                     "1 ",
                                     "<",
                                     "typedef ",
                                     "struct ",
                                     "int ",
                                     "for",
                                     "in",
                                     "n ",
                                     "__local ",
                                     "get_global_id(",
                                     "defined ",
                                     "__kernel void turn(int *in, int *out, int n) {"};

const char *sample_random(struct chance *chance, struct pool *pool)
{
    return chance_below(chance, 2) ? chance_text(chance, pool, pieces, COUNT_OF(pieces), 60)
                                   : chance_mutate_text(chance, pool, sample_code);
}

static struct source_file user_file = {"turn.cl", sample_code, 0};
const struct source sample_source = {.text = sample_code,
                                     .options = "",
                                     .files = &user_file,
                                     .file_count = 1,
                                     .spans = &(struct source_span){3, 0, 1},
                                     .span_count = 1};
