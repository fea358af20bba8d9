"""Runs on several MPI ranks, in what the conformance cases cannot show: the report, the traffic, and failures.

The argument is the build folder.
"""

import os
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
WATER = """
include ${parts}/water.lmp
pair_style lj/cut/coul/long 6.0
include ${parts}/water-coefficients.lmp
kspace_style pppm 1e-4
kspace_modify mesh 40 40 40
velocity all set 0.1 0.1 0.1 sum yes units box
fix rigid all shake 1e-10 200 0 b 1 a 1
fix move all npt temp 300 300 100 iso 1 1 1000
"""
END = 'print "end $(pe:%.17g) $(press:%.17g) $(fnorm:%.17g)"\n'

POOLED = "-sf gpu -pk gpu 1"
SPLIT = "-sf gpu -pk gpu 1 pool off"


def simulate(script, flags=SPLIT, ranks=2, environment=None, **variables):
    """The exit status, and what was printed."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "in").write_text(script)
        command = ["mpirun", "--oversubscribe", "-np", str(ranks), BUILD / "bin/mdaccel-lmp", "-in", "in"]
        command += flags.split()
        for name, value in {"parts": PARTS, **variables}.items():
            command += ["-var", name, str(value)]
        variables = os.environ | (environment or {})
        done = subprocess.run(
            command, cwd=folder, env=variables, capture_output=True, text=True, timeout=300, check=False
        )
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
        script = (PARTS.parent / "cases/ranks/water-in-the-wind.lmp").read_text() + END
        first, second = (re.findall(r"^end .*", self.screen_of(script), re.M) for _ in range(2))
        self.assertEqual(len(first), 1)
        self.assertEqual(first, second)

    def assert_same_error(self, script, words, **variables):
        for flags in ("", SPLIT):
            status, screen = simulate(script, flags, **variables)
            self.assertNotEqual(status, 0)
            self.assertRegex(screen, "ERROR.*" + words)

    def test_fault_on_one_rank_stops_all(self):
        script = SHOT + "bond_coeff * 30 1.5 1.0 1.0\ncomm_modify cutoff 4.5\nrun 30\n"
        self.assert_same_error(script, "Bad FENE bond", bond="fene", speed=300)

    def test_partner_beyond_the_halo_is_the_cpus_error(self):
        script = SHOT + "bond_coeff * 0 1.0\nrun 60\n"
        self.assert_same_error(script, r"on proc \d: Bond atoms 289 290 missing", bond="harmonic", speed=30)

    def test_opencl_has_only_staged_messages(self):
        for keyword in ("gpu/aware", "nccl"):
            status, screen = simulate(MELT, f"-sf gpu -pk gpu 1 api opencl {keyword} on")
            self.assertNotEqual(status, 0)
            self.assertRegex(screen, f"ERROR.*{keyword} on needs api cuda")


class BetweenDevices(OnTwoRanks):
    def traffic_of(self, screen):
        """The bytes per step with the hosts, of atoms, of the mesh, and of one rank's charges, in the last run."""
        patterns = (
            r"(\d+) bytes per step between",
            r"(\d+) bytes of atoms",
            r"(\d+) bytes of the mesh",
            r"(\d+) from one to",
        )
        return [int(re.findall(pattern, screen)[-1]) for pattern in patterns]

    def test_little_but_the_messages_crosses_to_the_hosts(self):
        screen = self.screen_of(WATER + "run 20\nrun 40 pre no\n", flags=SPLIT + " gpu/aware off")
        with_hosts, atoms, mesh, _ = self.traffic_of(screen)
        self.assertGreater(int(re.findall(r"Neighbor list builds = (\d+)", screen)[-1]), 2)
        # A staged message crosses twice. The status and the sums make up the rest.
        self.assertLess(with_hosts - 2 * (atoms + mesh), 12000)

    def test_a_rank_sends_less_of_the_mesh_among_more_ranks(self):
        charges = [self.traffic_of(self.screen_of(WATER + "run 2\n", ranks=ranks))[-1] for ranks in (2, 4)]
        self.assertLess(charges[0], 0.8 * 8 * 40**3)
        self.assertLess(charges[1], 0.8 * charges[0])

    def test_running_ahead_changes_no_bit(self):
        screens = [self.screen_of(WATER + "run 40\n" + END, environment={"MDACCEL_RUN_AHEAD": on}) for on in "01"]
        in_step, ahead = (re.findall(r"^(?:end|Neighbor list builds) .*", screen, re.M) for screen in screens)
        self.assertEqual(len(in_step), 2)
        self.assertEqual(ahead, in_step)

    def test_the_mesh_gets_a_rank_of_its_own_and_gives_it_back(self):
        script = WATER + "dump 1 all custom 10 atoms id proc\nrun 10\nshell 'tail -n 300 atoms'\n"
        expected, found = (
            self.screen_of(script, flags=flags, ranks=3)
            for flags in ("", "-sf gpu -pk gpu 1 fft apart precision double")
        )
        self.assertIn("mdaccel: rank 2 solves PPPM's mesh, and has no atoms\n", found)
        self.assertEqual(re.findall(r"^\d+ (\d)$", expected, re.M)[-1], "2")
        self.assertEqual(re.findall(r"^\d+ (\d)$", found, re.M)[-1], "1")
        counts = r"^(?:Nlocal|Nghost):.*"
        self.assertEqual(re.findall(counts, found, re.M), re.findall(counts, expected, re.M))

    def test_the_report_says_why_the_mesh_shares_its_rank(self):
        screen = self.screen_of(WATER + "comm_style tiled\nrun 1\n", flags="-sf gpu -pk gpu 1 fft apart")
        self.assertIn("the rank with PPPM's mesh has atoms too because comm_style tiled needs their subdomains", screen)


unittest.main()
