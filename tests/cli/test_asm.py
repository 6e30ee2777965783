"""`asm` on each real driver."""

from harness import OTHER_ICD, Case, cpu_drivers_only
from machine import oclgrind_library

KERNEL = """#include "scale.h"
kernel void scaled(global float *a)
{
    size_t i = get_global_id(0);
    a[i] = scale(a[i]);
    while (a[0] == a[0] + ENDLESS) a[1]++;
}
"""
HEADER = "// A header moves the lines that the compiler sees.\nfloat scale(float x)\n{\n    return x * 37.5f;\n}\n"
HUNGRY = """kernel void hungry(global float *a)
{
    float v[400];
    #pragma unroll
    for (int k = 0; k < 400; k++) v[k] = a[k * 7];
    for (int round = 0; round < (int)a[0]; round++) {
        #pragma unroll
        for (int k = 0; k < 400; k++) v[k] = v[k] * v[(k + 131) % 400] + 1;
    }
    #pragma unroll
    for (int k = 0; k < 400; k++) a[k * 7] = v[k];
}
"""


class Asm(Case):
    def asm(self, *options, code=0):
        self.write("scale.h", HEADER)
        return self.report("asm", self.write("k.cl", KERNEL).name, "-D", "ENDLESS=0", *options, code=code)

    def code_of(self, listing, file, line):
        lines = listing["text"].splitlines()
        return "\n".join(text for place in listing["places"] if (place["file"], place["line"]) == (file, line)
                         for text in lines[place["first"] - 1:place["last"]])

    def test_each_listing_has_the_lines_of_the_users_files_and_nothing_is_run(self):
        report = self.asm("-g", 64, "-l", 16)
        self.assertEqual([listing["kind"] for listing in report["listings"]], ["ptx"] if OTHER_ICD else ["llvm", "native"])
        for listing in report["listings"]:
            self.assertRegex(self.code_of(listing, "scale.h", 4), r"(?s)scale\.h:4  return x \* 37\.5f;.*mul")
            self.assertRegex(self.code_of(listing, "k.cl", 5), r"\b(store|st\.global|v?mov|st[rp])")
        if not OTHER_ICD:
            self.assertEqual(report["listings"][1]["title"], "native code of scaled, for groups of 16")

    def test_registers_and_spills_are_given_where_the_driver_tells_them_and_by_a_second_build_too(self):
        for report in self.asm(), self.asm():
            if OTHER_ICD:
                self.assertIn(report["registers"], range(4, 40))
                self.assertEqual((report["spill_bytes"], report["kernels"][0]["name"]), (0, "scaled"))
            else:
                self.assertEqual((report["registers"], report["spill_bytes"], report["kernels"]), (None, None, []))
        if OTHER_ICD:
            self.assertGreater(self.report("asm", self.write("hungry.cl", HUNGRY))["spill_bytes"], 0)

    @cpu_drivers_only
    def test_rusticl_gives_spirv_and_oclgrind_llvm(self):
        self.use_drivers("rusticl")
        self.register("oclgrind.icd", f"{oclgrind_library()}\n")
        (listing,) = self.asm("-d", "rusticl")["listings"]
        self.assertEqual(listing["kind"], "spirv")
        self.assertRegex(listing["text"], r'OpEntryPoint Kernel \S+ "scaled"')
        (listing,) = self.asm("-d", "oclgrind")["listings"]
        self.assertEqual(listing["kind"], "llvm")
        self.assertIn("fmul", self.code_of(listing, "scale.h", 4))

    @cpu_drivers_only
    def test_a_missing_tool_is_named_with_its_package(self):
        self.use_drivers("rusticl")
        self.register("oclgrind.icd", f"{oclgrind_library()}\n")
        self.environment["PATH"] = str(self.folder)
        for device, tool, package in ("rusticl", "spirv-dis", "spirv-tools"), ("oclgrind", "llvm-extract", "llvm"):
            finding = self.finding(self.asm("-d", device, code=1), "driver")
            self.assertEqual(finding["id"], "driver-tool-missing")
            self.assertIn(tool, finding["message"])
            self.assertIn(f" {package}", finding["fix"])

    def test_a_build_error_is_reported_at_its_line(self):
        report = self.report("asm", self.write("bad.cl", "kernel void k(global int *a)\n{ a[0] = nothing; }\n"), code=1)
        self.assertEqual((self.finding(report, "build")["line"], report["listings"]), (2, []))

    def test_a_spirv_file_is_named_as_such(self):
        self.write("k.spv", bytes.fromhex("03022307 00000100 00001100 47000000 00000000"))
        for command in "run", "asm":
            self.assertIn("it is a SPIR-V module", self.clexplore(command, "k.spv", code=2).stderr)
