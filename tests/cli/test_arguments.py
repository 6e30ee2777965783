"""Every kind of kernel argument reaches the kernel with the device's own layout."""

from harness import DATA, cpu_drivers_only
from kernels import KernelCase

TRANSFERS = ("write", "write-async", "map", "use-host-ptr", "copy-host-ptr")


class Arguments(KernelCase):
    SOURCE = "kernels/arguments.cl"

    def test_scalars_arrive_with_their_extreme_values(self):
        values = self.values("scalars", "out", "-s a=-128 -s b=255 -s c=-32768 -s d=65535 -s e=-2147483648 "
                             "-s f=4294967295 -s g=-9223372036854775807 -s h=18446744073709551615 -s x=2.25")
        self.assertEqual(values, [-128, 255, -32768, 65535, -2**31, 2**32 - 1, 1 - 2**63, 2**63 - 1, 9])

    def test_a_value_that_does_not_fit_its_type_is_refused(self):
        self.assert_says(self.finding(self.run_kernel("scalars", "-s b=256", code=2), "input"), "uchar", "255")

    def test_buffers_of_every_integer_type_are_exact(self):
        ends = dict(zip("abcdefgh", (-2**7, 2**8 - 1, -2**15, 2**16 - 1, -2**31, 2**32 - 1, -2**63, 2**64 - 1)))
        options = " ".join(f"-s {name}.values={end + (1 if end < 0 else -1)} --print {name}"
                           for name, end in ends.items())
        buffers = self.run_kernel("steps", options)["buffers"]
        self.assertEqual({name: buffer["values"][0] for name, buffer in buffers.items()}, ends)

    def test_halves_are_stored_without_the_fp16_extension(self):
        self.assertEqual(self.values("halves", "x", "-s x.values=0.5,-1.25,1000"), [1, -2.5, 2000])

    def test_vectors_of_every_width_pass_by_pointer_and_by_value(self):
        widths = {"a": 2, "b": 3, "c": 4, "d": 8, "e": 16}
        options = " ".join(f"-s {name}.fill=10*i --print {name} -s {value}={','.join(map(str, range(width)))}"
                           for (name, width), value in zip(widths.items(), "pqrst"))
        buffers = self.run_kernel("vectors", f"-g 2 {options}")["buffers"]
        for name, width in widths.items():
            self.assertEqual(buffers[name]["values"], [10 * i + lane for i in range(2) for lane in range(width)])

    def test_typedefs_and_enums_become_their_built_in_types(self):
        buffers = self.run_kernel("aliases", "-s index.values=65534 -s at=1.5,2 -s paint=6 -s sign=-1 "
                                  "--print index --print colours --print sums")["buffers"]
        self.assertEqual([buffers[name]["values"] for name in ("index", "colours", "sums")], [[65535], [6], [-3.5]])
        self.assertEqual((buffers["index"]["type"], buffers["sums"]["type"]), ("ushort", "float"))

    def test_nested_and_packed_structs_are_filled_by_field(self):
        buffers = self.run_kernel("boxes", "-g 2 -s p.fill=0 -s p.fill.corners[1].at=0,0.5 -s p.fill.sides=1,2,3 "
                                  "-s p.fill.id=10*i -s t.fill.value=100 --print out --print t")["buffers"]
        self.assertEqual(buffers["out"]["values"], [103.5, 113.5])
        self.assertEqual(buffers["t"]["values"], [48, 100, 48, 100])
        self.assertEqual((buffers["p"]["element_size"], buffers["t"]["element_size"]), (48, 5))
        self.assertIn({"name": "corners[1].at.y", "type": "float", "offset": 28}, buffers["p"]["fields"])

    def test_structs_pass_by_value_and_are_set_by_field(self):
        values = self.values("by_value", "out", "-s s.on=1 -s s.scale=2.5 -s s.shift=1,2,3,4 -s s.paint=5 "
                             "-s t=9,-70000 -s b.corners[1].at.x=8 -s b.id=11")
        self.assertEqual(values, [1, 2.5, 4, 5, 9, 8, 11])

    def test_a_kernel_or_argument_may_have_the_name_of_a_built_in_function(self):
        self.assertEqual(self.values("rotate", "length", "-s length.values=1,2 -s step=3"), [4, 5])

    def test_a_misspelt_field_is_refused_with_the_right_one(self):
        self.assert_says(self.finding(self.run_kernel("by_value", "-s s.scael=1", code=2), "input"), "scale")
        self.assert_says(self.finding(self.run_kernel("boxes", "-s p.fill.side=1", code=2), "input"), "sides")

    def test_unions_unnamed_members_and_tables_show_all_their_bytes(self):
        buffers = self.run_kernel("unions", "-s m.fill=0 --print e --print t --print m")["buffers"]
        self.assertEqual(buffers["e"]["values"], [0x3F800000])
        self.assertEqual(buffers["t"]["values"], [1, 2, 3, 4])
        self.assertEqual(buffers["m"]["values"], [0, 0, 0, 7, 0, 0])

    def test_a_pointer_to_rows_is_a_buffer_of_their_elements(self):
        self.assertEqual(self.values("rows", "row", "-g 2 -s row.count=8 -s row.fill=0"), [0, 0, 0, 1] * 2)

    def test_local_and_constant_memory_work_in_every_transfer_mode(self):
        for mode in TRANSFERS:
            with self.subTest(mode):
                values = self.values("spaces", "data", f"-g 4 -l 2 -s data.values=1,2,3,4 -s weights.values=1,10 "
                                     f"-s data.transfer={mode} -s weights.transfer={mode}")
                self.assertEqual(values, [20, 1, 40, 3])

    def test_a_void_pointer_takes_the_type_that_is_set(self):
        self.assertEqual(self.values("untyped", "data", "-s data.type=int -s data.values=1,-5"), [2, -4])

    def test_a_count_of_zero_passes_null(self):
        self.assertEqual(self.values("optional", "out", "-s extra.count=0"), [-1])


