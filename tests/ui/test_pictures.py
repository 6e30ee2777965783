import random
import re

from screen import ScreenCase

KERNELS = """
__kernel void twice(__global const float *in, __global float *out)
{
    size_t i = get_global_id(0);
    out[i] = 2 * in[i];
}

__kernel void invert(__global const uchar4 *in, __global uchar4 *out)
{
    out[get_global_id(0)] = (uchar4)255 - in[get_global_id(0)];
}

__kernel void shine(__write_only image2d_t out)
{
    int i = get_global_id(0);
    write_imagef(out, (int2)(i % 8, i / 8), (float4)(i % 8 < 4, 0, i % 8 >= 4, 1));
}

typedef struct { double mass; ulong id; short2 rest; } body;
__kernel void weigh(__global body *out)
{
    out[get_global_id(0)].mass = get_global_id(0) % 2 ? 1.7e308 : -1.7e308;
    out[get_global_id(0)].id = ~get_global_id(0);
}
"""


class Pictures(ScreenCase):
    def open(self, shape, view, *settings, kernel="twice", items=None, **options):
        """Leaves the buffer pane with the focus, filling the screen."""
        self.write("k.cl", KERNELS)
        settings = [f"out.shape={shape}", f"out.view={view}", *settings]
        if kernel in ("twice", "invert"):
            settings += [f"in.shape={shape}", "out.fill=-7"]
        self.start("k.cl", "-k", kernel, "-g", items or shape.replace(",", "*"), "--repeat", 1,
                   *(part for setting in settings for part in ("-s", setting)), **options)
        self.see(r"\d changed")
        self.press("Tab", "z")
        self.see(rf"\[{view}\].* out\[0\]")

    def find(self, pattern, lines=slice(2, -3)):
        """Looks inside the frame."""
        return super().find(pattern, lines)

    def see_colours(self, *patterns):
        self.wait(lambda: all(re.search(p, self.screen("-e")) for p in patterns), f"the colours {patterns}")

    def go_to(self, place):
        self.press("g")
        self.type(place)
        self.press("Enter")


class Views(Pictures):
    def test_v_goes_through_the_views_and_all_share_the_cursor(self):
        self.open("8,8", "table", "in.fill=i")
        self.go_to("2, 3")
        for view in ("heatmap", "image", "plot", "histogram", "table"):
            self.press("v")
            self.see(rf"\[{view}\].* out\[19\] \(row 2, col 3\) = 38")
        self.click(*self.find("plot", lines=slice(None)))
        self.see(r"\[plot\]")
        self.quit()

    def test_one_nan_in_a_million_shows_and_a_click_and_zooming_lead_to_it(self):
        self.open("1000,1000", "heatmap", "in.fill=i == 333222 ? nan : i == 777888 ? inf : col")
        self.see("1998 .* N NaN ∞ infinite")
        self.click_on(r"(N)(?![a ]?N)(?<!NaN)")
        self.see(r"out\[333222\] \(row 333, col 222\) = nan")
        self.press(*"+" * 9)
        self.see("442 nan 446")
        self.press("Right")
        self.see(r"col 223\) = 446")
        self.press("0")
        self.see(r"\d+×\d+ per dot")

    def test_an_outlier_stays_visible_in_ascii(self):
        self.environment["LC_ALL"] = "C"
        self.open("1000,1000", "heatmap", "in.fill=i == 444555 ? 9 : 1", term="vt100")
        self.find(r" (@) ")
        for view in ("image", "plot", "histogram"):
            self.press("v")
            self.see(rf"\[{view}\]")
            self.assertRegex(self.screen().replace("? help", ""), r"\A[ ->@-~\n]*\Z")

    def test_unchanged_cells_look_different_without_colours(self):
        self.environment["NO_COLOR"] = "1"
        self.open("32,32", "heatmap", "in.fill=5", items=512)
        self.see(r"8 █{32} .* 24 \.{32} .*\. unchanged")
        self.assertNotRegex(self.screen("-e"), "\033\\[[34][0-8]")

    def test_the_colour_map_is_switched_live(self):
        self.open("32,32", "heatmap", "in.fill=col - 8")
        self.see_colours("48;5;229m")
        self.press("m", "m")
        self.see("46 .* -46 .*Colour map: diverging")
        self.see_colours("48;5;88m", "48;5;255m")

    def test_a_buffer_without_rows_wraps(self):
        self.open("100", "heatmap", "in.fill=i")
        self.see(r"\+0 .* 0 2 4 6 8 .* 192 194 196 198")

    def test_slices_lie_side_by_side_and_page_down_goes_to_the_next(self):
        self.open("8,8,4", "heatmap", "in.fill=slice")
        self.see(r"slice \+0 \+1")
        self.press("PageDown", "PageDown", *["Right"] * 8)
        self.see(r"slice 3, row 0, col 0\) = 6")

    def test_a_plot_keeps_a_spike_and_zooms_to_its_value(self):
        self.open("100000", "plot", "in.fill=i == 54321 ? 500 : i % 3")
        self.click_on(r"1000┤│ +(█)")
        self.see(r"out\[54321\] = 1000")
        self.press(*"+" * 20)
        self.see(r"●.* 1000.* 2 4 .* 54319 .* 54322")

    def test_a_histogram_counts_and_its_bars_lead_to_their_elements(self):
        self.open("1000", "histogram", "in.fill=i == 600 ? 50 : i == 700 ? nan : i % 4 ? 0 : 10")
        self.see(r"248 from 1\d")
        self.press("Left")
        self.see(r"750 from 0 .*out\[1\] = 0")
        self.press("Right", "Right")
        self.see(r" 1 from .*out\[600\] = 100")
        self.press("Right")
        self.see(r"1 not finite; out\[700\] = nan")


