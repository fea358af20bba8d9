"""What needs a process of its own: failures that end it, partitions, and the list of styles.

The argument is the build folder.
"""

import os
import re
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


class Manual(unittest.TestCase):
    def test_table_of_styles_is_what_the_plugin_registers(self):
        kinds = ["pair", "bond", "angle", "dihedral", "improper", "kspace", "fix", "compute", "minimize"]
        script = "".join(f"info styles {kind}\n" for kind in kinds)
        command = [BUILD / "bin/mdaccel-lmp", "-log", "none"]
        screen = subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout
        registered = {
            (kind.lower(), name)
            for kind, names in re.findall(r"^(\w+) styles:\n(.*?)^Info-", screen, re.S | re.M)
            for name in re.findall(r"(\S+)/gpu\b", names)
        }
        page = (Path(__file__).parent.parent / "docs/styles.md").read_text()
        listed = {
            (kind, name)
            for kind, names in re.findall(r"^\| (\w+) \|[^|]*\| (`.*) \|$", page.split("\n## ")[0], re.M)
            for name in re.findall(r"`([^`]+)`", names)
        }
        self.assertGreater(len(registered), 100)
        self.assertEqual(listed, registered)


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
                HIP_VISIBLE_DEVICES="-1",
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

    def test_failure_on_one_rank_stops_all(self):
        only_on_second = 'test "$OMPI_COMM_WORLD_RANK" = 0 || export MDACCEL_API=none; exec "$@"'
        launcher = ["mpirun", "--oversubscribe", "-np", "2", "sh", "-c", only_on_second, "sh"]
        self.assert_error("MDACCEL_API: unknown API 'none'", "-sf gpu", launcher)


class Mapping(unittest.TestCase):
    def screen(self, ranks, devices, package):
        """Of a run on PoCL with this many devices."""
        listing = subprocess.run([BUILD / "bin/mdaccel-devices"], capture_output=True, text=True, check=True).stdout
        pocl = re.search(r"^opencl +(\d+) .*Portable Computing Language", listing, re.M)
        if not pocl:
            self.skipTest("only PoCL can show several devices")
        command = ["mpirun", "--oversubscribe", "-np", str(ranks), BUILD / "bin/mdaccel-lmp", "-log", "none"]
        script = f"package gpu {package} platform {pocl[1]}\nregion box block 0 4 0 4 0 4\ncreate_box 1 box\n"
        environment = {**os.environ, "POCL_DEVICES": " ".join(devices * ["pthread"]), "MDACCEL_API": "opencl"}
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(script + "mass 1 1\nrun 0\n")
            file.flush()
            command += ["-in", file.name]
            return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout

    def test_ranks_spread_from_the_first_id(self):
        self.assertIn("device 1 has ranks 0, device 2 has ranks 1\n", self.screen(2, 3, "0 gpuID 1"))

    def test_only_the_devices_that_get_a_rank_must_exist(self):
        self.assertIn("device 0 has ranks 0, device 1 has ranks 1\n", self.screen(2, 2, "8"))
        self.assertIn("8 devices were asked for, but only 1 can serve", self.screen(2, 1, "8"))


class Partitions(unittest.TestCase):
    def energies(self, flags):
        script = "variable density world 0.8 0.9" + MELT.replace("0.8442", "${density}").replace("run 1", "")
        script += 'velocity all create 2 5\nfix 1 all nve\nrun 20\nprint "$(pe)" file energy.${density}\n'
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "in").write_text(script)
            command = ["mpirun", "--oversubscribe", "-np", "2", BUILD / "bin/mdaccel-lmp", "-partition", "2x1"]
            subprocess.run([*command, "-in", "in", *flags], cwd=folder, capture_output=True, timeout=200, check=True)
            log = (Path(folder) / "log.lammps.1").read_text()
            self.assertEqual("on device: pair lj/cut, fix nve" in log, bool(flags))
            return [float(path.read_text()) for path in sorted(Path(folder).glob("energy.*"))]

    def test_each_partition_runs_its_own_system(self):
        expected, found = self.energies([]), self.energies(["-sf", "gpu"])
        self.assertEqual(len(found), 2)
        for a, b in zip(expected, found):
            self.assertAlmostEqual(a, b, places=4)


unittest.main()
