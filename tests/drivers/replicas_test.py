"""Runs the commands of LAMMPS's REPLICA package on several partitions, with and without -sf gpu.

The argument is the build folder.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
CRYSTAL = """
atom_modify map array sort 0 0
lattice fcc 0.95
region box block 0 4 0 4 0 4
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
pair_modify shift yes
neigh_modify delay 0 every 1
variable part world 0 1 2
thermo_style custom step temp pe press vol
thermo_modify format float %.12g
thermo 50
"""
BATH = "variable t world 1.0 1.04 1.08\nvelocity all create $t 5${part} loop geom\n"
# Atom 2 is the nearest neighbor of the vacancy at the origin.
VACANCY = "group gone id 1\ndelete_atoms group gone compress no\n"
QUENCHES = "velocity all create 1.2 5${part} loop geom\ncompute event all event/displace 0.12\n"


def numbers(text):
    return [[float(word) for word in row.split()] for row in re.findall(r"^ *\d+ [-+.e\d ]+$", text, re.M)]


class Replicas(unittest.TestCase):
    ranks_of_each = 1

    def run_partitions(self, script, flags):
        """Returns the universe's log, and then each partition's."""
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "in").write_text(CRYSTAL + script)
            (Path(folder) / "final").write_text("1\n2 0 0 0\n")
            command = ["mpirun", "--oversubscribe", "-np", str(3 * self.ranks_of_each), BUILD / "bin/mdaccel-lmp"]
            command += ["-partition", f"3x{self.ranks_of_each}"]
            done = subprocess.run([*command, "-in", "in", *flags], cwd=folder, capture_output=True, timeout=200)
            logs = [path.read_text() for path in sorted(Path(folder).glob("log.lammps*"))]
            self.assertEqual(done.returncode, 0, "\n".join(logs))
            return logs

    def compare(self, script, on_device, clock_column=None):
        expected = self.run_partitions(script, [])
        found = self.run_partitions(script, ["-sf", "gpu", "-pk", "gpu", "1", "precision", "double"])
        for index, (cpu, gpu) in enumerate(zip(map(numbers, expected), map(numbers, found), strict=True)):
            self.assertEqual(len(gpu), len(cpu))
            for cpu_row, gpu_row in zip(cpu, gpu):
                for column, (a, b) in enumerate(zip(cpu_row, gpu_row, strict=True)):
                    if (index, column) != (0, clock_column):
                        self.assertAlmostEqual(a, b, delta=1e-6 * max(abs(a), 1), msg=f"log {index}: {gpu_row}")
        self.assertGreater(len(numbers(found[0])), 1)
        for log in found[1:]:
            self.assertIn(f"mdaccel: on device: {on_device}", log)
        return found

    def assert_resident_swaps(self, logs):
        self.assertGreater(len({tuple(row[1:]) for row in numbers(logs[0])}), 2)
        self.assertNotIn("atoms stay on the host", logs[1])

    def test_temper(self):
        script = BATH + "fix bath all nvt temp $t $t 0.2\ntemper 200 20 $t bath 3 8\n"
        self.assert_resident_swaps(self.compare(script, "pair lj/cut, fix nvt"))

    def test_temper_with_a_thermostat_beside_the_integrator(self):
        script = BATH + "fix move all nve\nfix bath all temp/berendsen $t $t 0.2\ntemper 200 20 $t bath 0 8\n"
        self.assert_resident_swaps(self.compare(script, "pair lj/cut, fix nve, fix temp/berendsen"))

    def test_temper_npt_with_pooled_ranks(self):
        self.ranks_of_each = 2
        script = BATH + "fix bath all npt temp $t $t 0.2 iso 2 2 1\ntemper/npt 200 20 $t bath 3 8 2\n"
        logs = self.compare(script, "pair lj/cut, fix npt")
        self.assert_resident_swaps(logs)
        self.assertIn("the ranks are pooled", logs[1])

    def test_neb_finds_the_barrier_of_a_hop(self):
        for minimizer in ("quickmin", "fire"):
            script = VACANCY + f"fix band all neb 1\nmin_style {minimizer}\nneb 0 0 40 40 20 final final\n"
            barrier = numbers(self.compare(script, "pair lj/cut")[0])[-1][6]
            self.assertGreater(barrier, 0.001)

    def test_prd(self):
        script = VACANCY + QUENCHES + "fix move all nve\nprd 150 30 1 3 30 event 7 min 0 0 1 10\n"
        self.compare(script, "pair lj/cut", clock_column=1)


unittest.main()
