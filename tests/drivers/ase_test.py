"""Uses LAMMPS as ASE's calculator LAMMPSlib, with and without the suffix gpu.

The argument is the build folder.
"""

import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from ase import units
from ase.build import bulk
from ase.calculators.lammpslib import LAMMPSlib
from ase.filters import UnitCellFilter
from ase.md.verlet import VelocityVerlet
from ase.optimize import FIRE

BUILD = Path(sys.argv.pop(1)).absolute()
sys.path.insert(0, str(BUILD / "python"))
ALLOY = ["pair_style eam/alloy", f"pair_coeff * * {BUILD}/lammps-source/potentials/CuNi.eam.alloy Cu Ni"]


class LammpsLib(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.log = Path(folder.name) / "log"
        self.cpu = self.alloy([], None)
        self.gpu = self.alloy(["package gpu 1 precision double", "suffix gpu"], str(self.log))

    def alloy(self, header, log):
        atoms = bulk("Cu", a=3.6) * (4, 4, 4)
        atoms.symbols[::3] = "Ni"
        atoms.rattle(0.08, seed=3)
        atoms.calc = LAMMPSlib(lmpcmds=ALLOY, atom_types={"Cu": 1, "Ni": 2}, log_file=log, lammps_header_extra=header)
        self.addCleanup(atoms.calc.clean)
        return atoms

    def assert_same_after(self, change):
        change(self.cpu)
        change(self.gpu)
        for name in ("positions", "cell", "potential_energy", "potential_energies", "forces", "stress"):
            expected, found = (getattr(atoms, f"get_{name}")() for atoms in (self.cpu, self.gpu))
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8, err_msg=name)
        self.gpu.calc.lmp.flush_buffers()
        self.assertIn("mdaccel: on device: pair eam/alloy", self.log.read_text())

    def test_single_points_follow_the_cell_and_the_atoms(self):
        self.assert_same_after(lambda atoms: None)
        self.assert_same_after(lambda atoms: atoms.set_cell(atoms.cell * [1.03, 0.98, 1], scale_atoms=True))
        self.assert_same_after(lambda atoms: atoms.pop(5))
        self.assert_same_after(lambda atoms: (atoms.wrap(), atoms.set_pbc([True, True, False])))

    def test_ases_optimizer_relaxes_atoms_and_cell(self):
        before = self.gpu.get_potential_energy()
        self.assert_same_after(lambda atoms: FIRE(UnitCellFilter(atoms), logfile=None).run(fmax=0, steps=20))
        self.assertLess(self.gpu.get_potential_energy(), before - 1)

    def test_ases_dynamics(self):
        self.assert_same_after(lambda atoms: VelocityVerlet(atoms, 2 * units.fs).run(20))

    def test_dynamics_inside_lammps(self):
        def propagate(atoms):
            atoms.get_potential_energy()
            atoms.calc.lmp.command("fix move all nve")
            # ASE reads each atom's energy after the run, which LAMMPS tallies only for some output.
            atoms.calc.lmp.commands_list(
                ["compute sum all reduce sum c_pe_peratom", "thermo_style custom pe press c_sum"]
            )
            atoms.calc.propagate(atoms, ["energy"], ["positions"], 30, dt=2 * units.fs)

        self.assert_same_after(propagate)
        self.assertIn("pair eam/alloy, fix nve", self.log.read_text())
        self.assertGreater(self.gpu.get_kinetic_energy(), 0.1)


unittest.main()
