"""[loop] sections: what they launch, what goes wrong in them, and the tools that follow them."""

import random
import shutil

from harness import DATA, cpu_drivers_only
from small import SmallCase, values
from test_export import ExportCase

LOG = "[buffer log]\ncount = 400\nfill = 0\n"
NOTE = "[step note]\nglobal = 1\n"
GROW = "[step grow]\nglobal = 8\narg.shift = 0\n[buffer u]\ncount = 8\nfill = 10 * i\n[buffer v]\ncount = 8\nfill = 0\n"
HALVE = "[step halve]\nglobal = 4\n[buffer change]\nvalues = 1, 8, 2, 4\n"
MARKS = "[buffer marks]\ncount = 16\nfill = 0\n"
SHRINK = ("[loop shrink]\nsteps = mark\nvariable = m\nfrom = 8\nwhile = m > 1\nnext = m / 2\n"
          "[step mark]\nglobal = m\nlocal = m / 2\noffset = 8 - m\nbytes = m\n" + MARKS)
STRAY = "[loop time]\nsteps = grow\ntimes = 300\nvariable = t\nswap = u, v\n" + GROW.replace("shift = 0", "shift = t == 151")


class LoopCase(SmallCase):
    def experiment(self, text):
        """Its own text starts at line 3."""
        shutil.copy(DATA / "loops/rounds.cl", self.folder)
        return self.write("loops.ini", "[experiment]\nsource = rounds.cl\n" + text).name

    def looped(self, text, *options, code=0):
        return self.report("run", self.experiment(text), "--repeat", 1, *options, code=code)

    def log(self, text, *options):
        log = values(self.looped(text + LOG, "--print", "log", *options), "log")
        return log[1:log[0] + 1]

    def named(self, report, name):
        found = [finding for finding in report["findings"] if finding["id"] == name]
        self.assertTrue(found, report["findings"])
        return found[0]


