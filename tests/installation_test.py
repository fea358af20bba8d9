"""Installs the build elsewhere, and uses that as another program and as LAMMPS would.

The argument is the build folder.
"""

import re
import sys
import tempfile
import unittest
from pathlib import Path

from support.programs import call

BUILD = Path(sys.argv.pop(1)).absolute()


class Installation(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.top = Path(folder.name)
        call("cmake", "--install", BUILD, "--prefix", cls.top / "first")
        cls.prefix = (cls.top / "first").rename(cls.top / "moved")

    def test_example_builds_and_conserves_energy(self):
        source = self.prefix / "share/doc/mdaccel/examples"
        call("cmake", "-S", source, "-B", self.top / "example", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        call("cmake", "--build", self.top / "example")
        rows = re.findall(r"^ *(\d+) +(\S+) (-\S+)$", call(self.top / "example/argon", "5", "100"), re.M)
        self.assertEqual([row[0] for row in rows], ["0", "50", "100"])
        self.assertLess(float(rows[-1][1]), 0.65 * float(rows[0][1]))
        self.assertAlmostEqual(float(rows[-1][2]), float(rows[0][2]), delta=2e-3)

        # This one has an integrator of its own, and takes only forces from the library.
        screen = call(self.top / "example/verlet")
        rows = [[float(word) for word in row] for row in re.findall(r"^ *\d+ +([\d.]+) +(-\S+)$", screen, re.M)]
        kinetic, total = zip(*rows)
        self.assertGreater(kinetic[0] - min(kinetic), 0.1)
        self.assertLess(max(total) - min(total), 3e-4)
        self.assertIn(int(re.findall(r"(\d+) neighbor builds", screen)[0]), range(3, 100))

    def test_nothing_leads_back_to_the_build(self):
        for library in self.prefix.rglob("*.so"):
            self.assertNotIn(f"{BUILD}/", call("ldd", library))

    def test_nothing_looks_for_libraries_in_the_working_directory(self):
        files = [*BUILD.glob("lib/*.so"), BUILD / "bin/mdaccel-devices", *self.prefix.rglob("*.so")]
        if (BUILD / "lammps-host/default_lammps.cmake").exists():
            files += [BUILD / "lammps-host/lmp", BUILD / "lammps-host/liblammps.so"]
        paths = re.findall(r"R(?:UN)?PATH\).*\[(.*)\]", call("readelf", "--dynamic", *files))
        self.assertGreater(len(paths), 0)
        self.assertEqual([path for path in paths if not all(re.match(r"/|\$ORIGIN", e) for e in path.split(":"))], [])

    @unittest.skipUnless((BUILD / "build.ninja").exists(), "the scripts build with Ninja")
    def test_the_demo_builds_all_that_is_installed(self):
        demo = (Path(__file__).parent.parent / "scripts/demo").read_text()
        target = re.findall(r"^build_mdaccel (\S+)", demo, re.M)[0]
        built = set(re.findall(r" -o (?:bin|lib)/(\S+)", call("ninja", "-C", BUILD, "-t", "commands", target)))
        installed = {path.name for path in [*self.prefix.rglob("*.so"), *self.prefix.glob("bin/*")]}
        self.assertIn("mdaccel-devices", installed)
        self.assertEqual(installed - built - {"mdaccel-lmp"}, set())

    @unittest.skipUnless((BUILD / "lammps-host/lmp").exists(), "the build has no host LAMMPS")
    def test_plugin_runs_the_melt(self):
        size = [word for axis in "xyz" for word in ("-var", axis, "0.3")]
        melt = BUILD / "lammps-source/bench/in.lj"
        screen = call(self.prefix / "bin/mdaccel-lmp", "-sf", "gpu", "-log", "none", "-in", melt, *size)
        self.assertIn("mdaccel: on device: pair lj/cut, fix nve", screen)


unittest.main()
