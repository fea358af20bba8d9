#!/usr/bin/env python3
"""Model strong and weak scaling to 64 GPUs from one GPU's measured step times and the measured halos.

Nothing here has run on several GPUs. docs/ranks.md gives the formula and the assumptions.
"""

from __future__ import annotations

import argparse
import math
from dataclasses import dataclass
from pathlib import Path

from charts import read_table

GRIDS = [(1, 1, 1), (2, 1, 1), (2, 2, 1), (2, 2, 2), (4, 2, 2), (4, 4, 2), (4, 4, 4)]


@dataclass
class Workload:
    density: float
    halo_cutoff: float
    # Down and up together, rebuilds included.
    bytes_per_foreign_atom: float
    # Exchanges and reductions.
    waits_per_step: int
    mesh_points_per_atom: float = 0


WORKLOADS = {
    "lj": Workload(0.8442, 2.8, 34.3, 1),
    "eam": Workload(0.08467, 5.95, 47.4, 3),
    "rhodo": Workload(0.104, 12, 250, 9, 0.8),
}
SECONDS_PER_MESH_POINT = 1.5e-10


def step_time(measured: list[tuple[float, float]], atoms: float) -> float:
    """Linear between the two nearest measured sizes, and beyond the last."""
    upper = next((k for k in range(1, len(measured)) if measured[k][0] >= atoms), len(measured) - 1)
    (small, quick), (large, slow) = measured[upper - 1], measured[upper]
    return quick + (slow - quick) * max(atoms - small, 0) / (large - small)


def overhead(workload: Workload, atoms: float, grid: tuple[int, ...], args: argparse.Namespace) -> float:
    gpus = math.prod(grid)
    if gpus == 1:
        return 0
    edge = (atoms / workload.density) ** (1 / 3)
    reach = math.prod(min(edge, edge / count + 2 * workload.halo_cutoff) for count in grid)
    halo = (workload.density * reach - atoms / gpus) * workload.bytes_per_foreign_atom
    points = workload.mesh_points_per_atom * atoms
    # A mesh point has 8 bytes. They go down and up, and a ring reduction sends them twice.
    transfers = (halo + 16 * points) / args.link + (halo / 2 + 16 * points * (1 - 1 / gpus)) / args.network
    waits = workload.waits_per_step * args.latency
    return float(1e-9 * transfers + 1e-6 * waits + SECONDS_PER_MESH_POINT * points * (1 - 1 / gpus))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sizes", type=Path, help="the table of sizes.py, on one rank")
    parser.add_argument("--link", type=float, default=50, help="between a host and its GPU, in GB/s")
    parser.add_argument("--network", type=float, default=25, help="for each GPU, in GB/s")
    parser.add_argument("--latency", type=float, default=40, help="of an exchange with its launches, in microseconds")
    args = parser.parse_args()

    rows = read_table(args.sizes)
    print("| Workload | Atoms |", " | ".join(str(math.prod(grid)) for grid in GRIDS), "|")
    print("|---" * (len(GRIDS) + 2) + "|")
    for name, workload in WORKLOADS.items():
        own = [(float(row["atoms"]), float(row["speed"])) for row in rows if row["workload"] == name]
        measured = [(atoms, 1e-6 * atoms / speed) for atoms, speed in own]
        for label, total, each in ("1 million", 1e6, 0), ("8 million", 8e6, 0), ("1 million each", 0, 1e6):
            speeds = []
            for grid in GRIDS:
                atoms = total + each * math.prod(grid)
                seconds = step_time(measured, atoms / math.prod(grid)) + overhead(workload, atoms, grid, args)
                speeds.append(f"{float(f'{1e-6 * atoms / seconds:.2g}'):,.0f}")
            print(f"| {name} | {label} |", " | ".join(speeds), "|")


if __name__ == "__main__":
    main()