class Rounds(LoopCase):
    def test_a_loop_runs_in_the_place_of_its_first_step_and_in_its_own_order(self):
        steps = "".join(f"[step {name}]\nkernel = note\nglobal = 1\narg.value = {value}\n"
                        for name, value in (("a", 1), ("b", "20 + t"), ("c", 3), ("d", "40 + t"), ("e", 5)))
        self.assertEqual(self.log("[loop l]\nsteps = d, b\ntimes = 2\nvariable = t\n" + steps), [1, 3, 40, 20, 41, 21, 5])

    def test_an_inner_range_follows_the_outer_variable(self):
        text = ("[loop a]\nsteps = b\nvariable = i\nwhile = i < 4\n[loop b]\nsteps = note\nvariable = j\ntimes = i\n"
                + NOTE + "arg.value = 10 * i + j\n")
        self.assertEqual(self.log(text), [10, 20, 21, 30, 31, 32])

    def test_a_variable_is_the_argument_of_its_name_and_hides_a_parameter_only_inside(self):
        text = ("[params]\nvalue = 3\n[loop l]\nsteps = note\nvariable = value\nfrom = value\nwhile = value\nnext = value - 1\n"
                + NOTE + "[step after]\nkernel = note\nglobal = 1\n")
        self.assertEqual(self.log(text), [3, 2, 1, 3])

    def test_a_real_step_makes_the_variable_real_from_the_start(self):
        text = "[loop l]\nsteps = note\nvariable = t\nfrom = 1\nwhile = t < 2\nnext = t + 0.5\n" + NOTE + "arg.value = t / 4 * 8\n"
        self.assertEqual(self.log(text), [2, 3])

    def test_ranges_and_amounts_follow_the_variable(self):
        report = self.looped(SHRINK, "--print", "marks")
        self.assertEqual(values(report, "marks")[:9], [4, 4, 4, 4, 6, 6, 7, 7, 0])
        step = report["steps"][0]
        self.assertEqual((step["launches"], step["global"], report["loops"]), (3, [8], [{"name": "shrink", "rounds": 3}]))
        self.assertAlmostEqual(step["gbps"] * step["time_ns"]["median"], 8 + 4 + 2, delta=0.1)
        self.assertGreaterEqual(report["total_ns"], 1)

    def test_the_newest_data_ends_under_the_first_name_with_every_transfer(self):
        for times, transfer in ((1, "write"), (2, "map"), (3, "use-host-ptr"), (1001, "copy-host-ptr")):
            report = self.looped(f"[loop l]\nsteps = grow\ntimes = {times}\nswap = u, v\n" + GROW,
                                 "--print", "u", "--print", "v", "-s", f"u.transfer={transfer}")
            self.assertEqual((values(report, "u")[7], values(report, "v")[7]), (70 + times, 69 + times))

    def test_while_reads_the_device_and_times_limits_it(self):
        for keys, launches in (("while = change[1] > 0.1", 7), ("while = sum(k, 4, change[k]) > 1", 4),
                               ("while = change[0] > 0\ntimes = 5", 5)):
            self.assertEqual(self.looped(f"[loop l]\nsteps = halve\n{keys}\n" + HALVE)["steps"][0]["launches"], launches)

    def test_a_loop_without_rounds_is_pointed_out(self):
        report = self.looped("[loop l]\nsteps = halve\nwhile = change[0] > 1\n" + HALVE)
        self.assertEqual((report["steps"][0]["launches"], self.named(report, "launch-loop-without-rounds")["line"]), (0, 5))

    def test_a_run_stops_after_a_chosen_launch_with_its_range(self):
        report = self.looped(SHRINK, "--launch", "mark=2", "--print", "marks")
        self.assertEqual((values(report, "marks")[:8], report["steps"][0]["global"]), ([4] * 4 + [6] * 4, [4]))
        self.assertEqual(self.looped(SHRINK, "--launch", 2, "--group", 1)["group"]["written"], {"marks": [[6, 7]]})
        self.assertIn("launched 3 times", self.named(self.looped(SHRINK, "--launch", 4, code=2), "input-launch-not-reached")["message"])
        self.named(self.looped(SHRINK, "--launch", 0, code=2), "input-bad-launch")

    def test_the_list_of_calls_does_not_grow_with_the_rounds(self):
        calls = self.looped("[loop l]\nsteps = grow\ntimes = 5000\nswap = u, v\n" + GROW, "--calls", "--no-guard")["calls"]
        launches = [(call["purpose"], call["count"]) for call in calls if call["function"] == "clEnqueueNDRangeKernel"]
        self.assertEqual(launches[:3], [("run", 1), ("run", 1), ("rounds", 4998)])
        self.assertLess(len(calls), 80)

    @cpu_drivers_only
    def test_devices_are_compared_after_all_rounds(self):
        self.use_drivers("pocl", "rusticl")
        runs = self.looped("[loop l]\nsteps = grow\ntimes = 9\nswap = u, v\n" + GROW, "-d", "all")["runs"]
        self.assertGreaterEqual(len(runs), 2)
        self.assertEqual({run["buffers"]["u"]["max"] for run in runs}, {79})

    def test_a_sweep_goes_over_a_key_of_the_loop(self):
        name = self.experiment("[loop l]\nsteps = grow\ntimes = 1\nswap = u, v\n" + GROW)
        report = self.report("sweep", name, "-s", "u.expect=10 * i + 3", "--over", "l.times=2,3", "--repeat", 1)
        self.assertEqual({result["set"]["l.times"]: result["ok"] for result in report["results"]}, {2: False, 3: True})


