"""The doctor's verdicts, and the forms in which it gives them."""

import getpass
import socket

from machine import Machine, oclgrind_library


class Verdicts(Machine):
    def verdict_on(self, fault):
        self.use_drivers()
        self.register_mock(fault)
        [device] = self.report("doctor", code=3)["devices"]
        self.assertFalse(device["works"])
        return device

    def test_a_healthy_machine_has_a_working_device_and_no_finding(self):
        report = self.report("doctor")
        [device] = report["devices"]
        self.assertEqual((device["works"], device["failed_stage"], device["real_clock"]), (True, None, True))
        self.assertEqual(device["detail"],
                         "right results for int, float, local memory with a barrier, atomics, double")
        self.assertEqual(report["findings"], [])
        self.assertEqual(self.workers(), [])

    def test_rusticl_works_without_doubles_and_its_clock_is_not_real(self):
        self.use_drivers("rusticl")
        report = self.report("doctor")
        [device] = report["devices"]
        self.assertEqual((device["works"], device["real_clock"]), (True, False))
        self.assertNotIn("double", device["detail"])
        self.about(report, "no real profiling clock")

    def test_a_clock_that_outruns_the_hosts_is_not_real(self):
        self.use_drivers()
        self.register_mock("wrong-clock")
        [device] = self.report("doctor")["devices"]
        self.assertEqual((device["works"], device["real_clock"]), (True, False))

    def test_a_device_with_small_work_groups_works(self):
        self.environment["POCL_MAX_WORK_GROUP_SIZE"] = "4"
        self.assertTrue(self.report("doctor")["devices"][0]["works"])

    def test_a_listed_device_that_fails_every_build_is_told_with_the_compilers_words(self):
        self.environment["POCL_EXTRA_BUILD_FLAGS"] = "-Dints=no_such_thing."
        report = self.report("doctor", code=3)
        [device] = report["devices"]
        self.assertEqual(device["failed_stage"], "build")
        self.assertRegex(device["detail"], r"CL_BUILD_PROGRAM_FAILURE\): error: .*expected")
        self.assertIn("--reinstall pocl-opencl-icd", self.about(report, "fails at the build stage")["fix"])

    def test_a_compiler_that_fails_on_one_feature_is_told_from_one_that_fails_on_all(self):
        self.environment["POCL_EXTRA_BUILD_FLAGS"] = "-Ddoubles=1"
        finding = self.about(self.report("doctor", code=3), "it passes without doubles")
        self.assertIn("do not use doubles on this device", finding["fix"])

    def test_an_abort_is_told_with_its_stage_and_the_drivers_last_words(self):
        for stage in ("context", "launch", "transfer"):
            with self.subTest(stage):
                device = self.verdict_on(f"abort-at-{stage}")
                self.assertEqual(device["failed_stage"], stage)
                self.assertRegex(device["detail"], "SIGABRT.*the firmware is on fire")

    def test_a_launch_that_hangs_is_stopped(self):
        self.environment["CLEXPLORE_DRIVER_TIMEOUT"] = "4"
        device = self.verdict_on("hang-at-launch")
        self.assertEqual(device["failed_stage"], "launch")
        self.assertIn("4 s", device["detail"])
        self.assertEqual(self.workers(), [])

    def test_wrong_results_name_the_feature_and_the_value(self):
        device = self.verdict_on("wrong-counters")
        self.assertEqual(device["failed_stage"], "check")
        self.assertRegex(device["detail"], r"^wrong results for atomics: total\[0\] is 2084, expected 2085")

    def test_every_feature_is_really_checked(self):
        self.assertIn("wrong results for int, float, local memory with a barrier, atomics, double:",
                      self.verdict_on("wrong-everywhere")["detail"])

    def test_one_failing_device_beside_a_working_one_still_gives_success(self):
        self.register_mock("wrong-counters")
        self.assertEqual([device["works"] for device in self.report("doctor")["devices"]], [True, False])

    def test_a_named_device_is_tested_alone_and_decides_the_exit_code(self):
        self.register_mock("wrong-counters")
        self.assertEqual([device["id"] for device in self.report("doctor", "-d", "1", code=3)["devices"]], [1])
        self.assertEqual([device["id"] for device in self.report("doctor", "-d", "0")["devices"]], [0])
        self.assertEqual(len(self.report("doctor", "-d", "all")["devices"]), 2)

    def test_a_name_that_matches_no_device_is_an_error(self):
        report = self.report("doctor", "-d", "pocll", code=3)
        self.assertIn("did you mean 'pocl'", self.about(report, "no device matches")["fix"])

    def test_an_unregistered_device_counts_only_when_it_is_named(self):
        self.use_drivers()
        self.link("usr/lib/oclgrind/liboclgrind-rt-icd.so", oclgrind_library())
        self.assertTrue(self.report("doctor", code=3)["devices"][0]["works"])
        self.assertTrue(self.report("doctor", "-d", "oclgrind")["devices"][0]["works"])


