"""A LAMMPS that the plugin on its path was not built for. The argument is the build folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
OWN, OTHER = BUILD / "lib", BUILD / "tests/other-build"
HELP = subprocess.run([BUILD / "lammps-host/lmp", "-h"], capture_output=True, text=True, check=True).stdout
HAS_USUAL_SETTINGS = (BUILD / "lammps-host/liblammps.so").exists() and "STUBS" not in HELP and "= double" in HELP
MELT = """
lattice fcc 0.8442
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 2 5
pair_style lj/cut 2.5
pair_coeff * * 1 1
fix 1 all nve
run 10
print "energy $(pe)"
"""


def simulate(folders, script=MELT, flags="", **environment):
    command = [BUILD / "lammps-host/lmp", "-log", "none", *flags.split()]
    environment = {**os.environ, "LAMMPS_PLUGIN_PATH": ":".join(map(str, folders)), **environment}
    return subprocess.run(command, input=script, env=environment, capture_output=True, text=True, check=False)


class OtherLammps(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.energies = re.findall("^energy .*", simulate([]).stdout, re.M)

    def assert_untouched(self, done, runs=1):
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertEqual(len(self.energies), 1)
        self.assertEqual(re.findall("^energy .*", done.stdout, re.M), runs * self.energies)
        self.assertNotRegex(done.stdout + done.stderr, "mdaccel:|WARNING|failed|placeholder|style plugin")

    def assert_refused(self, done, cause="built for 19990101"):
        self.assertEqual(done.returncode, 1)
        advice = "Rebuild mdaccel with: cmake .* -DLAMMPS_SIZES="
        self.assertRegex(done.stdout, f"ERROR.*mdaccel: the plugin does not fit.*{cause}.*{advice}")

    def test_runs_on_the_cpu(self):
        self.assert_untouched(simulate([OTHER], MELT + "clear" + MELT + "plugin list\n"), runs=2)

    def test_each_way_to_ask_for_the_gpu_is_refused(self):
        for script, flags in [
            (MELT, "-sf gpu"),
            (MELT, "-pk gpu 1"),
            ("package gpu 1" + MELT, ""),
            ("suffix gpu" + MELT, ""),
            ("suffix hybrid opt gpu" + MELT, ""),
            (MELT + "clear\nsuffix gpu" + MELT, ""),
            (MELT.replace("lj/cut", "lj/cut/gpu"), ""),
            (MELT.replace("lj/cut", "hybrid lj/cut/gpu"), ""),
            (MELT.replace("nve", "nve/gpu"), ""),
        ]:
            with self.subTest(script=script, flags=flags):
                self.assert_refused(simulate([OTHER], script, flags))

    def test_modules_that_do_not_open_count_only_for_the_gpu(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(OWN / "mdaccelplugin.so", folder)
            self.assert_untouched(simulate([folder]))
            self.assert_refused(simulate([folder], flags="-sf gpu"), "libmdaccel-lammps-LAYOUT.so")

    def assert_build_is_refused(self, name, cause):
        with tempfile.TemporaryDirectory() as folder:
            for file in [*OWN.glob("*.so"), *(BUILD / "tests" / name).glob("*.so")]:
                shutil.copy(file, folder)
            self.assert_untouched(simulate([folder]))
            self.assert_refused(simulate([folder], flags="-sf gpu"), cause)

    def test_headers_in_which_pair_has_one_more_member(self):
        for name in "early-member", "late-member", "new-function":
            with self.subTest(name):
                self.assert_build_is_refused(name, "its class Pair differs")

    def test_another_update(self):
        self.assert_build_is_refused("other-update", "its update is .*, but mdaccel was built for 'Update 99'")

    @unittest.skipUnless(HAS_USUAL_SETTINGS, "the stand-in needs a shared LAMMPS with MPI and FFTs in double precision")
    def test_another_mpi_or_fft(self):
        preload = str(BUILD / "tests/stand-in-settings/libother-settings.so")
        done = simulate([OWN], flags="-sf gpu", LD_PRELOAD=preload, STAND_IN_MPI="Unknown MPI 1.0")
        self.assert_refused(done, "its MPI library, Unknown MPI 1.0, is of another kind")
        done = simulate([OWN], flags="-sf gpu", LD_PRELOAD=preload)
        self.assert_refused(done, "its FFT_SINGLE is 1, but mdaccel was built for 0")
        self.assertIn("-DLAMMPS_FFT_SINGLE=on", done.stdout)

    @unittest.skipUnless((BUILD / "lammps-host/liblammps.so").exists(), "a static LAMMPS ignores the stand-in")
    def test_own_gpu_package_is_left_alone(self):
        preload = str(BUILD / "tests/stand-in-gpu-package/libgpu-package.so")
        done = simulate([OWN], MELT + "info styles pair fix\n", LD_PRELOAD=preload)
        self.assert_untouched(done)
        self.assertRegex(done.stdout, "Pair styles:")
        self.assertNotRegex(done.stdout, r"\w/gpu\b")

    def test_the_build_that_fits_serves_wherever_it_is_on_the_path(self):
        # This style has no device version, so nothing would replace a placeholder for it.
        script = MELT.replace("run 10", "compute 1 all msd\nrun 0")
        for folders in [OWN, OTHER], [OTHER, OWN], [OTHER, OWN, OTHER]:
            done = simulate(folders, script, "-sf gpu")
            self.assertEqual(done.returncode, 0, done.stdout)
            self.assertIn("mdaccel: on device: pair lj/cut, fix nve", done.stdout)

    def test_loader_brings_no_mpi(self):
        needed = subprocess.run(["ldd", OWN / "mdaccelplugin.so"], capture_output=True, text=True, check=True).stdout
        self.assertIn("libc.so", needed)
        self.assertNotRegex(needed, "libmpi|libmdaccel")


unittest.main()
