"""Runs beside another maker's plugin, which uses the GPU through CUDA's runtime. The argument is the build folder.

Without a GPU the guest computes on the host, and a stand-in driver keeps track of the CUDA contexts.
"""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
SCRIPT = (Path(__file__).parent / "guest.lmp").read_text()
STAND_IN = BUILD / "tests/stand-in-driver"
ON_DEVICE = ["-sf", "gpu", "-pk", "gpu", "1", "precision", "double"]
# So many cells have enough atoms for the device to take the solvent.
LARGE = 11


def thermo(screen):
    return [float(word) for row in re.findall(r"^ +\d+(?: +-?\d\S*){4} *$", screen, re.M) for word in row.split()]


class BesideGuest(unittest.TestCase):
    def lammps(self, flags, script=SCRIPT, environment=None, **variables):
        command = [BUILD / "bin/mdaccel-lmp", "-log", "none", *flags]
        for name, value in {"plugin": BUILD / "tests/guest/guestplugin.so", **variables}.items():
            command += ["-var", name, str(value)]
        environment = {**os.environ, **(environment or {})}
        done = subprocess.run(command, input=script, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn("no longer current", done.stdout)
        return done.stdout

    def test_run_that_is_mostly_the_guests_stays_on_the_host(self):
        for role, cells in ("alone", 5), ("overlay", LARGE), ("drop", 5):
            expected = thermo(self.lammps([], role=role, cells=cells))
            self.assertEqual(len(expected), 20)
            for context in "shared", "own":
                with self.subTest(role=role, context=context):
                    screen = self.lammps(ON_DEVICE, role=role, cells=cells, context=context)
                    self.assertEqual(thermo(screen), expected)
                    self.assertIn("mdaccel: on device: none", screen)
                    self.assertIn("because pair guest is another maker's potential", screen)

    def test_large_solvent_goes_to_the_device(self):
        expected = thermo(self.lammps([], role="drop", cells=LARGE))
        for context in "shared", "own":
            with self.subTest(context=context):
                screen = self.lammps(ON_DEVICE, role="drop", cells=LARGE, context=context)
                self.assertIn("mdaccel: on device: pair lj/cut, fix nve", screen)
                self.assertEqual(len(thermo(screen)), len(expected))
                for found, wanted in zip(thermo(screen), expected):
                    self.assertAlmostEqual(found, wanted, delta=1e-9 * abs(wanted))

    def test_guest_keeps_its_context_while_a_card_is_opened_and_closed(self):
        if not STAND_IN.is_dir():
            self.skipTest("a bundle has no stand-in driver")
        libraries = os.pathsep.join(filter(None, [str(STAND_IN), os.environ.get("LD_LIBRARY_PATH")]))
        # NVIDIA's OpenCL driver must not meet the stand-in.
        environment = {"STAND_IN_CARDS": "90 90", "LD_LIBRARY_PATH": libraries, "OCL_ICD_VENDORS": "pocl.icd"}
        script = "plugin load ${plugin}\npair_style guest 2.0 own\npackage gpu 1 api cuda gpuID 1\n" + SCRIPT
        screen = self.lammps([*ON_DEVICE, "api", "cuda"], script, environment, context="own")
        self.assertIn("with its own context", screen)
        self.assertIn("mdaccel: Stand-in 1, cuda", screen)


unittest.main()
