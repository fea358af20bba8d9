"""Runs the commands of docs/first-run.md, and compares what they print with what the page shows.

The argument is the build folder; the default is MDACCEL_BUILD, or else build/. The commands run in an empty folder that
links only to the build and the examples, so none of them can rebuild what other tests are using.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv.pop(1) if len(sys.argv) > 1 else os.environ.get("MDACCEL_BUILD", ROOT / "build")).resolve()
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", (ROOT / "docs/first-run.md").read_text(), re.S | re.M)
# Mixed precision drifts from plain LAMMPS by 2e-6 over the page's run, and another device rounds differently.
TOLERANCE = 5e-5


def report(screen):
    """Returns the report's lines, without what depends on the machine or on the kernel cache."""
    lines = re.findall(r"^mdaccel: (.*)$", screen, re.M)
    lines = [re.sub(r"^.*, (cuda|hip|opencl), ", "DEVICE, API, ", line) for line in lines]
    return [re.sub(r"\d+", "N", line) if line.startswith(("so far", "the host waited")) else line for line in lines]


def thermo(screen):
    """Returns the headings of the thermo output, and its rows of numbers."""
    table = re.search(r"^ *(Step .*)\n((?: *\d+ [-+.e\d ]+\n)+)", screen, re.M)
    if table is None:
        return [], []
    return table[1].split(), [[float(word) for word in row.split()] for row in table[2].splitlines()]


def device_checks(screen):
    """Returns the outcomes of `mdaccel-devices --check`, whichever devices they are for."""
    return set(re.findall(r"^check .*, (\w+ precision: .*)$", screen, re.M))


class FirstRun(unittest.TestCase):
    def run_commands(self, commands):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "build").symlink_to(BUILD)
            (Path(folder) / "examples").symlink_to(ROOT / "examples")
            done = subprocess.run(
                ["bash", "-e", "-o", "pipefail", "-c", commands],
                cwd=folder,
                # The page shows the usual default, which GPU_PREC may have changed in this build.
                env={**os.environ, "MDACCEL_PRECISION": "mixed"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=600,
                check=False,
            )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        # Whether this line comes depends on the machine and on the kernel cache.
        return re.sub(r"(?m)^mdaccel: compiling .*\n", "", done.stdout)

    def assert_same_thermo(self, screen, shown):
        (headings, rows), (shown_headings, shown_rows) = thermo(screen), thermo(shown)
        self.assertEqual(headings, shown_headings)
        self.assertEqual([len(row) for row in rows], [len(row) for row in shown_rows])
        for row, shown_row in zip(rows, shown_rows):
            for heading, value, shown_value in zip(headings, row, shown_row):
                self.assertAlmostEqual(value, shown_value, delta=TOLERANCE, msg=f"{heading} on step {row[0]:.0f}")

    def test_commands_print_what_the_page_shows(self):
        places = [place for place, (language, _) in enumerate(BLOCKS) if language == "sh"]
        self.assertTrue(places, "the page has no commands")
        for place in places:
            commands = BLOCKS[place][1]
            with self.subTest(commands.strip()):
                language, shown = BLOCKS[place + 1]
                self.assertEqual(language, "text", "a block of commands must be followed by its output")
                self.assertTrue(report(shown) or thermo(shown)[1] or device_checks(shown), "nothing to compare")
                screen = self.run_commands(commands)
                self.assertEqual(report(screen), report(shown))
                self.assert_same_thermo(screen, shown)
                self.assertLessEqual(device_checks(shown), device_checks(screen))

    def test_input_is_the_one_that_the_page_shows(self):
        shown = [text for language, text in BLOCKS if language == "lammps"]
        self.assertEqual(shown, [(ROOT / "examples/melt.lmp").read_text()])


unittest.main()
