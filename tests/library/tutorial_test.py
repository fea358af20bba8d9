"""Runs the code of docs/library/tutorial.md, and compares what it prints with the page."""

import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

from common import BUILD, ROOT
from support.programs import call

PAGE = (ROOT / "docs/library/tutorial.md").read_text()
NUMBER = r"-?\d+\.?\d*"


def blocks(language):
    """Returns the code in one language, and the text that the page shows after each block of it."""
    found = re.findall(rf"```{language}\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.S)
    assert len(found) == PAGE.count(f"```{language}\n") > 0
    return ["".join(part) for part in zip(*found)]


class Tutorial(unittest.TestCase):
    def assert_prints(self, screen, shown):
        """Each number may be off by one in the last digit that the page shows."""
        self.assertEqual(re.sub(NUMBER, "#", screen), re.sub(NUMBER, "#", shown), screen)
        for found, expected in zip(re.findall(NUMBER, screen), re.findall(NUMBER, shown)):
            last_digit = 10.0 ** -len(expected.partition(".")[2])
            self.assertAlmostEqual(float(found), float(expected), delta=1.01 * last_digit, msg=screen)

    def test_python(self):
        code, shown = blocks("python")
        self.assert_prints(
            call(sys.executable, "-c", code, env={**os.environ, "PYTHONPATH": str(BUILD / "python")}), shown
        )

    def test_cpp(self):
        code, shown = blocks("cpp")
        compiler = re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M)[0]
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder) / "tutorial"
            flags = "-std=c++17", f"-I{ROOT}/include", f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lmdaccel"
            call(compiler, "-x", "c++", "-", "-o", program, *flags, input=code)
            self.assert_prints(call(program), shown)


unittest.main()