class DriversThatBreakOthers(Machine):
    def test_a_driver_that_aborts_while_loading_is_named_and_hides_no_other(self):
        icd = self.register_mock("abort-at-load")
        report = self.report("doctor")
        self.assertEqual([device["works"] for device in report["devices"]], [True])
        alone = self.about(report, "while loading")
        self.assertEqual(alone["file"], str(icd))
        self.assertRegex(alone["message"], "libmock-abort-at-load.so aborted.*firmware is on fire")
        self.assertEqual(self.after_pasting(self.about(report, "loaded together"))["findings"], [])

    def test_a_driver_that_hangs_while_loading_is_named_and_hides_no_other(self):
        self.environment["CLEXPLORE_DRIVER_TIMEOUT"] = "4"
        self.register_mock("hang-at-load")
        report = self.report("doctor")
        self.assertRegex(self.about(report, "while loading")["message"],
                         "libmock-hang-at-load.so gave no answer for 4 s.*CLEXPLORE_DRIVER_TIMEOUT")
        self.assertIn("gave no answer", self.about(report, "loaded together")["message"])
        self.assertEqual(self.workers(), [])

    def test_drivers_that_work_alone_and_abort_together_are_reported(self):
        self.use_drivers("rusticl")
        self.register_mock("abort-beside-rusticl")
        report = self.report("doctor")
        self.assertEqual([device["works"] for device in report["devices"]], [True, True])
        finding = self.about(report, "loaded together")
        self.assertIn("firmware is on fire", finding["message"])
        self.assert_silent_about(self.after_pasting(finding), "loaded together")

    def test_a_device_that_is_lost_in_company_is_reported(self):
        self.use_drivers("rusticl")
        icd = self.register_mock("wrong-beside-rusticl")
        finding = self.about(self.report("doctor"), "is lost when all drivers are loaded together")
        self.assertEqual(finding["file"], str(icd))
        self.assertEqual(self.after_pasting(finding)["findings"], [])


class Output(Machine):
    def test_the_text_gives_each_verdict_its_fix_and_a_total(self):
        icd = self.register_mock("wrong-counters")
        text = self.clexplore("doctor").stdout
        self.assertRegex(text, r"(?m)^works  0  cpu .*\(PoCL\)\n +right results for int.*a real clock$")
        self.assertRegex(text, r"(?m)^FAILS  1  cpu .*\n +at the check stage$")
        self.assertRegex(text, r"(?m)^error: device 1 .* wrong results for atomics")
        self.assertIn(f"  fix: rm {icd}\n", text)
        self.assertTrue(text.endswith("1 of 2 devices works.\n"), text)

    def test_the_report_is_markdown_without_the_user_the_host_or_the_home(self):
        user, host, home = getpass.getuser(), socket.gethostname(), self.environment["HOME"]
        self.environment["USER"] = "margaret"
        self.register("lost.icd", f"/net/{host}/{user}/margaret/libgone.so\n")
        self.environment["POCL_NOTE"] = f"{home}/a|b"
        text = self.clexplore("doctor", "--report").stdout
        self.assertRegex(text, r"(?m)^\| 0 \(PoCL, .*\| works \| right results")
        self.assertIn("| System | Test Linux |", text)
        self.assertIn("`POCL_NOTE=~/a\\|b`", text)
        self.assertRegex(text, r"warning: .* the driver /net/HOST/(USER|HOST)/USER/libgone.so is missing")
        for secret in ("margaret", home, f"/{host}/", f"/{user}/"):
            self.assertNotIn(secret, text)

    def test_the_doctors_own_experiment_is_not_among_the_kernels(self):
        names = [kernel["name"] for kernel in self.report("kernels")["kernels"]]
        self.assertIn("vector-add", names)
        self.assertEqual([name for name in names if "self-test" in name], [])
