"""Compares what `clinfo --raw` prints for one device with the properties of `list --all --json`."""

import re
from collections import Counter

# The loader's own properties belong to no device.
LINE = re.compile(r"^(?:\[[^]]*\])? +(CL_(?!ICDL)\w+) *(.*)$", re.MULTILINE)


def words_of(value):
    if isinstance(value, bool):
        return ["CL_TRUE" if value else "CL_FALSE"]
    if isinstance(value, list):
        return [word for item in value for word in words_of(item)]
    if isinstance(value, dict):
        return f"{value['name']}:{value['version']:#x}".split() if "name" in value else ["error"]
    return str(value).split()


def is_same(name, printed, value):
    if name == "CL_DEVICE_DOUBLE_FP_CONFIG":  # clinfo decodes this bit for float alone
        value = [bit for bit in value if bit != "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"]
    if re.match(r"<.*error -?\d+>", printed):
        return isinstance(value, dict) and "error" in value
    if type(value) is int:
        return int(printed, 0) == value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        # Of a bit field, clinfo prints the bits that are newer than itself as one number.
        words = printed.replace("|", " ").split()
        unnamed = bin(int(words.pop(), 16)).count("1") if re.search(r"\| 0x\w+$", printed) else 0
        return not Counter(words) - Counter(value) and len(value) == len(words) + unnamed
    return printed.split() == words_of(value)


def differences(raw, properties):
    """Returns how many properties clinfo printed, and a line for each that is missing or differs."""
    printed = dict(LINE.findall(raw))
    return len(printed), [f"{name}: clinfo has {text!r}, clexplore {properties.get(name, 'nothing')!r}"
                          for name, text in printed.items()
                          if name not in properties or not is_same(name, text.strip(), properties[name])]
