#!/usr/bin/env python3
"""Measure the energy drift of the 32,000-atom melt in each precision: a fitted slope, over several seeds."""

from __future__ import annotations

import argparse
import math
import re
import statistics
from pathlib import Path

from run_suite import simulate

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


def drift(screen: str) -> float:
    """Per atom and step, over the last run."""
    rows = re.findall(r"^ +(\d+) +(\S+) *$", screen[screen.rindex("TotEng") :], re.M)
    return statistics.linear_regression([float(row[0]) for row in rows], [float(row[1]) for row in rows]).slope


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument(
        "--precisions", nargs="+", default=["double", "mixed", "single"], help="the first is the reference"
    )
    args = parser.parse_args()

    reference: tuple[float, float] | None = None
    for precision in args.precisions:
        flags = ["-sf", "gpu", "-pk", "gpu", "1", "precision", precision]
        scripts = [MELT.format(seed=87287 + seed, steps=args.steps) for seed in range(args.seeds)]
        slopes = [drift(simulate(args.lmp, flags, script, Path.cwd())) for script in scripts]
        mean, error = statistics.mean(slopes), statistics.stdev(slopes) / math.sqrt(len(slopes))
        reference = reference or (mean, error)
        apart = abs(mean - reference[0]) / math.hypot(error, reference[1])
        print(f"{precision:6} {mean:+.2e} +- {error:.1e} per atom and step, {apart:.1f} standard errors from the first")


if __name__ == "__main__":
    main()
