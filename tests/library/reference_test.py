"""Generates the API reference, and looks in it for every type and function of the public headers."""

import re
import unittest

from common import BUILD, ROOT
from support.programs import call


class Reference(unittest.TestCase):
    def test_it_covers_the_headers(self):
        call("cmake", "--build", BUILD, "--target", "api-reference")
        pages = BUILD / "api-reference/html"
        index = (pages / "namespacemdaccel.html").read_text()
        headers = "".join(path.read_text() for path in ROOT.glob("include/mdaccel/*.h"))
        names = re.findall(r"^(?:struct|class|enum class) (\w+) {", headers, re.M)
        names += re.findall(r"^\w[\w *]* (\w+)\(", headers, re.M)
        self.assertLessEqual({"Simulation", "ForceCalculator", "pair_formula"}, set(names))
        self.assertEqual([name for name in names if f">{name}</a>" not in index], [])
        self.assertIn("Advances by so many timesteps", (pages / "classmdaccel_1_1Simulation.html").read_text())


unittest.main()
