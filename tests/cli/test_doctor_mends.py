"""The doctor's command for a broken driver mends it. Only copies under a made-up root are damaged."""

import os

from machine import Machine, installed

POCL, RUSTICL = "libpocl.so.2", "libRusticlOpenCL.so.1"


class Mends(Machine):
    def setUp(self):
        super().setUp()
        self.use_drivers()

    def only(self, name, code=3):
        [finding] = [each for each in self.report("doctor", code=code)["findings"] if each["id"] == name]
        return finding

    def package(self, name, *files):
        self.put(f"var/lib/dpkg/info/{name}.list", "".join(f"{file}\n" for file in files))

    def reinstall(self, finding, packages):
        """Pastes the fix into a shell whose apt-get only knows the given packages, each a (source, target) to link."""
        cases = "".join(f"{name}) ln -sf {source} {target};; " for name, (source, target) in packages.items())
        self.write("bin/apt-get", f'#!/bin/sh\nfor word; do case $word in {cases}esac; done\n').chmod(0o755)
        self.write("bin/sudo", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        self.write("fix.sh", finding["fix"])
        return self.after_pasting({"fix": ". ./fix.sh"})

    def test_a_damaged_pocl_is_mended_by_the_package_that_holds_its_library(self):
        self.use_drivers("rusticl")
        library = self.put(f"usr/lib/{POCL}", b"damaged")
        self.register("damaged.icd", f"{library}\n")
        self.package("pocl-opencl-icd:amd64", "/etc/OpenCL/vendors/pocl.icd")
        self.package("libpocl2t64:amd64", f"/usr/lib/{POCL}")
        report = self.reinstall(self.only("driver-cannot-load", 0), {"libpocl2t64": (installed(POCL), library)})
        self.assertNotIn("driver-cannot-load", [finding["id"] for finding in report["findings"]])

    def test_a_missing_dependency_is_mended_by_its_own_package(self):
        library = self.put("usr/lib/libneedy.so", installed(POCL).read_bytes().replace(b"libgcc_s.so.1\0", b"libgcc_q.so.1\0"))
        self.use_drivers("rusticl")
        self.register("needy.icd", f"{library}\n")
        self.environment["LD_LIBRARY_PATH"] = str(library.parent)
        self.assertNotRegex(self.only("driver-cannot-load", 0)["fix"], r"\brm ")
        self.package("libgcc-q1:amd64", "/usr/lib/libgcc_q.so.1")
        report = self.reinstall(self.only("driver-cannot-load", 0),
                                {"libgcc-q1": (installed("libgcc_s.so.1"), library.with_name("libgcc_q.so.1"))})
        self.assertNotIn("driver-cannot-load", [finding["id"] for finding in report["findings"]])

    def test_a_dependency_that_lies_off_the_linkers_path_is_put_on_it(self):
        library = self.put("usr/lib/libneedy.so", installed(POCL).read_bytes().replace(b"libgcc_s.so.1\0", b"libgcc_q.so.1\0"))
        self.use_drivers("rusticl")
        self.register("needy.icd", f"{library}\n")
        self.link("opt/vendor/lib/libgcc_q.so.1", installed("libgcc_s.so.1"))
        report = self.after_pasting(self.only("driver-cannot-load", 0))
        self.assertNotIn("driver-cannot-load", [finding["id"] for finding in report["findings"]])

    def test_a_misspelt_library_gets_the_corrected_line(self):
        self.use_drivers("rusticl")
        self.link(f"usr/lib/{RUSTICL}", installed(RUSTICL))
        for wrong in "libRusticOpenCL.so.1", "libRusticlOpenCL.so.0", f"/nowhere/{RUSTICL}":
            with self.subTest(wrong):
                self.register("rusticl.icd", f"{wrong}\n")
                findings = self.report("doctor", code=3)["findings"]
                [finding] = [each for each in findings if each["severity"] == "warning"]
                self.assertEqual([each for each in self.after_pasting(finding)["findings"] if each["severity"] != "note"], [])

    def test_an_amd_card_beside_mesa_is_not_told_to_install_mesa(self):
        self.use_drivers("rusticl")
        card = "sys/bus/pci/devices/0000:02:00.0"
        self.put(f"{card}/vendor", "0x1002\n")
        self.put(f"{card}/class", "0x030000\n")
        self.assertIn("modprobe amdgpu", self.only("driver-gpu-without-device", 0)["fix"])
        self.link(f"{card}/driver", self.put("sys/bus/pci/drivers/amdgpu/bind", "").parent)
        self.assertEqual(self.only("driver-gpu-without-device", 0)["fix"], "export RUSTICL_ENABLE=llvmpipe,radeonsi")
        self.link("sys/class/drm/renderD128/device", self.root / card)
        self.assertIn("install rocm-opencl-icd", self.only("driver-gpu-without-device", 0)["fix"])
