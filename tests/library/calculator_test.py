"""Uses the calculator for ASE, beside ASE's calculator for CPU LAMMPS."""

import unittest

import numpy as np
from ase import units
from ase.build import bulk, fcc111
from ase.calculators.eam import EAM
from ase.calculators.lammpslib import LAMMPSlib
from ase.cluster import Icosahedron
from ase.filters import UnitCellFilter
from ase.md.verlet import VelocityVerlet
from ase.optimize import FIRE
from common import POTENTIALS

import mdaccel
from mdaccel.ase import Mdaccel, embedded_atom

FILE = POTENTIALS / "CuNi.eam.alloy"
POTENTIAL = embedded_atom(EAM(potential=str(FILE)), ["Cu", "Ni"])


class Ase(unittest.TestCase):
    def pair_of(self, atoms):
        atoms.symbols[::3] = "Ni"
        atoms.rattle(0.08, seed=3)
        ours, theirs = atoms.copy(), atoms.copy()
        ours.calc = Mdaccel(POTENTIAL, ["Cu", "Ni"], precision="double")
        commands = ["pair_style eam/alloy", f"pair_coeff * * {FILE} Cu Ni"]
        theirs.calc = LAMMPSlib(lmpcmds=commands, atom_types={"Cu": 1, "Ni": 2})
        self.addCleanup(theirs.calc.clean)
        return ours, theirs

    def assert_same(self, pair, change=lambda atoms: None, names=("potential_energy", "forces", "stress")):
        for atoms in pair:
            change(atoms)
        for name in "positions", "cell", *names:
            found, expected = (getattr(atoms, f"get_{name}")() for atoms in pair)
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8, err_msg=name)

    def test_single_points_follow_the_cell_and_the_atoms(self):
        pair = self.pair_of(bulk("Cu", a=3.6) * (3, 2, 2))
        self.assert_same(pair, names=("potential_energy", "potential_energies", "forces", "stress"))
        np.testing.assert_allclose(pair[0].get_stresses().sum(axis=0), pair[0].get_stress(), atol=1e-12)
        self.assert_same(pair, lambda atoms: atoms.set_cell(atoms.cell * [1.03, 0.98, 1], scale_atoms=True))
        self.assert_same(pair, lambda atoms: atoms.rotate(40, (1, 2, 3), rotate_cell=True))
        self.assert_same(pair, lambda atoms: atoms.pop(5))

    def test_a_left_handed_cell_is_the_same_crystal(self):
        ours, theirs = self.pair_of(bulk("Cu", a=3.6) * (3, 2, 2))
        ours.cell = ours.cell[[1, 0, 2]]
        np.testing.assert_allclose(ours.get_forces(), theirs.get_forces(), atol=1e-9)
        np.testing.assert_allclose(ours.get_stress(), theirs.get_stress(), atol=1e-9)

    def test_slabs_and_clusters_need_no_cell_along_open_axes(self):
        for atoms in fcc111("Cu", (3, 3, 3)), Icosahedron("Cu", 2):
            ours, theirs = self.pair_of(atoms)
            theirs.center(vacuum=10, axis=np.flatnonzero(~atoms.pbc))
            theirs.pbc = True
            for _ in range(2):
                np.testing.assert_allclose(ours.get_forces(), theirs.get_forces(), atol=1e-9)
                ours.translate([3, -4, 50])

    def test_optimizer_relaxes_atoms_and_cell(self):
        pair = self.pair_of(bulk("Cu", a=3.7, cubic=True) * 2)
        self.assert_same(pair, lambda atoms: FIRE(UnitCellFilter(atoms), logfile=None).run(fmax=0, steps=25))

    def test_dynamics_keep_their_lists(self):
        pair = self.pair_of(bulk("Cu", a=3.6, cubic=True) * 2)
        self.assert_same(pair, lambda atoms: VelocityVerlet(atoms, 2 * units.fs).run(30))
        self.assertLess(pair[0].calc._engine.neighbor_builds(), 3)

    def test_rock_salt_has_madelungs_energy(self):
        salt = bulk("NaCl", "rocksalt", a=5.6)
        salt.set_initial_charges([1, -1])
        coulomb = mdaccel.pair_style("coul/long", {"cutoff": 5}, {(0, 0): {}, (1, 1): {}})
        salt.calc = Mdaccel(coulomb, ["Na", "Cl"], kspace=mdaccel.KSpaceSettings(1e-6), precision="double")
        # The second cell is too large for the first one's mesh.
        for scale in 1, 1.6:
            salt.set_cell(salt.cell * scale, scale_atoms=True)
            self.assertAlmostEqual(salt.get_potential_energy() * 2.8 * scale / 14.399645, -1.747565, delta=5e-5)

    def test_an_unknown_element_is_named(self):
        atoms = bulk("Au")
        atoms.calc = Mdaccel(POTENTIAL, ["Cu", "Ni"])
        self.assertRaisesRegex(ValueError, "no type for Au", atoms.get_forces)
        self.assertRaisesRegex(ValueError, "no element Au", embedded_atom, EAM(potential=str(FILE)), ["Au"])


unittest.main()
