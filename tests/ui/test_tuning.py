import json

from harness import BUILD, DATA, PROGRAM, cpu_drivers_only
from screen import ScreenCase

SPIN = """__kernel void spin(__global float *out, int rounds)
{
    float x = get_global_id(0);
    for (int k = 0; k < rounds; k++)
        x = x * 0.5f + 1;
    out[get_global_id(0)] = x;
}
"""
CHANGE = r"([\d.]+× (slower|faster)|within the noise|too few runs to tell)"


class Tuning(ScreenCase):
    def test_a_run_is_compared_with_the_last_edit_and_with_a_pinned_one(self):
        self.write("spin.cl", SPIN)
        self.start("spin.cl", "-s", "rounds=1", size=(160, 50))
        self.see("changed")
        self.focus("Timing")
        self.see(r"first [\d.]+ .?s, spread .* groups up to \d+")
        self.see(r"One pass: [\d.]+ .?s copying, [\d.]+ .?s computing")
        self.assign("rounds=2")
        self.press("r")
        pinned = self.see(rf"spin ([\d.]+ .?s) .*{CHANGE}: the last edit was").group(1)
        self.press("p")
        self.assign("rounds=3")
        self.press("r")
        self.see(f"{CHANGE}: pinned was {pinned}")

    def test_a_run_of_another_size_is_not_called_slower(self):
        self.start("vector-add", size=(160, 50))
        self.see("all as expected")
        self.focus("Timing")
        self.assign("n=400000")
        self.press("r")
        self.see("the size changed: the last edit was")
        self.assertNotRegex(self.prose(), "× (slower|faster)")

    def test_local_sizes_show_as_bars_and_the_fastest_is_adopted(self):
        self.start("vector-add", "-l", "1")
        self.see("all as expected")
        self.press("W", "Enter")
        best = self.see(r"Fastest: local=(\w+),.* local=auto [\d.]+ .?s.* local=10 [\d.]+ .?s").group(1)
        self.press("Enter")
        self.see(f"Launch .* local {best} .*Now using local={best}")

    def test_two_dimensions_show_as_a_map_with_failures_marked(self):
        self.start("vector-add")
        self.see("all as expected")
        self.press("W")
        self.type("n=4,6; local=2,4")
        self.press("Enter")
        self.see(r"Fastest.* 2 4 4 \*?[\d.]+ .?s[█▓▒░] ?\*?[\d.]+ .?s[█▓▒░] 6 \*?[\d.]+ .?s[█▓▒░] ✗")
        self.quit()

    def test_the_device_is_measured_and_a_kernel_is_put_under_its_roofline(self):
        self.write("spin.cl", SPIN)
        arguments = "spin.cl", "-s", "spin.bytes=1024", "-s", "spin.flops=256"
        self.start(*arguments, size=(160, 50))
        self.see("changed")
        self.focus("Timing")
        self.see("B compares it with the device's peak")
        self.press("1", "b")
        figure = self.see(r"memory GB/s ([\d.]+) .*device 0 was measured on \d{4}-").group(1)
        self.press("3")
        self.see(rf"% of the memory's {figure} GB/s.*GFLOPS possible.*●.*flop/byte")
        self.quit()

    def test_the_bench_pane_shows_saved_extra_figures_and_caches_and_what_a_new_bench_changed(self):
        self.report("bench")
        (path,) = self.folder.glob(".home/**/bench/*")
        path.write_text(json.dumps(json.loads(path.read_text()) | {
            "date": "2020-01-02", "fp32_gflops": 0.25, "int8_giops": 77, "spread": {"int8_giops": 0.021},
            "lacks": {"fp16_gflops": ""}, "working_sets": [{"gbps": 400}, {"gbps": 40}]}))
        self.start(size=(80, 44))
        self.see("✓ works")
        self.focus("Bench")
        self.see(r"fp16 GFLOPS none .*mixed GFLOPS failed .*int8 GIOPS 77\.0 2\.1% .*16 KiB GB/s 400 █{20,}.*32 KiB GB/s 40\.0 █{2,5}[^█]")
        self.press("Down", "Down")
        self.see("The device lacks cl_khr_fp16")
        self.press("Home", "b")
        self.see(r"fp32 GFLOPS .*× faster.*int8 GIOPS 77\.0 .*measured on 2020-01-02 and \d{4}-.*It was 0\.25 on 2020-01-02")
        self.press("m")
        self.see("measuring int8")
        self.quit()

    def test_a_measurement_can_be_cancelled_before_anything_is_open(self):
        self.start()
        self.see("✓ works")
        self.press("b")
        self.see("measuring .* Esc cancels")
        self.press("Escape")
        self.see("B measures device 0.*Cancelled")
        self.quit()

    @cpu_drivers_only
    def test_a_bench_waits_for_a_sweep_and_esc_cancels_the_later_one_first(self):
        self.write("wait.cl", "kernel void k(volatile global int *x, int hang) { x[0] = 1; while (hang && x[0]) {} }")
        self.start("wait.cl", "-g", 1, "-s", "hang=0", "--timeout", 600)
        self.see("1 of .* changed")
        self.press("W")
        self.type("hang=0,1")
        self.press("Enter")
        self.see("variant 2 of 2")
        self.press("B")
        self.see(r"variant 2 of 2 \(another job waits\)")
        self.assertEqual(list(self.folder.glob(".home/**/bench/*")), [])
        self.press("Escape")
        self.see_no("another job waits")
        self.see("variant 2 of 2")
        self.press("Escape")
        self.see_no("variant 2 of 2")
        self.focus("Sweep")
        self.see("Fastest before you cancelled: hang=0")
        self.quit()

    def test_the_bundled_files_are_still_found_after_an_upgrade_has_replaced_the_program(self):
        program = self.write("bin/clexplore", PROGRAM.read_bytes())
        program.chmod(0o755)
        for name in ("clexplore-worker", "kernels", "themes"):
            (program.parent / name).symlink_to(BUILD / name)
        self.open_terminal("exec bin/clexplore")
        self.see("✓ works")
        program.unlink()
        self.press("2")
        self.see("vector-add")

    def test_an_edit_runs_again_without_a_build(self):
        self.environment.update(LD_PRELOAD=self.tracer(), TRACE_CALLS=str(self.folder / "calls"))
        self.write("spin.cl", SPIN)
        self.start("spin.cl", "-s", "rounds=0", "-g", 4)
        self.see("max 3 ")
        self.press("Space")
        self.assign("rounds=1")
        self.see("max 2.5 ")
        self.assertEqual((self.folder / "calls").read_text().count("clBuildProgram"), 1)

    def test_a_search_shows_a_ranked_table_and_its_fastest_is_adopted(self):
        for name in "spin.cl", "spin.ini":
            self.write(name, (DATA / "formats/sweep" / name).read_bytes())
        self.start("spin.ini")
        self.see("all as expected")
        self.press("W")
        self.see(r"empty: all variants of its \[sweep\]")
        self.type("tries many")
        self.press("Enter")
        self.see("tries is a whole number")
        self.press("W")
        self.type("where rounds != 300; tries 9; resume kept.jsonl")
        self.press("Enter")
        best = self.see(r"Fastest: (rounds=1 wrong=0 more=\d),.* Tried 5 of 5 variants.* clear winner.* "
                        r"rounds wrong more time .* 1 0 \d [\d.]+ .?s \*.* 1 1 0 ✗ out\[0\] is 2").group(1)
        self.assertEqual((self.folder / "kept.jsonl").read_text().count("\n"), 6)
        self.press("End")
        self.see(r"Place 5: out\[0\] is 2")
        self.press("Right")
        self.see_no("rounds wrong more time")
        self.see("more keys .* wrong more time")
        self.press("Enter")
        self.see(f"Now using {best}")

    def test_two_chosen_variants_are_profiled(self):
        self.write("spin.cl", SPIN)
        self.start("spin.cl", "-g", 32, "-s", "rounds=1", size=(160, 50))
        self.see("changed")
        self.press("W")
        self.type("rounds=3,5,7")
        self.press("Enter")
        self.see("Fastest")
        self.press("Down", "m")
        self.see(r"rounds=5 [\d.]+ .?s A")
        self.press("p")
        self.see("Select another variant")
        self.press("Down", "p")
        self.see("Profile.*with rounds=5.*Against rounds=7: .*operations")