class Faults(LoopCase):
    def test_a_loop_that_never_ends_is_stopped_with_its_variable(self):
        for option in ("--calls", "--no-guard"):
            text = ("[loop a]\nsteps = b\ntimes = 3\n[loop b]\nsteps = halve\nvariable = j\nfrom = 8\nwhile = j >= 0\nnext = j / 2\n" + HALVE)
            finding = self.named(self.looped(text, "--timeout", 0.5, option, code=1), "timeout-loop")
            self.assertRegex(finding["message"], r"the loop 'b' did not end .* round 1 of 'a', round [\d,]+ of 'b' \(j = 0\)")
            self.assertEqual(finding["line"], 10)

    def test_so_is_one_that_launches_nothing_or_counts_too_far(self):
        for keys in ("steps = b\nwhile = 1\n[loop b]\nsteps = halve\ntimes = 0", "steps = halve\ntimes = 1e15"):
            self.named(self.looped(f"[loop a]\n{keys}\n" + HALVE, "--timeout", 0.3, code=1), "timeout-loop")

    def stray(self, *options):
        finding = self.finding(self.looped(STRAY, *options, code=1), "out-of-bounds")
        self.assertEqual((finding["buffer"], finding["index"]), ("v", 8))
        self.assertIn(", in round 152 of 'time' (t = 151)", finding["message"])

    def test_a_stray_write_names_the_round_and_the_buffer_as_it_is_named_then(self):
        self.stray()

    @cpu_drivers_only
    def test_so_it_does_with_the_zones_of_a_gpu(self):
        self.use_drivers("mesa")
        self.environment["LP_CL"] = "1"
        source = (DATA / "loops/rounds.cl").read_text()  # of which Clover builds only a part
        self.write("grow.cl", source[source.index("__kernel void grow"):source.index("__kernel void halve")])
        self.stray("-s", "experiment.source=grow.cl")

    @cpu_drivers_only
    def test_a_crash_and_a_hang_name_the_round(self):
        for crashes, kind in ((1, "crash"), (0, "timeout")):
            text = f"[loop l]\nsteps = fail\nvariable = k\ntimes = 50\n[step fail]\nglobal = 1\narg.crashes = {crashes}\n" + MARKS
            self.assertIn("in round 7 of 'l' (k = 6)", self.finding(self.looped(text, "--timeout", 1, code=1), kind)["message"])

    def test_a_bad_range_or_argument_names_its_round_and_line(self):
        finding = self.named(self.looped(SHRINK, "-s", "shrink.while=m > 0", code=2), "input-size-too-small")
        self.assertEqual((finding["line"], finding["message"]), (11, "mark.local: 0 is too small, in round 4 of 'shrink' (m = 1)"))
        self.assertIn("(m = 2)", self.named(self.looped(SHRINK, "-s", "mark.local=4", code=1), "launch-uneven-groups")["message"])
        late = STRAY.replace("t == 151", "(t == 2500) << 40").replace("300", "3000")
        self.assertIn("round 2501", self.named(self.looped(late, code=2), "input-value-does-not-fit")["message"])


class Check(LoopCase):
    def test_a_race_in_one_round_is_found_and_named(self):
        text = "[loop l]\nsteps = race\nvariable = k\ntimes = 6\n[step race]\nglobal = 16\n" + MARKS
        self.assertIn("in round 4 of 'l' (k = 3)", self.finding(self.looped(text, "--check", code=1), "race")["message"])

    def test_a_swapped_buffer_has_the_name_of_its_round(self):
        findings = self.looped(STRAY, "--check", code=1)["findings"]
        self.assertEqual([(finding["buffer"], "round 152" in finding["message"]) for finding in findings
                          if finding["kind"] == "out-of-bounds"], [("v", True)] * 2)

    def test_all_rounds_count_with_ranges_that_change(self):
        report = self.looped(SHRINK, "--check", "-s", "mark.local=auto")
        self.assertEqual(report["checked"], "all")
        self.assertIn("14 work-items", self.named(report, "driver-check-clean")["message"])

    def test_a_loop_that_is_too_long_is_checked_only_in_part(self):
        report = self.looped("[loop l]\nsteps = halve\ntimes = 4000\n[step halve]\nglobal = 4096\n", "--check", "--no-guard",
                             "--timeout", 2, "-s", "change.fill=0", "-s", "change.expect=0")
        self.assertEqual(report["checked"], "part")
        self.assertIn("of 4000 launches", self.named(report, "driver-check-first-rounds")["message"])


