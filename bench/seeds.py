"""Compares a statistic of long runs between precisions, over several seeds."""

from __future__ import annotations

import argparse
import math
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lammps_runs import simulate

PARTS = Path(__file__).resolve().parent.parent / "tests/conformance/parts"

# 512 molecules of rigid SPC/E at 300 K and 1 atm.
SETTLED_WATER = """
include water.lmp
pair_style lj/cut/coul/long 9.0
include water-coefficients.lmp
pair_modify shift yes table 12
kspace_style pppm 1e-4
neighbor 2.0 bin
velocity all create 300 {seed} loop geom
timestep 2.0
fix rigid all shake 1e-8 200 0 b 1 a 1
fix move all npt temp 300 300 100 iso 1 1 500
run 4000
"""


def make_parser(description: str, precisions: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int, default=1, help="seeds to run at once")
    parser.add_argument(
        "--precisions", nargs="+", default=precisions, help="the first is the reference; cpu is plain LAMMPS"
    )
    return parser


def compare_over_seeds(
    args: argparse.Namespace, script: str, default_steps: int, measure: Callable[[str], float], wording: str
) -> None:
    def sample(precision: str, seed: int) -> float:
        flags = [] if precision == "cpu" else ["-sf", "gpu", "-pk", "gpu", "1", "precision", precision]
        filled = script.format(seed=87287 + seed, steps=args.steps or default_steps)
        return measure(simulate(args.lmp, [*flags, "-var", "parts", "."], filled, PARTS))

    reference: tuple[float, float] | None = None
    for precision in args.precisions:
        with ThreadPoolExecutor(args.jobs) as pool:
            samples = list(pool.map(sample, [precision] * args.seeds, range(args.seeds)))
        mean, error = statistics.mean(samples), statistics.stdev(samples) / math.sqrt(len(samples))
        reference = reference or (mean, error)
        apart = abs(mean - reference[0]) / math.hypot(error, reference[1])
        print(f"{precision:6} {wording.format(mean, error)}, {apart:.1f} standard errors from the first", flush=True)
