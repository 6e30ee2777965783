import json

from harness import Case, cpu_drivers_only

TUNED = """#ifndef STEP
#define STEP 1
#endif
__kernel void add(__global int *out, __global const int *in, int n)
{
    int i = get_global_id(0);
    out[i] = in[i] + STEP / STEP;
#if STEP == 3
    out[i] = 0;
#elif STEP == 4
    *(__global volatile int *)(size_t)(8 * in[0]) = 1;
#endif
}

__kernel void sees_its_group(__global int *out)
{
    out[get_global_id(0)] = get_local_size(0) == 4 ? -1 : 1;
}
"""


class Times(Case):
    def test_a_step_has_its_spread_and_its_kernels_limits(self):
        step = self.report("run", "vector-add", "--repeat", "20")["steps"][0]
        times = step["time_ns"]
        self.assertEqual(times["runs"], 20)
        self.assertLessEqual(times["spread"], times["max"] - times["min"])
        self.assertGreaterEqual(step["group_limit"], step["preferred_multiple"])
        self.assertGreater(step["preferred_multiple"], 0)

    def test_a_trace_holds_the_pass_in_order_with_the_reported_times(self):
        report = self.report("run", "string-copy", "--trace", "pass.json")
        events = json.loads((self.folder / "pass.json").read_text())["traceEvents"]
        work = [event for event in events if event["ph"] == "X" and event["tid"] == 1]
        self.assertEqual([event["name"] for event in work], ["write in", "write out", "string_copy", "read out"])
        self.assertEqual(round(work[2]["dur"] * 1000), report["steps"][0]["time_ns"]["first"])
        self.assertIn("string_copy: queued", [event["name"] for event in events])

    def test_a_trace_never_replaces_the_source(self):
        source = self.write("tuned.cl", TUNED)
        self.assertIn("would overwrite", self.clexplore("run", "tuned.cl", "--trace", "tuned.cl", code=2).stderr)
        self.assertEqual(source.read_text(), TUNED)


class Sweeps(Case):
    def setUp(self):
        super().setUp()
        self.write("tuned.cl", TUNED)

    def verdicts(self, key, *arguments, code=0):
        results = self.report("sweep", *arguments, code=code)["results"]
        times = [result["median_ns"] for result in results if result["ok"]]
        self.assertEqual(times, sorted(times))
        self.assertEqual([result["ok"] for result in results], sorted((result["ok"] for result in results), reverse=True))
        return {result["set"][key]: result["problem"] for result in results}

    def test_every_local_size_that_divides_the_range_is_tried(self):
        self.assertEqual(self.verdicts("local", "vector-add"), dict.fromkeys(["auto", 1, 2, 5, 10]))
        self.assertEqual(set(self.verdicts("local", "grid-add", "-s", "width=3")), {"auto", "1x1", "3x1", "1x2", "3x2"})

    def test_a_variant_that_differs_from_the_experiment_is_not_right(self):
        verdicts = self.verdicts("local", "tuned.cl", "-k", "sees_its_group", "-g", "8", "-l", "2", "--over", "local=2,4,8")
        self.assertEqual(verdicts, {2: None, 8: None, 4: "not checked, as the results depend on the work-group size: "
                                                      "out[0] is -1, but 1 in the original experiment"})

    @cpu_drivers_only
    def test_a_wrong_and_a_crashing_define_fail_and_the_sweep_goes_on(self):
        verdicts = self.verdicts("STEP", "tuned.cl", "-s", "out.expect=in[i] + 1", "--over", "STEP=3,4,2")
        self.assertIn("expected 1", verdicts[3])
        self.assertIn("crashed", verdicts[4])
        self.assertIsNone(verdicts[2])

    def test_two_keys_give_every_combination_and_unchecked_values_a_warning(self):
        report = self.report("sweep", "tuned.cl", "--over", "n=4,8", "--over", "local=1,2")
        self.assertCountEqual([result["set"] for result in report["results"]], [{"n": n, "local": l} for n in (4, 8) for l in (1, 2)])
        self.assertIn("not checked", self.finding(report, "mismatch", "warning")["message"])

    def test_no_right_variant_is_a_failure_and_a_bad_key_is_bad_input(self):
        self.assertIn("not a multiple", self.verdicts("local", "vector-add", "--over", "local=3", code=1)[3])
        self.assertIn("'m'", self.finding(self.report("sweep", "vector-add", "--over", "m=1,2", code=2), "input")["message"])
        self.assertEqual(self.report("sweep", "vector-add", "--over", "n", code=2)["results"], [])
