#!/usr/bin/env python3
"""Model the speed on several GPUs, from kernel times and message sizes that are measured on one."""

from __future__ import annotations

import argparse
import os
import re
from dataclasses import dataclass
from pathlib import Path

from lammps_runs import last_loop, simulate, split_last_run
from sizes import resized

# For each number of ranks, the shape of one rank's share of the 1m inputs.
CRYSTAL = {1: "80,80,40", 2: "80,40,40", 4: "40,40,40", 8: "40,40,20"}
SHARES = {"lj": CRYSTAL, "eam": CRYSTAL, "rhodo": {1: "4,4,2", 2: "4,2,2", 4: "2,2,2", 8: "2,2,1"}}
SOLVER_KERNELS = ("take_density", "solve_fields", "solve_and_tally", "fft")
# From so many ranks on, mdaccel gives the mesh a device of its own.
RANKS_FOR_MESH_APART = 8
STEPS = 100


@dataclass
class Step:
    """What one step takes on the busiest rank. Times are in microseconds."""

    kernels: float
    solver: float
    waits: float = 0
    atom_bytes: float = 0
    mesh_bytes: float = 0
    has_mesh_apart: bool = False

    def time(self, latency: float, bandwidth: float) -> float:
        """No message overlaps a kernel, and all of the mesh passes one link. The bandwidth is in GB/s."""
        work = max(self.kernels, self.solver) if self.has_mesh_apart else self.kernels + self.solver
        return work + self.waits * latency + (self.atom_bytes + self.mesh_bytes) / (1e3 * bandwidth)


def last_number(pattern: str, screen: str) -> float:
    return float((re.findall(pattern, screen) or [0])[-1])


def kernel_times(screen: str) -> tuple[float, float]:
    """Of the last run: those that work on atoms, and those that solve the mesh."""
    last_run = screen[screen.rindex("Loop time") :]
    times = {name: float(time) for name, time in re.findall(r"kernel (\S+) .* (\S+) us per step", last_run)}
    solver = sum(times.get(name, 0) for name in SOLVER_KERNELS)
    return sum(times.values()) - solver, solver


def measure(workload: str, args: argparse.Namespace) -> dict[int, Step]:
    script = split_last_run((args.inputs / f"in.{workload}.1m").read_text())[0] + f"run {STEPS}\n"
    steps: dict[int, Step] = {}
    for ranks, share in SHARES[workload].items():
        os.environ["MDACCEL_PROFILE"] = "1"
        step = Step(*kernel_times(simulate(args.lmp, ["-sf", "gpu"], resized(script, share), args.inputs)))
        del os.environ["MDACCEL_PROFILE"]
        steps[ranks] = step
        if ranks == 1:
            continue
        step.solver = steps[1].solver
        step.has_mesh_apart = step.solver > 0 and ranks >= RANKS_FOR_MESH_APART
        if step.has_mesh_apart:
            step.kernels *= ranks / (ranks - 1)
        flags = f"-sf gpu -pk gpu 0 pool off gpu/aware off fft {'apart' if step.has_mesh_apart else 'device'}"
        screen = simulate(args.lmp, flags.split(), script, args.inputs, ranks)
        step.waits = last_number(r"the host waited (\d+) times", screen) / last_loop(screen)[1]
        step.atom_bytes = last_number(r"bytes of atoms per step, at most (\d+)", screen)
        step.mesh_bytes = last_number(r"(\d+) bytes of the mesh", screen)
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, help="the folder that workloads.py wrote")
    parser.add_argument("--workloads", nargs="+", default=list(SHARES), choices=SHARES)
    parser.add_argument("--latency", type=float, default=10, help="of each message or wait, in microseconds")
    parser.add_argument("--bandwidth", type=float, default=200, help="of a device's link, in GB/s")
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    args = parser.parse_args()

    print("workload\tranks\tkernels_us\tsolver_us\twaits\tatoms_MB\tmesh_MB\tstep_us\tspeed-up")
    for workload in args.workloads:
        steps = measure(workload, args)
        for ranks, step in steps.items():
            time = step.time(args.latency, args.bandwidth)
            figures = (step.kernels, step.solver, step.waits, step.atom_bytes / 1e6, step.mesh_bytes / 1e6, time)
            gain = steps[1].time(args.latency, args.bandwidth) / time
            print(workload, ranks, *(f"{figure:.2f}" for figure in (*figures, gain)), sep="\t", flush=True)


if __name__ == "__main__":
    main()