class LookingInside(LoopCase):
    def test_the_debugger_has_the_arguments_and_the_data_of_the_chosen_launch(self):
        events = self.report("debug", self.experiment(STRAY), "--launch", 152, "--item", 2, code=1)["events"]
        self.assertEqual([(event["kind"], event["name"], event["index"], event["value"]) for event in events
                          if event["kind"] in ("read", "write")], [("read", "u", 2, 171), ("write", "v", 3, 172)])

    def test_the_profile_has_the_range_of_the_chosen_launch_and_names_it(self):
        self.assertEqual(self.report("profile", "full-sum", "--launch", 2)["steps"][0]["global"], [192])
        self.assertIn("Launch 3. Simulated counts of 1 group", self.clexplore("profile", "full-sum", "--launch", 3).stdout)


class Settings(LoopCase):
    def test_each_mistake_is_named_with_its_line(self):
        good = "[loop l]\nsteps = grow\ntimes = 2\n"
        deep = "".join(f"[loop l{i}]\nsteps = {f'l{i + 1}' if i < 8 else 'grow'}\ntimes = 1\n" for i in range(9))
        for text, name, line, words in (
                ("[loop]\n", "section-needs-name", 3, "[loop time]"),
                ("[loop l]\ntimes = 2\n", "loop-without-steps", 3, "steps = NAME"),
                ("[loop l]\nsteps = grow\n", "loop-without-end", 3, "times = 10"),
                (good.replace("grow", "gorw"), "unknown-step", 4, "did you mean 'grow'"),
                (good.replace("grow", "halve"), "unknown-step", 4, "[step halve]"),
                (good.replace("grow", "grow, grow"), "repeated-step", 4, "kernel = NAME"),
                (good + good.replace(" l]", " m]"), "repeated-step", 7, "already in the loop 'l'"),
                (good.replace("grow", "grow, m") + "[loop m]\nsteps = l\ntimes = 2\n", "circular-loop", 7, "inside itself"),
                (good.replace(" l]", " grow]"), "loop-named-as-step", 3, "another name"),
                (deep, "loops-too-deep", 27, "8 others"),
                (good + "next = 3\n", "loop-without-variable", 6, "variable = k"),
                (good + "variable = k = 0\n", "bad-name", 6, "from = 0"),
                (good + "variable = u\n", "repeated-variable", 6, "is a buffer"),
                (good + "while = q < 3\n", "unknown-name", 6, "'q'"),
                (good + "while = u > 3\n", "bad-expression", 6, "u[0]"),
                (good + "while = u[8]\n", "expression-fails", 6, "u[8] does not exist"),
                (good.replace("2", "-1"), "size-too-small", 5, "0 or more"),
                (good.replace("2", "2.5"), "size-not-whole", 5, "2.5"),
                (good + "swap = u\n", "bad-swap", 6, "pairs"),
                (good + "swap = u, u\n", "bad-swap", 6, "itself"),
                (good + "swap = u, w\n", "unknown-buffer", 6, "'w'"),
                (good + "swap = u, change\n" + HALVE, "swapped-buffers-differ", 6, "'u' is int[8], but 'change' is float[4]")):
            with self.subTest(text):
                finding = self.looped(text + GROW, code=2)["findings"][0]
                self.assertEqual((finding["id"], finding["line"]), (f"input-{name}", line))
                self.assertIn(words, f"{finding['message']} {finding.get('fix')}")

    def test_set_makes_and_edits_a_loop_and_saving_keeps_it(self):
        settings = ("l.steps=grow", "l.times=4", "l.swap=u, v", "l.times=5")
        self.looped(GROW, *(f"--set={setting}" for setting in settings), "--save", "saved.ini")
        self.assertMentions((self.folder / "saved.ini").read_text(), "format = 2", "[loop l]\nsteps = grow\ntimes = 5\nswap = u, v\n")
        self.assertEqual(self.report("run", "saved.ini")["buffers"]["u"]["max"], 75)

    def test_a_saved_file_with_loops_opens_and_saves_unchanged(self):
        frozen = (DATA / "formats/experiment-2-loops.ini").read_bytes()
        self.experiment("")
        saved = self.write("saved.ini", frozen)
        report = self.report("run", saved, "--save", saved, "--print", "u")
        self.assertEqual(([step["launches"] for step in report["steps"]], values(report, "u")), ([5, 3], [11, 21, 11, 13]))
        self.assertEqual(saved.read_bytes(), frozen)

    def test_one_kernel_keeps_its_loops_and_loses_the_others(self):
        text = "[loop a]\nsteps = b, grow\ntimes = 3\n[loop b]\nsteps = halve\ntimes = 2\n" + GROW + HALVE
        self.assertEqual(self.looped(text, "-k", "grow")["loops"], [{"name": "a", "rounds": 3}])
        self.assertEqual(self.looped(text, "-k", "halve")["steps"][0]["launches"], 6)


