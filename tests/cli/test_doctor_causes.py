"""Each reason for a missing device is named, and pasting its fix mends it."""

import grp
import os
import shutil

from harness import Case, SYSTEM_VENDORS
from machine import NOBODY, Machine, installed, oclgrind_library

POCL = "libpocl.so.2"


class NothingInstalled(Machine):
    def setUp(self):
        super().setUp()
        self.use_drivers()

    def add_card(self, address, vendor, kind="0x030000"):
        self.put(f"sys/bus/pci/devices/{address}/vendor", f"{vendor}\n")
        self.put(f"sys/bus/pci/devices/{address}/class", f"{kind}\n")

    def test_without_a_loader_the_program_starts_and_names_the_package(self):
        (self.root / "usr/lib/libOpenCL.so.1").unlink()
        for command in ("doctor", "list"):
            finding = self.about(self.report(command, code=3), "no OpenCL loader")
            self.assertIn("apt-get install ocl-icd-libopencl1", finding["fix"])

    def test_a_damaged_loader_is_told_with_the_linkers_words_and_no_driver_is_blamed(self):
        self.use_drivers("pocl")
        loader = self.write("lib/libOpenCL.so.1", "rubbish")
        self.environment["LD_LIBRARY_PATH"] = str(loader.parent)
        [finding] = self.report("doctor", code=3)["findings"]
        self.assertRegex(finding["message"], f"no OpenCL loader.*{loader}: file too short")

    def test_without_a_driver_the_package_follows_the_distribution(self):
        for release, command in (("ID=debian", "apt-get install pocl-opencl-icd"),
                                 ('ID=rocky\nID_LIKE="rhel centos fedora"', "dnf install pocl"),
                                 ("ID=manjaro\nID_LIKE=arch", "pacman -S pocl"),
                                 ('ID="opensuse-leap"\nID_LIKE="suse opensuse"', "zypper install pocl"),
                                 ("ID=unheard-of", "install PoCL")):
            with self.subTest(release):
                self.put("etc/os-release", release)
                self.assertIn(command, self.about(self.report("doctor", code=3), "-1001")["fix"])

    def test_each_gpu_on_the_bus_gets_its_vendors_package(self):
        self.add_card("0000:00:02.0", "0x8086")
        self.add_card("0000:01:00.0", "0x10de", "0x030200")
        self.add_card("0000:02:00.0", "0x1002")
        report = self.report("doctor", code=3)
        self.assertIn("install intel-opencl-icd", self.about(report, "Intel GPU at PCI 0000:00:02.0")["fix"])
        self.assertIn("install nvidia-opencl-icd", self.about(report, "NVIDIA GPU at PCI 0000:01:00.0")["fix"])
        self.assertIn("install mesa-opencl-icd", self.about(report, "AMD GPU at PCI 0000:02:00.0")["fix"])

    def test_a_network_card_is_no_gpu(self):
        self.add_card("0000:03:00.0", "0x8086", "0x020000")
        self.assert_silent_about(self.report("doctor", code=3), "GPU")


