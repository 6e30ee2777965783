"""`debug`, on real Oclgrind."""

import json
import shutil
import subprocess

from harness import BUILD, DATA, PATIENCE, Case, cpu_drivers_only

SUM = ["sum.cl", "-g", 8, "-l", 4, "-s", "in.fill=i+1"]
STENCIL = ["features.cl", "-k", "stencil", "-g", 8, "-l", 4, "-s", "n=8", "-s", "in.count=8", "-s", "out.count=8",
           "-s", "in.fill=i"]


def story(report, *kinds):
    """Each event as a short text, without the setting of the kernel's pointers."""
    return [f"{event['line']} {event['kind']} {event.get('name', '')}" + (f"[{event['index']}]" if "index" in event else "")
            + (f"={event['value']}" if "value" in event else "") for event in report["events"]
            if event["kind"] in (kinds or [event["kind"]]) and not str(event.get("value")).endswith("+ 0")]


def nodes(why):
    return [why, *(node for source in why["from"] for node in nodes(source))]


def leaves(why):
    return [(node["name"], node.get("index"), node.get("value"), node["origin"]) for node in nodes(why) if not node["from"]]


class Debug(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(DATA / "debug", self.folder, dirs_exist_ok=True)

    def feature(self, kernel, *arguments, code=0):
        return self.report("debug", "features.cl", "-k", kernel, *arguments, code=code)

    def test_a_work_item_of_a_reduction_has_its_events_in_order(self):
        report = self.report("debug", *SUM, "--item", 5)
        self.assertEqual((report["item"], report["group"], report["complete"]), ([5], [1], True))
        self.assertEqual(story(report), [
            "4 set me=1", "5 read in[5]=6", "5 write tile[1]=6", "6 barrier ", "7 set stride=2", "9 read tile[3]=8",
            "9 read tile[1]=6", "9 write tile[1]=14", "11 barrier ", "7 set stride=1", "11 barrier ", "7 set stride=0"])
        self.assertEqual([finding["id"] for finding in report["findings"]], ["driver-debugger-order"])

    def test_why_leads_across_barriers_to_the_inputs_of_the_group(self):
        report = self.report("debug", *SUM, "--element", "out[1]")
        self.assertEqual((report["item"], report["why"]["value"], report["why"]["line"]), ([4], 26, 15))
        self.assertEqual(report["why"]["from"][0]["formula"], "12 + 14")
        self.assertEqual(sorted(leaves(report["why"])), [("in", i, i + 1, "input") for i in range(4, 8)])

    def test_a_missing_barrier_shows_as_a_race_with_the_value_that_was_really_read(self):
        done = self.clexplore("debug", *SUM, "-DNO_BARRIER", "--element", "out[0]", code=1)
        self.assertIn("reads  tile[1] = 2  <- race: work-item 1 writes 6 to tile[1] on line 9\n", done.stdout)
        self.assertIn("`- tile[1] = 2  (line 5, work-item 1)  <- race\n", done.stdout)
        self.assertIn("sum.cl:9: error: work-items 0 and 1 race on tile[1]", done.stderr)
        self.assertIn("end each round with barrier", done.stderr)

    def test_an_off_by_one_leads_to_its_index(self):
        report = self.report("debug", *STENCIL, "--element", "out[n - 1]", code=1)
        self.assertIn({"kind": "read", "file": "features.cl", "line": 65, "name": "in", "index": 8, "out_of_bounds": True},
                      report["events"])
        outside = report["why"]["from"][1]
        self.assertEqual((outside["origin"], leaves(outside)), ("out-of-bounds", [("get_global_id", None, 7, "range")]))

    def test_calls_loops_includes_and_macros_have_the_lines_of_the_users_files(self):
        report = self.feature("calls", "-g", 4, "-l", 4, "-D", "UNUSED=1", "--element", "out[2]")
        self.assertEqual(story(report), [
            "10 set me=2", "10 set total=0", "11 set k=0", "3 set value=0", "5 set result=0", "16 set total=0", "11 set k=1",
            "11 set k=2", "3 set value=2", "5 set result=4", "16 set total=4", "11 set k=3", "18 write out[2]=8"])
        self.assertEqual({event["file"].rpartition("/")[2] for event in report["events"] if event["line"] < 8}, {"helpers.h"})
        self.assertIn(("result", "2 * 2"), [(node["name"], node.get("formula")) for node in nodes(report["why"])])

    def test_vectors_structs_arrays_and_pointers_show_by_their_types(self):
        report = self.feature("types", "-g", 4, "-l", 2, "-s", "in.count=16", "-s", "out.count=16", "-s", "in.fill=i",
                              "--element", "out[5]")
        self.assertEqual([(event["name"], event.get("index"), event["value"]) for event in report["events"][3:]], [
            ("from", None, "in + 4"), ("in", 4, [4, 5, 6, 7]), ("v", None, [4, 5, 6, 7]), ("p", None, [1, None, None]),
            ("p", None, [1, 6, 7]), ("kept", 2, 7), ("v", None, [7, 5, 6, 7]), ("out", 4, [7, 5, 6, 7])])
        self.assertEqual(leaves(report["why"]), [("in", 5, 5, "input")])

    def test_why_has_every_part_of_a_vector_literal(self):
        done = self.clexplore("debug", "features.cl", "-k", "literal", "-g", 1, "-s", "in.count=2", "--element", "out[0]")
        self.assertRegex(done.stdout, r"\|- in\[1\] = .*\n`- weights\[1\] = 0.25  \(a constant of the source\)")

    @cpu_drivers_only
    def test_a_difference_from_the_device_is_blamed_on_the_groups_own_mistake(self):
        for arguments, words in [(["uneven", "-g", 4, "-l", 4], "reach the same barrier"),
                                 (["too_large", "-g", 1, "-s", "in.fill=3e9"], "undefined behaviour")]:
            with self.subTest(arguments=arguments):
                report = self.feature(*arguments, "--item", 0, code=1)
                self.assertIn(words, self.finding(report, "devices-differ", "warning")["fix"])

    def test_a_run_that_went_out_of_bounds_is_not_quoted_as_the_devices_result(self):
        done = self.clexplore("debug", *STENCIL, "--element", "out[7]", code=1)
        self.assertIn("Why, in the simulator:", done.stdout)
        self.assertEqual("On the device" in done.stdout, "fails on the device" not in done.stderr)

    def test_built_in_functions_that_oclgrind_gets_wrong_are_corrected(self):
        arguments = ["-g", 1, "-s", "out.count=7"]
        report = self.feature("builtins", *arguments, "--item", 0)
        self.assertEqual([event["value"] for event in report["events"] if event["kind"] == "write"], [
            [90, 90, 30, 10], [-5, 0, 2, 2], [-1, 0, 3, 4], [4, 0, 3, 4], [-20, 0, 12, 36], [-3, 0, 1, 4], [-2, 0, -128, 1]])
        self.assertEqual(self.report("run", "features.cl", "-k", "builtins", *arguments, "--check")["checked"], "all")

    def test_an_atomic_counter_says_that_it_lacks_the_other_groups(self):
        report = self.feature("count", "-g", 8, "-l", 4, "--item", 5)
        self.assertEqual(story(report), ["37 read total[0]=4", "37 write total[0]=9"])
        self.assertIn("gives total[0] = 22, but the device gives 28", self.finding(report, "devices-differ", "warning")["message"])

    def test_why_leads_through_an_asynchronous_copy_and_an_image(self):
        report = self.feature("copy", "-g", 8, "-l", 4, "-s", "in.fill=i", "--element", "out[5]")
        self.assertEqual(leaves(report["why"]), [("in", 6, 6, "input")])
        report = self.feature("mirror", "-g", "4x4", "-l", "2x2", "-s", "in.fill=i", "--element", "out[1][2]")
        self.assertEqual((report["item"], leaves(report["why"])), ([2, 1], [("in", 5, [5, 5, 5, 5], "input")]))

    def test_a_work_item_of_a_3d_range_with_an_offset(self):
        report = self.feature("cube", "-g", "2x4x4", "-l", "2x2x2", "--offset", "2,0,0", "-s", "out.count=64", "--item", "3,2,1")
        self.assertEqual((report["item"], report["group"], story(report, "write")), ([3, 2, 1], [0, 1, 0], ["51 write out[27]=123"]))

    def test_a_later_step_has_its_real_inputs_and_why_goes_into_the_step_before(self):
        self.assertEqual(story(self.report("debug", "steps.ini", "--step", "pairs", "--item", 2), "read"),
                         ["97 read mid[2]=4", "97 read mid[13]=26"])
        why = self.report("debug", "steps.ini", "--element", "out[2]")["why"]
        self.assertEqual([(source["step"], source["item"]) for source in why["from"]], [("twice", [2]), ("twice", [13])])
        self.assertEqual(leaves(why), [("in", 2, 2, "input"), ("in", 13, 13, "input")])

    def test_launches_of_a_loop_with_a_swap(self):
        self.assertEqual(story(self.report("debug", "loop.ini", "--launch", 2, "--item", 3), "write"), ["103 write v[3]=205"])
        why = self.report("debug", "loop.ini", "--element", "u[1]")["why"]
        self.assertEqual([(node.get("launch"), node["value"]) for node in nodes(why)], [(3, 304), (2, 204), (1, 104), (None, 4)])

    @cpu_drivers_only
    def test_a_label_is_no_obstacle(self):
        self.write("jump.cl", "__kernel void jump(__global int *out)\n{\n    int i = get_global_id(0);\n"
                              "    if (i == 1)\n        goto end;\n    i += 10;\nend:\n    out[get_global_id(0)] = i;\n}\n")
        for item, value in (0, 10), (1, 1):
            self.assertEqual(story(self.report("debug", "jump.cl", "-g", 4, "--item", item), "write"),
                             [f"8 write out[{item}]={value}"])

    def test_a_divergent_barrier_shows_who_waits(self):
        done = self.clexplore("debug", "features.cl", "-k", "diverge", "-g", 4, "-l", 4, "--timeout", 1, "--item", 3, code=1)
        self.assertRegex(done.stdout, "work-items 0 to 1 wait at the barrier on line 71\n +work-items 2 to 3 have finished")

    @cpu_drivers_only
    def test_an_endless_loop_is_shown_as_far_as_it_was_recorded(self):
        done = self.clexplore("debug", "features.cl", "-k", "endless", "-g", 1, "--item", 0, code=1)
        self.assertIn("k = 801\n", done.stdout)
        self.assertIn("the recording stopped at 256 MiB", done.stderr)
        self.assertIn("did not finish within 2 s", done.stderr)

    @cpu_drivers_only
    @cpu_drivers_only
    def test_the_steps_after_the_work_items_own_are_not_run(self):
        report = self.report("debug", "stuck.ini", "--item", 3)
        self.assertEqual(story(report, "write"), ["91 write mid[3]=6"])
        self.assertIn("launch-later-steps-left-out", [finding["id"] for finding in report["findings"]])

    @cpu_drivers_only
    def test_the_device_gets_its_whole_time_if_the_recording_shows_no_hang(self):
        report = self.report("debug", "stuck.ini", "--step", "stuck", "--item", 0, code=1)
        self.assertEqual([event["value"] for event in report["events"] if event["kind"] == "write"], [7])
        self.assertEqual([finding["message"] for finding in report["findings"] if finding["kind"] == "timeout"],
                         ["'stuck' did not finish within 10 s, and was stopped"])

    def test_bad_questions_are_refused_with_their_cause(self):
        for arguments, words in [
                ([], "needs a work-item or an element"), (["--item", "-1"], "takes a work-item's global id"),
                (["--item", 0, "--element", "out[0]"], "cannot be used together"),
                (["--item", 16], "'twice' has no work-item 16"), (["--item", "0,1"], "no work-item (0, 1)"),
                (["--item", 0, "--step", "pair"], "no step named 'pair'"), (["--item", 0, "--launch", 2], "only one launch"),
                (["--element", "out"], "such as 'out[5]'"), (["--element", "ou[0]"], "no buffer named 'ou'"),
                (["--element", "out[16]"], "'out' has 16 elements"), (["--element", "out[0][0]"], "has 2 indexes"),
                (["--element", "out[9]"], "no work-item wrote out[9]"),
                (["--element", "out[1]", "--step", "twice"], "no work-item wrote out[1]")]:
            with self.subTest(arguments=arguments):
                report = self.report("debug", "steps.ini", *arguments, code=2)
                self.assertEqual((report["item"], report["events"]), (None, []))
                self.assertIn(words, self.finding(report, "input")["message"])

    def test_without_the_recorder_it_names_the_packages(self):
        for name in "clexplore", "clexplore-worker":
            shutil.copy(BUILD / name, self.folder)
        done = subprocess.run([self.folder / "clexplore", "debug", "steps.ini", "--item", "0", "--json"], cwd=self.folder,
                              env=self.environment, capture_output=True, timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 3)
        self.assertIn("liboclgrind-dev", self.finding(json.loads(done.stdout), "driver")["fix"])
