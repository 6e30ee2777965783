#!/usr/bin/env python3
"""Runs the unit test programs that it is given, and then the tests in contract/, cli/ and ui/.

    tests/run.py [-k PATTERN]... [--only contract|cli|ui] [-j JOBS] [UNIT_PROGRAM]...

CLEXPLORE_BUILD names the build folder, and CLEXPLORE_TEST_POCL the prefix of another PoCL.
"""

import argparse
import re
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
FOLDERS = ("contract", "cli", "ui")
sys.path.insert(0, str(HERE / "support"))


def cases(suite):
    for item in suite:
        if isinstance(item, unittest.TestSuite):
            yield from cases(item)
        else:
            yield item


def run_case(case):
    result = unittest.TestResult()
    case.run(result)
    problems = result.errors + result.failures
    lines = [f"FAIL {test}\n{text}" for test, text in problems]
    lines += [f"skip {test}: {reason}" for test, reason in result.skipped]
    print("\n".join(lines) or f"ok   {case.id()}", flush=True)
    return int(not problems and not result.skipped), int(bool(problems)), int(bool(result.skipped) and not problems)


def run_program(program):
    done = subprocess.run([Path(program).resolve()], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", check=False)
    passed = re.findall(r"^\[       OK \] (.*)", done.stdout, re.MULTILINE)
    failed = done.returncode != 0 or not passed
    print(f"FAIL {program}\n{done.stdout}" if failed else "\n".join(f"ok   {name}" for name in passed), flush=True)
    return len(passed), int(failed), 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-k", action="append", default=[], help="only the tests whose name has this")
    parser.add_argument("--only", choices=FOLDERS, help="only the tests of this folder")
    parser.add_argument("-j", type=int, default=min(cpu_count() or 1, 4), help="how many tests run at a time")
    parser.add_argument("programs", nargs="*")
    arguments = parser.parse_args()
    chosen = [case for folder in FOLDERS if arguments.only in (None, folder)
              for case in cases(unittest.TestLoader().discover(str(HERE / folder)))
              if not arguments.k or any(pattern in case.id() for pattern in arguments.k)]
    with ThreadPoolExecutor(arguments.j) as pool:
        counts = [*pool.map(run_program, arguments.programs), *pool.map(run_case, chosen)]
    passed, failed, skipped = (sum(count[i] for count in counts) for i in range(3))
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