class IcdFiles(Machine):
    def test_a_missing_library_is_told_with_the_linkers_words(self):
        icd = self.register("gone.icd", "libgone.so.1\n")
        finding = self.about(self.report("doctor"), "libgone.so.1: cannot open shared object file")
        self.assertEqual(finding["file"], str(icd))
        self.assertEqual(self.after_pasting(finding)["findings"], [])

    def test_a_missing_dependency_is_named(self):
        library = self.write("libneedy.so", installed(POCL).read_bytes().replace(b"libc.so.6\0", b"libq.so.6\0"))
        self.register("needy.icd", f"{library}\n")
        self.assertIn("libq.so.6", self.about(self.report("doctor"), "cannot be loaded")["message"])

    def test_a_library_that_is_no_driver_is_told_from_a_loader(self):
        self.register("maths.icd", "libm.so.6\n")
        self.about(self.report("doctor"), "it is a library, but not an OpenCL driver")
        self.register("maths.icd", "libOpenCL.so.1\n")
        self.about(self.report("list"), "it is an OpenCL loader, not an OpenCL driver")

    def test_an_empty_file_is_named(self):
        icd = self.register("empty.icd", "")
        finding = self.about(self.report("doctor"), "is empty")
        self.assertEqual(finding["file"], str(icd))
        self.assertEqual(self.after_pasting(finding)["findings"], [])

    def test_a_flawed_file_leaves_its_device_usable_here_and_its_fix_registers_it(self):
        library = installed(POCL)
        for name, contents, words in (("pocl.icd", f"{library}\r\n", "CRLF"),
                                      ("pocl.icd", f"{library} \n", "extra spaces"),
                                      ("pocl.icd", f"\ufeff{library}\n", "byte order mark"),
                                      ("pocl.icd.txt", f"{library}\n", "does not end in .icd")):
            with self.subTest(words):
                self.use_drivers()
                self.register(name, contents)
                report = self.report("doctor", code=3)
                self.assertEqual([(d["works"], d["registered"]) for d in report["devices"]], [(True, False)])
                self.assertEqual(self.after_pasting(self.about(report, words))["findings"], [])

    def test_a_repeated_driver_is_named_and_tested_once(self):
        self.use_drivers()
        self.link(f"usr/lib/{POCL}", installed(POCL))
        self.register("a.icd", f"{POCL}\n")
        self.register("b.icd", f"{installed(POCL).resolve()}\n")
        report = self.report("doctor")
        self.assertEqual(len(report["devices"]), 1)
        self.assertEqual(self.after_pasting(self.about(report, "repeats the driver of a.icd"))["findings"], [])


class Registration(Machine):
    def test_a_driver_on_the_linkers_path_is_proved_and_its_line_registers_it(self):
        self.use_drivers()
        library = self.link("usr/lib/liboclgrind-rt-icd.so", oclgrind_library())
        report = self.report("doctor", code=3)
        self.assertEqual([(d["works"], d["registered"]) for d in report["devices"]], [(True, False)])
        finding = self.about(report, "installed but not registered")
        self.assertEqual(finding["fix"], f"echo {library} | tee {self.vendors}/oclgrind.icd")
        self.assertEqual(self.after_pasting(finding)["findings"], [])

    def test_the_vendors_standard_places_are_searched(self):
        self.use_drivers()
        for place, icd in (("usr/local/nvidia/lib64/libnvidia-opencl.so.1", "nvidia.icd"),
                           ("opt/rocm-6.1.0/lib/libamdocl64.so", "amdocl64.icd"),
                           ("usr/lib/intel-opencl/libigdrcl.so", "intel.icd")):
            with self.subTest(icd):
                library = self.link(place, oclgrind_library())
                finding = self.about(self.report("doctor", code=3), f"{library} is installed but not registered")
                self.assertTrue(finding["fix"].endswith(f"/{icd}"), finding)
                library.unlink()

    def test_a_driver_named_only_in_a_variable_gets_its_line_too(self):
        self.environment["OCL_ICD_FILENAMES"] = str(oclgrind_library())
        report = self.report("doctor")
        self.assertEqual([device["works"] for device in report["devices"]], [True, True])
        mended = self.after_pasting(self.about(report, "only OCL_ICD_FILENAMES names it"))
        self.assertEqual([device["registered"] for device in mended["devices"]], [True, True])
        self.assert_silent_about(mended, "names it")

    def test_only_the_doctor_looks_beyond_the_vendors_variable(self):
        icd = self.put("etc/OpenCL/vendors/oclgrind.icd", f"{oclgrind_library()}\n")
        self.assertEqual(len(self.report("list")["devices"]), 1)
        report = self.report("doctor")
        self.assertEqual([device["registered"] for device in report["devices"]], [True, False])
        finding = self.about(report, "hides this driver")
        self.assertEqual((finding["file"], finding["fix"]), (str(icd), "unset OCL_ICD_VENDORS"))

    def test_a_vendors_variable_that_leads_nowhere_is_named(self):
        self.environment["OCL_ICD_VENDORS"] = str(self.folder / "nowhere")
        finding = self.about(self.report("doctor", code=3), "which does not exist")
        self.assertEqual(finding["fix"], "unset OCL_ICD_VENDORS")

    def test_nothing_is_loaded_from_the_current_directory(self):
        self.environment["LD_LIBRARY_PATH"] = ".:lib::"
        for place in ("libnvidia-opencl.so.1", "lib/libamdocl64.so", "oclgrind/liboclgrind-rt-icd.so", "libold.so"):
            self.mock("abort-at-load", place)
        self.register("old.icd.disabled", "./libold.so\n")
        self.put("etc/OpenCL/vendors/old.icd", "libold.so\n")
        name = (SYSTEM_VENDORS / "pocl.icd").read_text().strip()
        self.register("pocl.icd", f"{name}\n")  # a bare name, whichever PoCL the other tests use
        report = self.report("doctor")
        self.assertEqual([device["driver"] for device in report["devices"]], [name])
        del self.environment["LD_LIBRARY_PATH"]
        self.write(f"{name}/stray.icd", f"{self.mock('abort-at-load')}\n")
        self.assertEqual(self.report("list")["devices"][0]["platform"], "Portable Computing Language")


