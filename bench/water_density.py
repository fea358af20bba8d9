#!/usr/bin/env python3
"""Measure the density of rigid SPC/E water at 300 K and 1 atm, on the CPU and on the device, over several seeds."""

from __future__ import annotations

import statistics

from lammps_runs import thermo_rows
from seeds import SETTLED_WATER, compare_over_seeds, make_parser

SAMPLED = SETTLED_WATER + "thermo_style custom step density\nthermo 50\nrun {steps}\n"


def density(screen: str) -> float:
    return statistics.mean(row["Density"] for row in thermo_rows(screen) if "Density" in row)


if __name__ == "__main__":
    arguments = make_parser(__doc__, ["cpu", "mixed"]).parse_args()
    compare_over_seeds(arguments, SAMPLED, 8_000, density, "{:.4f} +- {:.4f} g/cm^3")
