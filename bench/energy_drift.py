#!/usr/bin/env python3
"""Measure the energy drift of the 32,000-atom melt or of rigid water: a fitted slope, over several seeds."""

from __future__ import annotations

import statistics

from lammps_runs import thermo_rows
from seeds import SETTLED_WATER, compare_over_seeds, make_parser

MELT = """
lattice fcc 0.8442
region box block 0 20 0 20 0 20
create_box 1 box
create_atoms 1 box
mass 1 1.0
velocity all create 1.44 {seed} loop geom
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
pair_modify shift yes
neighbor 0.3 bin
neigh_modify every 1 delay 0 check yes
fix 1 all nve
thermo_style custom step etotal
thermo_modify format float %.14g
run 2000
thermo 200
run {steps}
"""

ISOLATED_WATER = """
kspace_style pppm 1e-5
unfix move
unfix rigid
thermo_style custom step etotal
thermo_modify norm yes format float %.14g
thermo 100
"""
WATER = SETTLED_WATER + ISOLATED_WATER + "fix move all nve\nfix rigid all shake 1e-10 200 0 b 1 a 1\nrun {steps}"
# Plain LAMMPS is the reference here, and 216 molecules take it a few minutes.
FEW_SETTLED = "variable width index 6" + SETTLED_WATER.replace("coul/long 9.0", "coul/long 7.5")
BODIES = FEW_SETTLED + ISOLATED_WATER + "fix move all rigid/nve/small molecule\nrun {steps}"
# name: (input, steps)
SYSTEMS = {"melt": (MELT, 100_000), "water": (WATER, 50_000), "rigid-water": (BODIES, 100_000)}


def drift(screen: str) -> float:
    rows = thermo_rows(screen[screen.rindex("Per MPI rank memory") :])
    return statistics.linear_regression([row["Step"] for row in rows], [row["TotEng"] for row in rows]).slope


def main() -> None:
    parser = make_parser(__doc__, ["double", "mixed", "single"])
    parser.add_argument("--system", choices=SYSTEMS, default="melt")
    args = parser.parse_args()
    script, steps = SYSTEMS[args.system]
    compare_over_seeds(args, script, steps, drift, "{:+.2e} +- {:.1e} per atom and step")


if __name__ == "__main__":
    main()