class Images(Pictures):
    def open_colours(self, **options):
        self.open("8,8", "image", "in.fill=col < 4 ? 0 : 255, 255, col < 4 ? 255 : 0, 0", kernel="invert", **options)

    def test_an_image_shows_its_colours_and_x_one_channel(self):
        self.open_colours()
        self.see_colours("48;5;196m", "48;5;21m")
        self.press("x")
        self.see(r"uchar4\[8×8\]\.x .* 255 255 255 255 0 0 0 0")
        self.press(*"xxxx")
        self.see("RGB 0–255")

    def test_an_image_object_shows_its_colours(self):
        self.open("8,8", "image", kernel="shine")
        self.see_colours("48;5;196m", "48;5;21m")

    def test_eight_colours_are_enough(self):
        self.open_colours(term="linux")
        self.see_colours("\033\\[[34]1m", "\033\\[[34]4m")
        self.assertNotIn(";5;", self.screen("-e"))


class Beside(Pictures):
    def test_yours_shows_beside_expected_and_n_finds_each_difference(self):
        self.open("3000000", "table", "in.fill=1", "out.expect=i == 70 || i == 2999000 ? 5 : 2")
        self.press("y", "n")
        self.see(r"yours expected .* !2 .* !5 .*out\[70\] = 2, expected 5")
        self.press("v", "n")
        self.see(r"\[heatmap\].* yours .*! wrong.* expected .*out\[2999000\] = 2, expected 5")
        self.press("n")
        self.see(r"out\[70\]")

    def test_the_input_shows_beside_the_output_and_takes_clicks(self):
        self.open("4,4", "heatmap", "in.fill=i + 100")
        self.press("y")
        self.see("in 100 .* out 200 .* 104 105 106 107 .* 208 210 212 214")
        self.click_on("(106)")
        self.see(r"out\[6\] .* = 212")
        self.press("y")
        self.see_no("105")


class Changes(Pictures):
    def test_a_new_result_keeps_the_view_and_the_zoom(self):
        self.open("300,300", "heatmap", "in.fill=col")
        self.go_to("100, 200")
        self.press(*"+" * 7, "Space")
        self.see("398 400 402.*")
        self.assign("in.fill=col + 1")
        self.see(r"live .* 400 402 404 .* = 402")
        self.assign("in.fill=nan")
        self.see("nan nan nan")
        self.press("Space")
        self.quit("d")

    def test_extreme_values_random_keys_and_sizes_never_end_it(self):
        self.open("7,5,3", "heatmap", "out.expect.id=i", kernel="weigh")
        chance = random.Random(5)
        keys = [*"vvv+++-0ymxnpfhjklG", "PageUp", "PageDown", "Home"]
        for _ in range(25):
            # Odd heights and odd rows keep the clicks off the footer, where one would quit.
            self.resize(chance.randint(1, 130), chance.randrange(1, 40, 2))
            self.tmux("send-keys", "--", *chance.choices(keys, k=30))
            self.click(chance.randint(0, 100), chance.randrange(3, 22, 2))
        self.resize(80, 24)
        self.press("?")
        self.see("Help: Buffers")
