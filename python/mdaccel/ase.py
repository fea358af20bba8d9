"""A calculator for the Atomic Simulation Environment. Potentials for it are in eV and angstroms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from ase import Atoms
from ase.calculators.calculator import Calculator, all_changes
from ase.calculators.eam import EAM
from numpy.typing import NDArray

import mdaccel

# Where ASE's order xx, yy, zz, yz, xz, xy has its rows and columns, and where the library's order has each entry.
_VOIGT = ([0, 1, 2, 1, 0, 0], [0, 1, 2, 2, 2, 1])
_MATRIX = [[0, 3, 4], [3, 1, 5], [4, 5, 2]]
# Along an axis that is not periodic, the box leaves the atoms this much room to move, in angstroms.
_VACUUM = 5.0


def embedded_atom(tables: EAM, elements: Sequence[str]) -> mdaccel.Potential:
    """Return the potential that ASE's EAM has read from a file. Type i is elements[i]."""
    if tables.form == "adp" or not hasattr(tables, "rphi_data"):
        raise ValueError("the EAM calculator must have read a file of the form eam, alloy or fs")
    known = list(tables.elements)
    if missing := [element for element in elements if element not in known]:
        raise ValueError(f"the potential has no element {missing[0]}, only {', '.join(known)}")
    rows = [known.index(element) for element in elements]
    given = tables.density_data
    density = [[given[j, i] if tables.form == "fs" else given[j] for j in rows] for i in rows]
    pairs = [[tables.rphi_data[min(i, j), max(i, j)] for j in rows] for i in rows]
    return mdaccel.embedded_atom(tables.cutoff, tables.dr, tables.drho, tables.embedded_data[rows], density, pairs)


class Mdaccel(Calculator):
    """Computes energies, forces and stresses on a device, and keeps its neighbor lists between calls.

    Type i of the potential is elements[i]. A Coulomb term takes the atoms' initial charges. Further keywords choose the
    device and the precision, as for mdaccel.ForceCalculator.
    """

    implemented_properties = ["energy", "free_energy", "forces", "stress", "energies", "stresses"]

    def __init__(
        self,
        potential: mdaccel.Potential,
        elements: Sequence[str],
        *,
        kspace: mdaccel.KSpaceSettings | None = None,
        skin: float = 1.0,
        **device: Any,  # noqa: ANN401
    ) -> None:
        super().__init__()
        if len(set(elements)) != len(elements):
            raise ValueError("each element can have only one type")
        self._potential, self._elements = potential, list(elements)
        self._kspace, self._skin, self._device = kspace, skin, device
        self._engine: mdaccel.ForceCalculator | None = None
        self._made_for: tuple[bytes, bytes] | None = None
        self._extents = np.zeros((2, 3))

    def calculate(
        self,
        atoms: Atoms | None = None,
        properties: Sequence[str] = ("energy",),
        system_changes: Sequence[str] = all_changes,
    ) -> None:
        super().calculate(atoms, properties, system_changes)
        atoms = self.atoms
        box, rotation = self._box_of(atoms)
        per_atom = "energies" in properties or "stresses" in properties
        result = self._engine_for(atoms, box).compute(atoms.positions @ rotation, per_atom=per_atom)
        self.results = {"energy": result.energy, "free_energy": result.energy, "forces": result.forces @ rotation.T}
        if per_atom:
            self.results["energies"] = result.energies
        for name, virial in ("stress", result.virial), ("stresses", result.virials):
            if virial is not None and atoms.cell.rank == 3:
                tensor = rotation @ virial[..., _MATRIX] @ rotation.T
                self.results[name] = -tensor[..., _VOIGT[0], _VOIGT[1]] / atoms.get_volume()

    def _engine_for(self, atoms: Atoms, box: mdaccel.Box) -> mdaccel.ForceCalculator:
        charges = atoms.get_initial_charges()
        identity = (atoms.numbers.tobytes(), charges.tobytes())
        if self._engine is not None and identity == self._made_for:
            self._engine.set_box(box)
            return self._engine
        symbols = atoms.get_chemical_symbols()
        if unknown := sorted(set(symbols) - set(self._elements)):
            raise ValueError(f"the calculator has no type for {unknown[0]}, only for {', '.join(self._elements)}")
        model = mdaccel.Model(
            box=box,
            types=[self._elements.index(symbol) for symbol in symbols],
            potential=self._potential,
            charges=charges,
            units=mdaccel.units("metal"),
            neighbors=mdaccel.NeighborSettings(self._skin),
            kspace=self._kspace,
        )
        self._engine, self._made_for = mdaccel.ForceCalculator(model, **self._device), identity
        return self._engine

    def _box_of(self, atoms: Atoms) -> tuple[mdaccel.Box, NDArray[np.float64]]:
        """Return the box, and the orthogonal matrix that turns ASE's vectors into those of the box's frame."""
        for name, values in ("a position", atoms.positions), ("the cell", atoms.cell.array):
            if not np.isfinite(values).all():
                raise ValueError(f"{name} is not a number")
        cell = atoms.cell.copy()
        cell[~atoms.pbc] = 0
        if np.linalg.matrix_rank(cell) < atoms.pbc.sum():
            raise ValueError("the cell needs independent vectors along the periodic axes")
        # The open axes get unit vectors, along which the box then takes in the atoms.
        cell = cell.complete().array
        heights = atoms.positions @ np.linalg.inv(cell)
        extents = np.array([heights.min(axis=0), heights.max(axis=0)])
        if ((extents[0] < self._extents[0] + 1) | (extents[1] > self._extents[1] - 1))[~atoms.pbc].any():
            self._extents = extents + [[-_VACUUM], [_VACUUM]]
        first, last = np.where(atoms.pbc, [[0.0], [1.0]], self._extents)
        rotation, edges = np.linalg.qr((cell * (last - first)[:, None]).T)
        signs = np.sign(edges.diagonal())
        rotation, edges = rotation * signs, edges * signs[:, None]
        low = first @ cell @ rotation
        tilts = {"xy": edges[0, 1], "xz": edges[0, 2], "yz": edges[1, 2]}
        return mdaccel.Box(low + edges.diagonal(), low=low, periodic=atoms.pbc, **tilts), rotation