class Loaders(Machine):
    def copy_loader(self, place, old=b"", new=b""):
        return self.write(place, installed("libOpenCL.so.1").read_bytes().replace(old, new))

    def test_of_several_loaders_the_one_in_use_is_named(self):
        first = self.copy_loader("cuda/libOpenCL.so.1")
        self.environment["LD_LIBRARY_PATH"] = str(first.parent)
        report = self.report("doctor")
        self.assertEqual(report["loader"], str(first))
        finding = self.about(report, "there are 2 OpenCL loaders")
        self.assertRegex(finding["message"], f"{first} .* is in use")
        self.assertEqual(self.after_pasting(finding)["loader"], str(installed("libOpenCL.so.1").resolve()))

    def test_a_device_that_another_loader_misses_is_named(self):
        self.register("oclgrind.icd", f"{oclgrind_library()}\n")
        deaf = self.copy_loader(self.root / "lib/libOpenCL.so.1", b"OCL_ICD_VENDORS", b"OCL_ICD_XXXXXXX")
        self.link("lib64/libOpenCL.so.1", installed("libOpenCL.so.1"))
        self.about(self.report("doctor"), f"programs that use the loader {deaf} do not see Oclgrind Simulator")

    def test_a_variable_that_the_loader_ignores_is_named(self):
        self.environment.update(OCL_ICD_ENABLE_TRACE="1", OCL_ICD_PLATFORM_SORT="none")
        finding = self.about(self.report("doctor"), "ignores it")
        self.assertIn("OCL_ICD_ENABLE_TRACE is set", finding["message"])
        self.assertEqual(self.after_pasting(finding)["findings"], [])

    def make_conda(self):
        del self.environment["OCL_ICD_VENDORS"]
        self.put("etc/OpenCL/vendors/pocl.icd", f"{installed(POCL)}\n")
        self.write("conda/conda-meta/history", "")
        return self.copy_loader("conda/lib/libOpenCL.so.1").parents[1]

    def test_an_active_conda_environment_that_hides_the_systems_drivers_is_named(self):
        prefix = self.make_conda()
        self.environment["CONDA_PREFIX"] = str(prefix)
        finding = self.about(self.report("doctor"), "the conda environment hides this driver")
        self.assertIn(f"tee {prefix}/etc/OpenCL/vendors/pocl.icd", finding["fix"])
        self.assert_silent_about(self.after_pasting(finding), "conda")

    def test_a_second_copy_of_a_driver_is_not_advised_for_conda(self):
        self.environment["CONDA_PREFIX"] = str(self.make_conda())
        self.write("conda/etc/OpenCL/vendors/pocl.icd", "libpocl.so.9\n")
        self.assert_silent_about(self.report("doctor"), "conda")

    def test_under_condas_loader_the_systems_drivers_are_unseen_by_other_programs(self):
        self.environment["LD_LIBRARY_PATH"] = str(self.make_conda() / "lib")
        report = self.report("doctor", code=3)
        self.assertEqual([(d["works"], d["registered"]) for d in report["devices"]], [(True, False)])
        mended = self.after_pasting(self.about(report, "the conda environment hides this driver"))
        self.assertEqual([device["registered"] for device in mended["devices"]], [True])


