#!/usr/bin/env python3
"""Minimize 100,000 atoms of copper with vacancies, on the CPU and with `-sf gpu`, and compare the energies."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

from lammps_runs import simulate

CRYSTAL = """
units metal
lattice fcc 3.615
region box block 0 30 0 30 0 28
create_box 1 box
create_atoms 1 box
delete_atoms random count 800 no all NULL 4711
pair_style eam
pair_coeff * * Cu_u3.eam
min_style {style}
minimize 0 1e-6 5000 50000
print "energy per atom $(pe/atoms:%.15g)"
"""
TOLERANCE = 1e-6


def minimum(lmp: Path, flags: str, style: str, folder: Path) -> tuple[float, str]:
    screen = simulate(lmp, flags.split(), CRYSTAL.format(style=style), folder)
    seconds, steps = re.findall(r"^Loop time of (\S+) .* for (\d+) steps", screen, re.M)[-1]
    reason = re.findall(r"Stopping criterion = (.*)", screen)[-1]
    return float(
        re.findall(r"^energy per atom (\S+)", screen, re.M)[-1]
    ), f"{steps} iterations in {float(seconds):.3g} s ({reason})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, help="a folder that workloads.py has written")
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--style", choices=["cg", "fire"], default="cg")
    parser.add_argument("--precision", choices=["double", "mixed", "single"], default="mixed")
    args = parser.parse_args()

    expected, on_cpu = minimum(args.lmp, "", args.style, args.inputs)
    found, on_device = minimum(args.lmp, f"-sf gpu -pk gpu 1 precision {args.precision}", args.style, args.inputs)
    print(f"{args.style}: {found - expected:+.1e} eV per atom from the CPU's; {on_device}, against {on_cpu}")
    return 0 if abs(found - expected) <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