def formula(chance, depth):
    """An integer expression of `t`, which neither overflows nor divides by zero."""
    if not depth:
        return chance.choice(["t", "t", "n", "big", "3", "-2", "sizeof(int)"])
    a, b, c = (formula(chance, depth - 1) for _ in range(3))
    sign = chance.choice("+ - & | ^ < >= == != && ||".split())
    return chance.choice([
        f"({a} {sign} {b})", f"({a} {sign} {b} - {c})", f"({a} % 1000 * {b} % 99991)", f"({a} / (abs({b}) + 1))", f"(!{a})",
        f"(~{a})", f"(({a} & 7) << 33 >> ({b} & 3))", f"({a} ? {b} : {c})", f"min({a}, {b})", f"max({a}, {b})",
        f"clamp({a}, {b}, {c})", f"(uchar){a}", f"(long)floor(sqrt(abs({a})) + 0.5 % 2 + rsqrt(4))",
        f"sum(s, 3, s + {a})", f"(int)min({a} % 99 / 2.0, 7)"])


class Export(LoopCase, ExportCase):
    def test_a_condition_on_the_device_and_changing_ranges_give_the_same_bytes(self):
        self.same(self.experiment(
            SHRINK + "[loop l]\nsteps = halve\nvariable = t\ntimes = 9\nwhile = sum(k, 4, change[k]) > limit[t % 2] || t < 1\n"
            + HALVE + "[buffer limit]\nvalues = 0.5, 1\n[loop m]\nsteps = grow\nwhile = u[0] < 5\nswap = u, v\n" + GROW),
            "-s u.transfer=use-host-ptr")
        self.assertMentions(self.code, "for (var_m = 8; var_m > 1; var_m = var_m / 2) {", "while ((long long)peek_u(0) < 5) {")

    def test_swapped_images_and_their_sampler_do_too(self):
        self.same(self.experiment("[loop l]\nsteps = brighten\ntimes = 3\nswap = u, v\n[step brighten]\nglobal = 4, 2\n"
                                  "[buffer u]\nshape = 4, 2\nfill = i\n[buffer v]\nshape = 4, 2\n"))

    def test_expressions_mean_the_same_in_c(self):
        chance = random.Random(14)
        steps = {f"s{i}": f"kernel = note\narg.value = t + {formula(chance, 3)}" for i in range(40)}
        steps["pair"] = "kernel = note_pair\narg.pair = t, big * big % 7"
        steps["real"] = "kernel = note_real\narg.real = pow(2, t) / 3 + random(t, 9) + (float)0.1"
        self.same(self.experiment(
            f"[params]\nn = 5\nbig = 2000000000\n[loop l]\nsteps = {', '.join(steps)}\nvariable = t\nfrom = -2\ntimes = 6\n"
            + "".join(f"[step {name}]\nglobal = 1\n{keys}\n" for name, keys in steps.items())
            + LOG + "[buffer reals]\ncount = 400\n"))

    def test_what_c_cannot_say_is_refused(self):
        name = self.experiment("[loop l]\nsteps = note\nvariable = t\ntimes = 2\n" + NOTE + "arg.value = (long)(half)t\n" + LOG)
        self.assertIn("half", self.named(self.report("export", name, "-o", "out", code=2), "input-cannot-export")["message"])
        self.assertFalse((self.folder / "out").exists())