class Images(KernelCase):
    SOURCE = "kernels/images.cl"

    def test_2d_images_work_in_every_transfer_mode(self):
        for mode in TRANSFERS:
            with self.subTest(mode):
                values = self.values("flip", "out", f"-s in.shape=3,2 -s in.fill=i+lane/4.0 "
                                     f"-s in.transfer={mode} -s out.transfer={mode}")
                self.assertEqual(values, [i + lane / 4 for i in (2, 1, 0, 5, 4, 3) for lane in range(4)])

    def test_3d_images_work_in_every_transfer_mode(self):
        for mode in TRANSFERS:
            with self.subTest(mode):
                values = self.values("volume", "out", f"-s in.shape=3,2,2 -s in.fill=i -s in.transfer={mode}")
                self.assertEqual(values, list(range(12)))

    def test_integer_images_get_the_format_that_the_kernel_accesses(self):
        self.assertEqual(self.values("integers", "out", "-s in.shape=1,1 -s in.values=1,2,3,4"), [-1, -2, -3, -4])

    def test_a_sampler_takes_its_modes_from_words(self):
        for modes, x, expected in (("nearest", 1.25, 20), ("linear", 1, 15), ("clamp", 5, 0),
                                   ("normalized,repeat", 1.25, 10)):
            with self.subTest(modes):
                values = self.values("sample", "out", f"-s in.shape=2,1 -s in.fill=10+10*i -s out.fill=-1 -s sampler={modes} -s x={x}")
                self.assertEqual(values, [expected])


@cpu_drivers_only
class ArgumentsOnRusticl(Arguments):
    def setUp(self):
        super().setUp()
        self.use_drivers("rusticl")


@cpu_drivers_only
class ImagesOnRusticl(Images):
    def setUp(self):
        super().setUp()
        self.use_drivers("rusticl")


class OptionalKinds(KernelCase):
    def test_doubles_keep_all_their_digits(self):
        report = self.run_file(DATA / "mistakes" / "needs-double.cl", "-s x.values=0.1,1e300 --print x")
        self.assertEqual(report["buffers"]["x"]["values"], [0.05, 5e299])

    def test_other_kinds_of_image_are_named_as_unsupported(self):
        source = self.write("k.cl", "__kernel void k(__read_only image2d_array_t layers) {}")
        self.assert_says(self.finding(self.run_file(source, code=1), "launch"),
                         "'layers'", "image2d_array_t", "does not support")

    @cpu_drivers_only
    def test_pipes_and_device_queues_are_named_as_unsupported(self):
        for parameter, name in (("__read_only pipe int in", "pipe"), ("queue_t queue", "device queue")):
            for options in ("", "--options=-cl-std=CL2.0"):
                with self.subTest(name, options=options):
                    report = self.run_file(self.write("k.cl", f"__kernel void k({parameter}) {{}}"), options, code=1)
                    self.assert_says(report["findings"][0], name, "does not support")
