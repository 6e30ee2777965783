"""Settings and themes of the first release are in force, with every key, action and role."""

import re

from harness import cpu_drivers_only
from released import CONFIG, FORMATS, ContractCase

SETTINGS = f"{CONFIG}/settings.ini"
LARGE = (200, 70)
# The colours of a heat map's lowest and highest value.
EMBER, OCEAN, DIVERGING, GREY = (17, 229), (17, 230), (19, 88), (16, 231)
ARROWS = {"Up": "↑", "Down": "↓", "Left": "←", "Right": "→"}

# Each action, and the first of its keys where no settings change them.
USUAL_KEYS = dict(pair.split("=", 1) for pair in """
    up=↑ down=↓ page-up=PgUp page-down=PgDn first=Home last=End left=← right=→ open=Enter back=Esc search=/ next-pane=Tab
    previous-pane=Shift-Tab zoom=z devices=1 kernels=2 workbench=3 lessons=4 next-device=d theme=T help=? quit=q
    suspend=Ctrl-Z redraw=Ctrl-L compare-devices=c bench=B bench-all=a open-path=o parent-folder=Backspace run=r live=Space
    build=b edit=e save=s save-as=S check=c all-devices=a sweep=W pin=p undo=u redo=U set=: unset=Del add-step=A double=+
    halve=- next-buffer=] previous-buffer=[ cell-format=f go-to=g row-width=w before-after=p next-difference=n
    write-buffer=o view=v closer=+ farther=- whole=0 beside=y next-colour-map=m component=x range=R next-step=n
    next-group=. previous-group=, play=p owners=o calls=C own-calls=o export=X lesson=L hint=H next-lesson=N""".split())

COLOURFUL = """#warning look
#define FACTOR 2
// a remark
__kernel void paint(__global int *out, int k)
{
    out[get_global_id(0)] = FACTOR * 12345 * get_global_id(0);
    if (k < 0)
        printf("words");
}
"""


def assignments(name, section):
    text = (FORMATS / name).read_text().split(f"[{section}]\n")[1]
    return {key: value.strip('"') for key, value in re.findall(r"(?m)^(\S+) = (.*)", text)}


class Looks(ContractCase):
    def see_style(self, pattern):
        self.wait(lambda: re.search(pattern, self.screen("-e")), f"the style {pattern!r}")

    def see_map(self, *colours):
        for colour in colours:
            self.see_style(f"[34]8;5;{colour}m")

    def has_mouse(self):
        return self.tmux("display", "-p", "#{mouse_any_flag}").strip() == "1"