class EmptyPlatforms(Machine):
    def test_the_value_that_gives_rusticl_a_device_is_found_by_trying(self):
        self.use_drivers("rusticl")
        self.environment["RUSTICL_ENABLE"] = "1"
        self.link("sys/class/drm/renderD128/device/driver", self.put("sys/bus/pci/drivers/asahi/bind", "").parent)
        finding = self.about(self.report("doctor", code=3), "rusticl has no device, but with")
        self.assertEqual(finding["fix"], "export RUSTICL_ENABLE=llvmpipe")
        self.assertTrue(self.after_pasting(finding)["devices"][0]["works"])

    def test_the_variable_that_gives_clover_a_device_is_found_by_trying(self):
        self.use_drivers("mesa")
        finding = self.about(self.report("doctor", code=3), "Clover has no device, but with LP_CL=1 it gave llvmpipe")
        self.assertEqual(finding["fix"], "export LP_CL=1")

    def test_a_pocl_without_its_plugins_is_to_be_reinstalled(self):
        self.use_drivers()
        self.register("pocl.icd", f"{self.write('lib/libpocl.so', installed(POCL).read_bytes())}\n")
        self.assertIn("--reinstall pocl", self.about(self.report("doctor", code=3), "PoCL has no device")["fix"])

    def test_a_pocl_cache_that_cannot_be_made_is_named(self):
        blocker = self.write("file", "")
        self.environment["POCL_CACHE_DIR"] = str(blocker / "cache")
        finding = self.about(self.report("doctor", code=3), f"{blocker} is not a folder")
        self.assertEqual(self.after_pasting(finding)["findings"], [])

    def test_a_read_only_home_is_named_as_what_stops_pocl(self):
        del self.environment["POCL_CACHE_DIR"]
        os.chmod(self.environment["HOME"], 0o555)
        self.about(self.doctor_as_plain_user(), f"{self.environment['HOME']} is read-only")

    def test_a_variable_that_hides_devices_is_named_with_what_it_hides(self):
        self.environment["POCL_DEVICES"] = "nonesuch"
        finding = self.about(self.report("doctor", code=3), "POCL_DEVICES=nonesuch hides")
        self.assertEqual(self.after_pasting(finding)["findings"], [])

    def test_a_variable_that_only_chooses_a_device_is_not_blamed(self):
        self.environment.update(POCL_DEVICES="basic", CUDA_VISIBLE_DEVICES="")
        self.assertEqual(self.report("doctor")["findings"], [])


class DeviceNodes(Machine):
    def add_node(self, name, mode):
        """Its owner is the user under test, so the owner's bits decide."""
        node = self.put(f"dev/{name}", "")
        if os.geteuid() == 0:
            shutil.chown(node, NOBODY, "video")
        node.chmod(mode)
        return node

    def test_nodes_that_the_user_cannot_open_are_named_with_their_group(self):
        self.use_drivers()
        closed = [self.add_node("dri/renderD128", 0o060), self.add_node("kfd", 0o060)]
        self.add_node("dri/renderD129", 0o666)
        group = grp.getgrgid(closed[0].stat().st_gid).gr_name
        finding = self.about(self.doctor_as_plain_user(), "cannot open")
        self.assertIn(f"cannot open {closed[0]}, {closed[1]} (group {group}, ", finding["message"])
        self.assertIn(f'sudo usermod -aG {group} "$USER"', finding["fix"])

    def test_joining_a_group_is_not_advised_where_it_would_not_help(self):
        self.use_drivers()
        node = self.add_node("nvidia0", 0o000)
        self.assertRegex(self.about(self.doctor_as_plain_user(), "cannot open")["fix"], f"^sudo setfacl .* {node} ")


class OddIcdFiles(Case):
    def test_a_comment_above_the_library_is_not_taken_for_it(self):
        library = (self.vendors / "pocl.icd").read_text().strip()
        (self.vendors / "pocl.icd").write_text(f"# for the CPU\n{library}\n")
        self.assertIn(f"echo {library} |", self.finding(self.report("list"), "loader", "warning")["fix"])

    def test_a_folder_named_like_one_is_called_a_folder(self):
        (self.vendors / "odd.icd").mkdir()
        self.assertIn("is a folder", self.finding(self.report("list"), "loader", "warning")["message"])
