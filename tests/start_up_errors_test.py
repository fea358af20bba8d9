"""Failures that end the process: each must be a LAMMPS error that names its cause. The argument is the build folder."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1))
MELT = """
lattice fcc 0.8442
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
run 1
"""


class StartUpErrors(unittest.TestCase):
    def assert_error(self, pattern, flags, launcher=(), **environment):
        with tempfile.NamedTemporaryFile("w") as script:
            script.write(MELT)
            script.flush()
            command = [*launcher, BUILD / "bin/mdaccel-lmp", "-log", "none", "-in", script.name, *flags.split()]
            done = subprocess.run(
                command, env={**os.environ, **environment}, capture_output=True, text=True, timeout=200, check=False
            )
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, "ERROR.*mdaccel: " + pattern)

    def test_no_device(self):
        with tempfile.TemporaryDirectory() as empty:
            self.assert_error(
                "found no device.* cuda: .* opencl: .*install",
                "-sf gpu",
                CUDA_VISIBLE_DEVICES="",
                OCL_ICD_VENDORS=empty,
                OCL_ICD_FILENAMES="",
            )

    def test_absent_device(self):
        self.assert_error("there is no device with id 57.*mdaccel-devices", "-sf gpu -pk gpu 1 gpuID 57")

    def test_kernel_that_does_not_compile(self):
        self.assert_error(
            r"kernel \w+ does not compile.*Remove any extra compiler options",
            "-sf gpu -pk gpu 1 api opencl ocl_args :-Dcount=+",
        )

    def test_plugin_for_another_lammps(self):
        self.assert_error(
            "the plugin does not fit.*built for 19990101.*Rebuild mdaccel",
            "-sf gpu",
            LAMMPS_PLUGIN_PATH=str(BUILD / "tests/foreign"),
        )

    def test_failure_on_one_rank_stops_all(self):
        only_on_second = 'test "$OMPI_COMM_WORLD_RANK" = 0 || export MDACCEL_API=none; exec "$@"'
        launcher = ["mpirun", "--oversubscribe", "-np", "2", "sh", "-c", only_on_second, "sh"]
        self.assert_error("MDACCEL_API: unknown API 'none'", "-sf gpu", launcher)


unittest.main()