class Settings(Looks):
    HEAT_MAP = "echo.cl", "-g", 4, "-s", "k=7001", "-s", "out.view=heatmap"

    def test_every_key(self):
        self.copy(FORMATS / "settings-1.ini", SETTINGS)
        self.copy(FORMATS / "theme-1.ini", f"{CONFIG}/themes/amber.ini")
        self.start(*self.HEAT_MAP, size=LARGE)
        self.see("7004")
        self.see_style("38;5;214m")
        self.see_map(*OCEAN)
        self.assertTrue(self.screen().isascii())
        self.assertFalse(self.has_mouse())
        for key, value in ("F5", 8001), ("C-x", 9001):
            self.type("\\;")  # tmux takes a bare one for the end of its command
            self.type(f"k={value}")
            self.press("Enter", key)
            self.see(str(value + 3))

    def test_those_that_the_release_saved(self):
        self.copy(FORMATS / "settings-saved.ini", SETTINGS)
        self.start(*self.HEAT_MAP, size=LARGE)
        self.see_map(*OCEAN)
        self.start("echo.cl", "--theme", "dark", "-g", 1)
        background = self.wait(lambda: re.search(r"48;5;\d+m", self.screen("-e")), "a background")[0]
        self.start("echo.cl", "-g", 1)
        self.see_style(background)

    @cpu_drivers_only
    def test_other_spellings_a_device_and_a_themes_file(self):
        self.use_drivers("pocl", "rusticl")
        self.copy(FORMATS / "settings-spellings.ini", SETTINGS)
        self.copy(FORMATS / "theme-roles.ini", "roles.ini")
        self.start(*self.HEAT_MAP, size=LARGE)
        self.see("llvmpipe.*7004")
        self.see_style("38;5;101m")
        self.see_map(*GREY)
        self.assertFalse(self.screen().isascii())
        self.assertTrue(self.has_mouse())
        self.press("C-x", "C-u")
        self.type("other.ini")
        self.press("Enter")
        self.wait((self.folder / "other.ini").exists, "the saved file")

    def test_the_other_colour_maps(self):
        for name, colours in ("ember", EMBER), ("diverging", DIVERGING):
            self.write(SETTINGS, f"[settings]\ncolour-map = {name}\n")
            self.start(*self.HEAT_MAP, size=LARGE)
            self.see_map(*colours)

    def help_lines(self, keys):
        """The lines of the help of each pane, as pairs of keys and meaning. `keys` has the key of each action."""
        lines = set()
        self.start("vector-add", size=(120, 100))
        self.see("14 16 18")
        for actions in [], ["next-pane"], ["next-pane"], ["range"], ["calls"], ["devices"], ["kernels"]:
            self.press(*(keys[action] for action in actions), keys["help"])
            last = re.compile(rf"┃ {re.escape(keys['quit'])} .*\n")
            self.wait(lambda: last.search(self.screen()), "the help")
            lines |= set(re.findall(r"┃ (\S+(?: \S+){0,2})  +(\S.*?) *┃", self.screen()))
            self.press("Escape")
            self.wait(lambda: not last.search(self.screen()), "the end of the help")
        return lines

    def test_every_action_takes_the_keys_that_are_given_to_its_name(self):
        """The help says what each key does. Whatever its words are, they must move from the usual keys to the new ones."""
        usual = self.help_lines(USUAL_KEYS)
        given = assignments("settings-every-action.ini", "keys")
        self.assertCountEqual(given, USUAL_KEYS)
        self.copy(FORMATS / "settings-every-action.ini", SETTINGS)
        changed = self.help_lines({action: keys.split()[0] for action, keys in given.items()})
        for action, keys in given.items():
            shown = " ".join(ARROWS.get(key, key) for key in keys.split())
            meanings = {meaning for its_keys, meaning in changed if its_keys == shown}
            with self.subTest(action):
                self.assertTrue(meanings)
                self.assertLessEqual(meanings, {meaning for its_keys, meaning in usual if USUAL_KEYS[action] in its_keys.split()})


class Themes(Looks):
    def test_every_role_has_its_colour(self):
        colours = {role: f"38;5;{colour}m" for role, colour in assignments("theme-roles.ini", "colors").items()}
        self.write("paint.cl", COLOURFUL)
        self.start("paint.cl", "--theme", self.copy(FORMATS / "theme-roles.ini", "roles.ini"), "-g", 4,
                   "-s", "out.expect=i == 3 ? 1 : 24690 * i", size=LARGE)
        for role, text in {"keyword": "__kernel", "type": "int", "builtin": "get_global_id", "number": "12345",
                           "string": '"words"', "comment": "// a remark", "directive": "#define", "changed": " *24690",
                           "mismatch": "[ !]*74070"}.items():
            self.see_style(f"{colours.pop(role)}(\033\\[[0-9;]*m)*{text}")
        self.see_colour_of(colours, "text dim heading value border focus selection bar tab key error warning guess write kernel read")
        self.press("v", "v", "v")
        self.see_colour_of(colours, "plot")
        self.press(":")
        self.type("out.expect=24690*i")
        self.see_colour_of(colours, "field")
        self.press("Enter", "r")
        self.see_colour_of(colours, "good")
        self.press("H")
        self.see_colour_of(colours, "note")
        self.assertEqual(colours, {})

    def see_colour_of(self, colours, roles):
        for role in roles.split():
            self.see_style(colours.pop(role))

    def test_every_kind_of_colour_and_emphasis_and_the_title(self):
        self.copy(FORMATS / "theme-1.ini", f"{CONFIG}/themes/dark.ini")
        self.start("echo.cl", "--theme", "dark", size=LARGE)
        for code in "38;5;214", "40", "91", "38;5;208", "48;5;52", "1", "2", "4", "7":
            self.see_style(f"\033\\[(\\d;)*{code}(;\\d)*m")
        self.press("T")
        self.see("dark Amber")

    def test_monochrome_keeps_only_the_emphasis(self):
        self.start("echo.cl", "-g", 2, "-s", "k=7001", "--theme", self.copy(FORMATS / "theme-monochrome.ini", "plain.ini"))
        self.see("7002")
        self.see_style("\033\\[(\\d;)*4m")
        self.assertNotRegex(self.screen("-e"), "\033\\[[34][0-8]")

    def test_the_bundled_names_stay(self):
        for name in "default", "dark", "light", "high-contrast", "monochrome":
            self.shell(f"--theme {name}")
        self.shell("--theme=nonsense", code=2)
