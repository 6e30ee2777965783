"""Buffers of several slices, which are filled and summarised by several threads."""

from harness import Case

COUNT = 2_500_037
KERNELS = """
__kernel void floats(__global const float *in, __global float *out)
{
    size_t i = get_global_id(0);
    if (i >= 700001)
        out[i] = i == 1300000 ? NAN : i == 2400000 ? -7 : in[i];
}
__kernel void vectors(__global float4 *points)
{
    size_t i = get_global_id(0);
    if (i % 1000 == 999)
        points[i].z = i;
}
"""


class LargeBuffers(Case):
    def run_kernel(self, name, *settings, code=0):
        self.write("large.cl", KERNELS)
        return self.report("run", "large.cl", "-k", name, "-g", COUNT, "--repeat", 1,
                           *[word for setting in settings for word in ("-s", setting)], code=code)

    def test_the_figures_of_floats_are_exact(self):
        report = self.run_kernel("floats", "in.fill=i", "out.fill=0", "out.expect=i < 700001 ? 0 : i", code=1)
        out = report["buffers"]["out"]
        self.assertEqual((out["changed"], out["mismatches"], out["min"], out["max"]), (COUNT - 700001, 2, -7, COUNT - 1))
        self.assertAlmostEqual(out["mean"], (sum(range(700001, COUNT)) - 1300000 - 2400000 - 7) / (COUNT - 1), delta=1e-3)
        self.assertEqual(self.finding(report, "mismatch")["index"], 1300000)
        self.assertEqual(report["buffers"]["in"]["mean"], (COUNT - 1) / 2)

    def test_vectors_count_as_elements_and_all_their_lanes_as_values(self):
        points = self.run_kernel("vectors", "points.fill=-lane")["buffers"]["points"]
        written = range(999, COUNT, 1000)
        self.assertEqual((points["changed"], points["min"], points["max"]), (len(written), -3, written[-1]))
        self.assertAlmostEqual(points["mean"], (-6 * COUNT + sum(written) + 2 * len(written)) / (4 * COUNT), places=6)

    def test_a_fill_that_fails_names_its_first_bad_element(self):
        report = self.run_kernel("floats", "in.fill=1 / (i < 2000000 || i % 7)", code=2)
        self.assertIn("at i = 2000005", self.finding(report, "input")["message"])
        self.assertEqual(len([found for found in report["findings"] if found["severity"] == "error"]), 1)
