#!/usr/bin/env python3
"""Measure the energy drift of a melt, rigid water, an alloy, carbon or HNS: a fitted slope, over several seeds."""

from __future__ import annotations

import os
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

# Plain LAMMPS is the reference for the next two as well, so they are small. Each is melted and cooled before it is left
# alone.
CRYSTAL = """
units metal
lattice ${{lattice}}
region box block 0 ${{cells}} 0 ${{cells}} 0 ${{cells}}
create_box ${{types}} box
create_atoms 1 box
variable kind atom id%${{types}}+1
set group all type v_kind
neighbor 1.0 bin
neigh_modify every 1 delay 0 check yes
"""
MELTED_AND_ISOLATED = """
velocity all create ${{hot}} {seed} loop geom
fix move all nve
fix bath all temp/rescale 10 ${{hot}} ${{warm}} 1 1
run 1000
unfix bath
thermo_style custom step etotal
thermo_modify norm yes format float %.14g
thermo 20
run {steps}
"""
MOLTEN_ALLOY = f"""
variable lattice index "fcc 3.75"
variable cells index 4
variable types index 4
variable hot index 6000
variable warm index 2500
{CRYSTAL}
pair_style meam
pair_coeff * * library_2nn.meam Mo Co Ni V Fe Al Cr MoCoNiVFeAlCr_2nn.meam Co Ni Fe Cr
timestep 0.001
{MELTED_AND_ISOLATED}"""
# This lattice has 2.3 g/cm^3.
AMORPHOUS_CARBON = f"""
variable lattice index "diamond 4.1"
variable cells index 3
variable types index 1
variable hot index 9000
variable warm index 3500
{CRYSTAL}
mass 1 12.011
pair_style airebo 3.0 1 1
pair_coeff * * CH.airebo C
timestep 0.0002
{MELTED_AND_ISOLATED}"""
# One cell of LAMMPS's HNS crystal has 304 atoms. The charges have the usual tolerance.
HOT_CRYSTAL = (
    """
units real
atom_style charge
variable potentials getenv LAMMPS_POTENTIALS
read_data ${{potentials}}/../examples/reaxff/HNS/data.hns-equil
pair_style reaxff NULL
pair_coeff * * ${{potentials}}/../examples/reaxff/HNS/ffield.reax.hns C H O N
fix charges all qeq/reaxff 1 0 10 1e-6 reaxff
variable hot index 1000
variable warm index 1000
neighbor 1.0 bin
timestep 0.1
"""
    + MELTED_AND_ISOLATED
)
# name: (input, steps)
SYSTEMS = {
    "melt": (MELT, 100_000),
    "water": (WATER, 50_000),
    "rigid-water": (BODIES, 100_000),
    "molten-alloy": (MOLTEN_ALLOY, 5000),
    "amorphous-carbon": (AMORPHOUS_CARBON, 2500),
    "hot-crystal": (HOT_CRYSTAL, 3000),
}


def drift(screen: str) -> float:
    rows = thermo_rows(screen[screen.rindex("Per MPI rank memory") :])
    return statistics.linear_regression([row["Step"] for row in rows], [row["TotEng"] for row in rows]).slope


def main() -> None:
    parser = make_parser(__doc__, ["double", "mixed", "single"])
    parser.add_argument("--system", choices=SYSTEMS, default="melt")
    args = parser.parse_args()
    # A build folder and a bundle both have LAMMPS's tree beside the folder of the launcher.
    os.environ.setdefault("LAMMPS_POTENTIALS", str(args.lmp.resolve().parent.parent / "lammps-source/potentials"))
    script, steps = SYSTEMS[args.system]
    compare_over_seeds(args, script, steps, drift, "{:+.2e} +- {:.1e} per atom and step")


if __name__ == "__main__":
    main()
