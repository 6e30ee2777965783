"""Guesses for problems that are not square, and not a multiple of the group size."""

from harness import Case

SOURCE = """#define TILE 8
__kernel void product(__global const float *A, __global const float *B, __global float *C, int M, int N, int K)
{
    int r = get_global_id(0), c = get_global_id(1);
    if (r >= M || c >= N)
        return;
    float sum = 0;
    for (int k = 0; k < K; k++)
        sum += A[r * K + k] * B[k * N + c];
    C[r * N + c] = sum;
}

__kernel void apply(__global const float *m, __global const float *v, __global float *out, int rows, int cols)
{
    int r = get_global_id(0);
    if (r >= rows)
        return;
    out[r] = 0;
    for (int c = 0; c < cols; c++)
        out[r] += m[r * cols + c] * v[c];
}

__kernel void flip(__global const float *in, __global float *out, int n)
{
    __local float tile[TILE][TILE];
    int lx = get_local_id(0), ly = get_local_id(1);
    int x = get_group_id(0) * TILE + lx, y = get_group_id(1) * TILE + ly;
    if (x < n && y < n)
        tile[ly][lx] = in[y * n + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    x = get_group_id(1) * TILE + lx;
    y = get_group_id(0) * TILE + ly;
    if (x < n && y < n)
        out[y * n + x] = tile[lx][ly];
}
"""
REDUCE = """__kernel void total(__global const int *in, __global int *sum, __local int *part, int n)
{
    int l = get_local_id(0), i = get_global_id(0);
    part[l] = i < n ? in[i] : 0;
    for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < half_size)
            part[l] += part[l + half_size];
    }
    if (l == 0)
        atomic_add(sum, part[0]);
}
"""
PRODUCT = "C.expect=sum(k, K, A[row * K + k] * B[k * N + col])"


class Matrices(Case):
    def run_with(self, kernel, *settings, source=SOURCE, extra=()):
        self.write("k.cl", source)
        return self.report("run", "k.cl", "-k", kernel, *[word for setting in settings for word in ("-s", setting)], *extra)


class Sides(Matrices):
    def shapes(self, report):
        return {name: buffer["shape"] for name, buffer in report["buffers"].items()}

    def test_matrices_follow_three_different_sizes(self):
        report = self.run_with("product", "M=3", "N=5", "K=7", PRODUCT)
        self.assertEqual(self.shapes(report), {"A": [7, 3], "B": [5, 7], "C": [5, 3]})

    def test_the_sizes_follow_the_matrices(self):
        report = self.run_with("product", "A.shape=7,3", "B.shape=5,7", PRODUCT)
        self.assertEqual(report["steps"][0]["global"], [3, 5])
        self.assertEqual(self.shapes(report)["C"], [5, 3])

    def test_a_table_from_a_file_gives_its_rows_and_columns(self):
        self.write("m.csv", "1, 2, 3\n4, 5, 6\n")
        report = self.run_with("apply", "m.file=m.csv", "v.fill=1", extra=["--print", "out"])
        self.assertEqual(report["buffers"]["out"]["values"], [6, 15])

    def test_a_loop_bound_follows_the_buffer_that_it_runs_over(self):
        self.assertEqual(self.shapes(self.run_with("apply", "v.values=1,2,3", "rows=5")), {"m": [3, 5], "v": [3], "out": [5]})

    def test_a_tiled_kernel_keeps_its_tile_and_the_range_is_rounded_up(self):
        report = self.run_with("flip", "n=20", "in.fill=i", "out.expect=in[col * n + row]")
        self.assertEqual((report["steps"][0]["global"], report["steps"][0]["local"]), ([24, 24], [8, 8]))

    def test_a_tile_that_the_set_range_cannot_hold_is_a_warning(self):
        report = self.run_with("flip", "n=20", extra=["-g", "20,20"])
        self.assertIn("8×8", self.finding(report, "guess", "warning")["message"])

    def test_a_reduction_gets_groups_that_halve_evenly(self):
        report = self.run_with("total", "n=1000", "in.fill=1", source=REDUCE, extra=["--print", "sum"])
        self.assertEqual(report["buffers"]["sum"]["values"], [1000])

    def test_a_missing_pi_is_pi_and_a_size_macro_sets_the_size(self):
        source = "__kernel void k(__global float *x) { int i = get_global_id(0); if (i < N) x[i] = PI; }\n"
        x = self.run_with("k", source=source, extra=["-D", "N=1000"])["buffers"]["x"]
        self.assertEqual((x["changed"], x["min"]), (1000, 3.1415927))


class Data(Matrices):
    def test_an_empty_column_inside_a_table_is_not_dropped_in_silence(self):
        self.write("m.csv", "1;;3\n4;;6\n")
        self.assertIn("column 2 is left out", self.finding(self.run_with("apply", "m.file=m.csv"), "input", "warning")["message"])

    def test_expect_also_fails_on_data_that_is_all_tiny(self):
        settings = ["run", self.write("k.cl", SOURCE), "-k", "apply", "-s", "cols=1", "-s", "m.fill=1e-9", "-s", "v.fill=1"]
        self.assertTrue(self.report(*settings, "-s", "out.expect=1e-9")["ok"])
        self.finding(self.report(*settings, "-s", "out.expect=2e-9", code=1), "mismatch")
