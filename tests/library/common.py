"""What the tests of the Python package share. Each takes the build folder as its argument."""

import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

BUILD = Path(sys.argv.pop(1)).absolute()
ROOT = Path(__file__).absolute().parents[2]
POTENTIALS = BUILD / "lammps-source/potentials"
sys.path[:0] = [str(BUILD / "python"), str(ROOT / "tests"), str(ROOT / "examples")]

KINDS = "bond", "angle", "dihedral", "improper"


def lattice(cells, spacing, shake=0.1):
    """Returns the points of a cubic lattice, shaken by a fraction of its spacing."""
    points = np.indices([cells] * 3).reshape(3, -1).T + 0.5
    return spacing * (points + np.random.default_rng(1).uniform(-shake, shake, points.shape))


def data_file(system):
    """Returns a LAMMPS data file for a dictionary of the arguments of a Model. Bonded terms are (types, atoms)."""
    box, x, masses = system["box"], system["positions"], system["masses"]
    terms = {kind: system[kind + "s"] for kind in KINDS if kind + "s" in system}
    lines = ["", f"{len(x)} atoms", f"{len(masses)} atom types"]
    for kind, (types, _) in terms.items():
        lines += [f"{len(types)} {kind}s", f"{max(types) + 1} {kind} types"]
    lines += [f"{low} {high} {axis}lo {axis}hi" for low, high, axis in zip(box.low, box.high, "xyz")]
    if box.xy or box.xz or box.yz:
        lines.append(f"{box.xy} {box.xz} {box.yz} xy xz yz")

    def section(name, rows):
        lines.extend(["", name, "", *(" ".join(map(str, [k + 1, *row])) for k, row in enumerate(rows))])

    section("Masses", [[mass] for mass in masses])
    charges = system.get("charges", np.zeros(len(x)))
    section("Atoms", [[1, kind + 1, q, *place] for kind, q, place in zip(system["types"], charges, x)])
    section("Velocities", system.get("velocities", np.zeros_like(x)))
    for kind, (types, atoms) in terms.items():
        section(kind.capitalize() + "s", np.column_stack([types, atoms]) + 1)
    return "\n".join(lines) + "\n"


class BesideLammps(unittest.TestCase):
    def start_lammps(self, system, units, commands):
        """Returns CPU LAMMPS after `run 0`, with the computes e and w for each atom's energy and stress."""
        from lammps import lammps

        lmp = lammps(cmdargs=["-screen", "none", "-log", "none"])
        self.addCleanup(lmp.close)
        boundary = " ".join("p" if periodic else "f" for periodic in system["box"].periodic)
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(data_file(system))
            file.flush()
            lmp.commands_string(f"units {units}\natom_style full\nboundary {boundary}\nread_data {file.name}")
        lmp.commands_string(
            f"""{commands}
            compute e all pe/atom
            compute w all stress/atom NULL virial
            compute virial all pressure NULL virial
            compute sums all reduce sum c_e c_w[1]
            thermo_style custom pe ke temp press vol c_virial[*] c_sums[*]
            thermo_modify norm no
            run 0 post no"""
        )
        return lmp

    @staticmethod
    def per_atom(lmp, name):
        ids = lmp.numpy.extract_atom("id")[: lmp.get_natoms()]
        if name in ("e", "w"):
            values = lmp.numpy.extract_compute(name, 1, 1 if name == "e" else 2)
        else:
            values = lmp.numpy.extract_atom(name)
        return values[: len(ids)][np.argsort(ids)]

    def assert_close(self, found, expected, tolerance, what=""):
        size = np.linalg.norm(expected)
        self.assertGreater(size, 0, what)
        self.assertLess(np.linalg.norm(np.subtract(found, expected)) / size, tolerance, what)

    def assert_same_forces(self, result, lmp, tolerance):
        """Compares all of a ForceResult that has each atom's tallies."""
        nktv2p = lmp.extract_global("nktv2p")
        virial = lmp.numpy.extract_compute("virial", 0, 1) * lmp.get_thermo("vol") / nktv2p
        self.assert_close(result.forces, self.per_atom(lmp, "f"), tolerance, "forces")
        self.assert_close(result.energy, lmp.get_thermo("pe"), tolerance, "energy")
        self.assert_close(result.virial, virial, tolerance, "virial")
        self.assert_close(result.energies, self.per_atom(lmp, "e"), tolerance, "energies")
        self.assert_close(result.virials, -self.per_atom(lmp, "w") / nktv2p, tolerance, "virials")
