"""Drives LAMMPS through its Python module, with and without -sf gpu.

The argument is the build folder.
"""

import re
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

BUILD = Path(sys.argv.pop(1)).absolute()
sys.path.insert(0, str(BUILD / "python"))
import lammps  # noqa: E402

CRYSTAL = """
atom_modify map yes
lattice fcc 0.8442
region box block 0 5 0 5 0 5
create_box 2 box
create_atoms 1 box
set group all type/fraction 2 0.4 7
mass * 1
velocity all create 2 5 loop geom
neigh_modify delay 0 every 1
fix move all nve
"""
LJ = "pair_style lj/cut 2.5\npair_coeff * * 1 1\n"
HYBRID = """
pair_style hybrid lj/cut 2.5 morse 2.5 lj/cut 2.5
pair_coeff 1 1 lj/cut 1 1 1
pair_coeff 1 2 morse 1 5 1.1
pair_coeff 2 2 lj/cut 2 1 1
"""


def by_id(lmp, name):
    count = lmp.extract_setting("nlocal")
    return lmp.numpy.extract_atom(name)[:count][np.argsort(lmp.numpy.extract_atom("id")[:count])]


def listed_pairs(lmp, index, cutoff):
    """Returns the sorted pairs of IDs in a list that lie within the cutoff."""
    ids, x = lmp.extract_atom("id"), lmp.numpy.extract_atom("x")
    rows = lmp.numpy.get_neighlist(index)
    pairs = []
    for i, partners in (rows.get(row) for row in range(rows.size)):
        if len(partners):
            near = partners[np.linalg.norm(x[partners] - x[i], axis=1) < cutoff]
            pairs += [tuple(sorted((ids[i], ids[j]))) for j in near]
    return sorted(pairs)


class BesideTheCpu(unittest.TestCase):
    def start(self, script, crystal=CRYSTAL):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.log = Path(folder.name) / "log"
        gpu = ["-log", str(self.log), "-sf", "gpu", "-pk", "gpu", "1", "precision", "double"]
        self.both = [lammps.lammps(cmdargs=["-screen", "none", "-nocite", *flags]) for flags in (["-log", "none"], gpu)]
        self.cpu, self.gpu = self.both
        for lmp in self.both:
            self.addCleanup(lmp.close)
        self.do(crystal + script)

    def do(self, script):
        for lmp in self.both:
            lmp.commands_string(script)

    def report(self):
        self.gpu.flush_buffers()
        return "\n".join(re.findall(r"^mdaccel: (.*)", self.log.read_text(), re.M))

    def assert_same_atoms(self):
        for name in "xvf":
            np.testing.assert_allclose(by_id(self.gpu, name), by_id(self.cpu, name), rtol=0, atol=1e-8, err_msg=name)

    def assert_same_list(self, style, cutoff=2.5, **choice):
        expected, found = (listed_pairs(lmp, lmp.find_pair_neighlist(style, **choice), cutoff) for lmp in self.both)
        self.assertGreater(len(expected), 500)
        self.assertEqual(found, expected)


