"""Runs on several MPI ranks, in what the conformance cases cannot show: the report, the traffic, and failures.

The argument is the build folder.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
PARTS = Path(__file__).absolute().parent / "conformance/parts"
MELT = """
include ${parts}/fluid.lmp
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
fix move all nve
"""
# One bead of a chain on the second rank is shot away from the rest.
SHOT = """
processors 1 1 *
include ${parts}/chains.lmp
bond_style ${bond}
angle_style none
dihedral_style none
improper_style none
special_bonds fene
pair_style lj/cut 1.122462
pair_coeff * * 0.0 1.0
group bullet id 289
velocity bullet set 0 0 -${speed} units box
fix move all nve
"""


POOLED = "-sf gpu -pk gpu 1"
APART = "-sf gpu -pk gpu 1 pool off"


def simulate(script, flags=APART, **variables):
    """The exit status, and what was printed."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "in").write_text(script)
        command = ["mpirun", "--oversubscribe", "-np", "2", BUILD / "bin/mdaccel-lmp", "-in", "in", *flags.split()]
        for name, value in {"parts": PARTS, **variables}.items():
            command += ["-var", name, str(value)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, check=False)
    return done.returncode, done.stdout


class OnTwoRanks(unittest.TestCase):
    def screen_of(self, script, **variables):
        status, screen = simulate(script, **variables)
        self.assertEqual(status, 0, screen)
        return screen


class Pool(OnTwoRanks):
    def test_ranks_on_one_device_wait_as_seldom_as_one_rank(self):
        script = MELT.replace("nve", "npt temp 2 2 0.5 iso 5 5 2") + "run 60\n"
        screen = self.screen_of(script, flags=POOLED)
        self.assertIn("mdaccel: the ranks are pooled, and rank 0 drives the device\n", screen)
        self.assertIn("60 steps, 1 with atom data copied", screen)
        self.assertLess(int(re.findall(r"the host waited (\d+) times", screen)[0]), 45)
        all_ranks, busiest = re.findall(r"(\d+) bytes per step .* at most (\d+) on one", screen)[0]
        self.assertEqual(all_ranks, busiest)

    def test_atoms_return_to_the_ranks_that_have_them_in_plain_lammps(self):
        script = MELT + "run 40\nrun 25 pre no\nminimize 0 0 5 20\n"
        counts = r"^(?:Nlocal|Nghost):.*"
        expected, found = (
            re.findall(counts, self.screen_of(script, flags=flags), re.M)
            for flags in ("", POOLED + " precision double")
        )
        self.assertEqual(len(expected), 6)
        self.assertEqual(found, expected)

    def test_the_report_says_what_keeps_the_ranks_apart(self):
        reasons = {
            "fix a all balance 10 1.1 shift z 5 1.1": "fix balance needs their subdomains (ID a)",
            "fix a all evaporate 10 1 box 5": "fix evaporate needs their subdomains (ID a)",
            "fix a all store/force": "fix store/force needs their subdomains (ID a)",
            "fix a all ave/grid 1 1 5 2 2 2 vx": "fix ave/grid needs their subdomains (ID a)",
            "fix a all print 1 step\ncomm_style tiled": "comm_style tiled needs their subdomains",
        }
        script = MELT + "".join(f"{command}\nrun 2\nunfix a\n" for command in reasons)
        screen = self.screen_of(script, flags=POOLED)
        self.assertEqual(re.findall(r"take turns on their device because (.*)", screen), list(reasons.values()))

    def test_a_restart_file_of_a_pooled_run_continues_in_plain_lammps(self):
        with tempfile.TemporaryDirectory() as folder:
            end = 'print "end $(atoms) $(pe:%.9f) $(ke:%.9f)"\n'
            first = MELT + f"restart 20 {folder}/state.*\nrun 30\n" + end
            second = f"read_restart {folder}/state.20\nneigh_modify delay 0\nfix move all nve\nrun 10\n" + end
            expected = re.findall(r"^end \d.*", self.screen_of(first, flags=POOLED + " precision double"), re.M)
            self.assertEqual(len(expected), 1)
            self.assertEqual(re.findall(r"^end \d.*", self.screen_of(second, flags=""), re.M), expected)

    def test_a_fault_stops_all_ranks(self):
        script = SHOT + "bond_coeff * 30 1.5 1.0 1.0\ncomm_modify cutoff 4.5\nrun 30\n"
        status, screen = simulate(script, POOLED, bond="fene", speed=300)
        self.assertNotEqual(status, 0)
        self.assertRegex(screen, "ERROR: mdaccel: Bad FENE bond")


class Subdomains(OnTwoRanks):
    def test_report_shows_the_mapping_and_rebuilds_through_the_host(self):
        screen = self.screen_of(MELT + "run 5\nprint second\nfix even all balance 0 1.1 shift z 5 1.1\nrun 5\n")
        first, second = screen.split("\nsecond\n")
        self.assertRegex(first, r"mdaccel: on \S+: device 0 has ranks 0( 1|, device 1 has ranks 1)\n")
        self.assertIn("mdaccel: halos go through ", first)
        self.assertNotIn("through the host", first)
        self.assertIn("mdaccel: rebuilds take all atoms through the host, for fix balance\n", second)

    def test_traffic_follows_the_surface(self):
        traffic = []
        for cells in (7, 14):
            screen = self.screen_of(MELT + "run 30\n", cells=cells)
            self.assertGreater(int(re.findall(r"Neighbor list builds = (\d+)", screen)[0]), 2)
            self.assertIn("30 steps, 1 with atom data copied", screen)
            traffic += map(int, re.findall(r"mdaccel: (\d+) bytes per step", screen))
        self.assertLess(3 * traffic[0], traffic[1])
        self.assertLess(traffic[1], 4.5 * traffic[0])

    def test_runs_repeat_bit_for_bit(self):
        script = (PARTS.parent / "cases/ranks/water-in-the-wind.lmp").read_text()
        script += 'print "end $(pe:%.17g) $(press:%.17g) $(fnorm:%.17g)"\n'
        first, second = (re.findall(r"^end .*", self.screen_of(script), re.M) for _ in range(2))
        self.assertEqual(len(first), 1)
        self.assertEqual(first, second)

    def assert_same_error(self, script, words, **variables):
        for flags in ("", APART):
            status, screen = simulate(script, flags, **variables)
            self.assertNotEqual(status, 0)
            self.assertRegex(screen, "ERROR.*" + words)

    def test_fault_on_one_rank_stops_all(self):
        script = SHOT + "bond_coeff * 30 1.5 1.0 1.0\ncomm_modify cutoff 4.5\nrun 30\n"
        self.assert_same_error(script, "Bad FENE bond", bond="fene", speed=300)

    def test_partner_beyond_the_halo_is_the_cpus_error(self):
        script = SHOT + "bond_coeff * 0 1.0\nrun 60\n"
        self.assert_same_error(script, r"on proc \d: Bond atoms 289 290 missing", bond="harmonic", speed=30)

    def test_gpu_aware_mpi_needs_cuda(self):
        status, screen = simulate(MELT, "-sf gpu -pk gpu 1 api opencl gpu/aware on")
        self.assertNotEqual(status, 0)
        self.assertRegex(screen, "ERROR.*gpu/aware on needs api cuda")


unittest.main()