class NumPyViews(BesideTheCpu):
    def test_a_view_shows_each_later_run(self):
        self.start(LJ + "run 0")
        view = self.gpu.numpy.extract_atom("v")
        self.do("run 30 pre no post no")
        np.testing.assert_array_equal(view[:500], self.gpu.numpy.extract_atom("v")[:500])
        self.assert_same_atoms()
        self.assertIn("on device: pair lj/cut, fix nve", self.report())

    def test_edits_of_a_view_reach_the_next_run(self):
        self.start(LJ + "run 10")
        for set_up in ("pre no", "pre yes", "pre no"):
            for lmp in self.both:
                lmp.numpy.extract_atom("v")[:500] *= 0.7
                lmp.numpy.extract_atom("x")[:500, 0] += 0.01 * np.sin(lmp.numpy.extract_atom("id")[:500])
            self.do(f"run 15 {set_up} post no")
            self.assert_same_atoms()

    def test_scattered_atoms_reach_the_next_run(self):
        self.start(LJ + "run 10")
        for lmp in self.both:
            velocities = lmp.gather_atoms("v", 1, 3)
            np.ctypeslib.as_array(velocities)[:] *= -0.5
            lmp.scatter_atoms("v", 1, 3, velocities)
        self.do("run 10 pre no")
        self.assert_same_atoms()

    def test_computes_and_variables_are_the_cpus(self):
        self.start(LJ + "compute e all pe/atom\ncompute sum all reduce sum c_e\nthermo_style custom step c_sum")
        self.do("variable speed atom sqrt(vx^2+vy^2+vz^2)\nrun 20")
        for read in (
            lambda lmp: lmp.numpy.extract_compute("e", lammps.LMP_STYLE_ATOM, lammps.LMP_TYPE_VECTOR),
            lambda lmp: lmp.numpy.extract_variable("speed", "all", lammps.LMP_VAR_ATOM),
        ):
            expected, found = (read(lmp)[np.argsort(lmp.numpy.extract_atom("id")[:500])] for lmp in self.both)
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)

    def test_a_callback_sees_the_atoms_and_their_list_and_adds_forces(self):
        self.start(LJ + "fix pull all external pf/callback 1 1")
        counts = {self.cpu: [], self.gpu: []}

        def pull(lmp, step, _count, _ids, x, forces):
            forces[:] = np.sin(2 * np.pi * x / lmp.extract_box()[1][0])
            if step % 6 == 0:
                counts[lmp].append(len(listed_pairs(lmp, lmp.find_pair_neighlist("lj/cut"), 2.5)))

        for lmp in self.both:
            lmp.set_fix_external_callback("pull", pull, lmp)
        self.do("run 20")
        self.assert_same_atoms()
        self.assertEqual(len(counts[self.cpu]), 4)
        self.assertEqual(counts[self.gpu], counts[self.cpu])


class NeighborLists(BesideTheCpu):
    def test_the_list_follows_every_kind_of_run(self):
        self.start(LJ)
        for command in ("run 0 post no", "run 43", "run 17 pre no post no", "minimize 0 0 5 50", "run 5"):
            self.do(command)
            self.assert_same_list("lj/cut")
        self.assertNotIn("atoms stay on the host", self.report())

    def test_a_style_that_lists_the_neighbors_of_ghosts_runs(self):
        carbon = "units metal\n" + CRYSTAL.replace("fcc 0.8442", "diamond 3.57").replace("5 0 5 0 5", "4 0 4 0 4")
        self.start(f"pair_style rebo\npair_coeff * * {BUILD}/lammps-source/potentials/CH.rebo C C\nrun 5", carbon)
        self.assert_same_atoms()
        self.assertIn("on device: pair rebo", self.report())
        self.assertEqual(len(listed_pairs(self.gpu, self.gpu.find_pair_neighlist("rebo"), 2)), 4 * 512)

    def test_an_index_stays_good_for_later_runs(self):
        self.start(LJ + "run 0")
        indices = [lmp.find_pair_neighlist("^lj", exact=False) for lmp in self.both]
        self.do("run 40")
        expected, found = (listed_pairs(lmp, index, 2.5) for lmp, index in zip(self.both, indices))
        self.assertEqual(found, expected)

    def test_a_hybrid_has_a_list_for_each_part(self):
        self.start(HYBRID + "run 25")
        self.assert_same_list("morse")
        self.assert_same_list("lj/cut", nsub=1)
        self.assert_same_list("lj/cut", nsub=2)
        self.assertEqual(self.gpu.find_pair_neighlist("soft"), -1)

    def test_a_full_list_is_full(self):
        script = f"pair_style sw\npair_coeff * * {BUILD}/lammps-source/potentials/Si.sw Si Si\nrun 10"
        self.start(script, CRYSTAL.replace("lattice fcc 0.8442", "units metal\nlattice diamond 5.43"))
        self.assert_same_list("sw", cutoff=3.7)
        self.assertIn("on device: pair sw", self.report())

    def test_a_compute_keeps_its_own_list_and_result(self):
        self.start(LJ + "compute n all cna/atom 1.43\ncompute m all coord/atom cutoff 1.5")
        self.do("compute sum all reduce sum c_n c_m\nthermo_style custom step c_sum[*]\nthermo 10\nrun 30")
        self.assertEqual(self.gpu.last_thermo(), self.cpu.last_thermo())
        self.assert_same_list("lj/cut")

    def test_a_list_of_atoms_that_are_gone_is_refused(self):
        self.start(LJ + "run 5\ngroup some id 1:200\ndelete_atoms group some")
        with self.assertRaisesRegex(RuntimeError, "use `run 0` before reading a neighbor list"):
            self.gpu.get_neighlist_size(self.gpu.find_pair_neighlist("lj/cut"))
        self.do("run 0")
        self.assert_same_list("lj/cut")


unittest.main()
