#!/usr/bin/env python3
"""Measure speed against the number of atoms, and on several ranks the bytes between hosts and devices."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from lammps_runs import Job, command_for, last_loop, run_in_turn, speed, split_last_run

# A crystal's cells along each edge, or the copies of a data file.
CELLS = ["6,6,7", "10,10,10", "20,20,20", "32,32,32", "64,64,64", "100,100,100", "160,160,160"]
COPIES = ["1,1,1", "2,2,1", "2,2,2", "4,4,2"]
SHAPES = {"lj": CELLS, "eam": CELLS, "rhodo": COPIES}


def resized(script: str, shape: str) -> str:
    x, y, z = shape.split(",")
    if "read_data" in script:
        return script.replace("replicate 4 4 2", f"replicate {x} {y} {z}")
    script = script.replace("replicate 4 4 2\n", "")
    return re.sub(r"(?m)^region\s+box block .*", f"region box block 0 {x} 0 {y} 0 {z}", script)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, help="the folder that workloads.py wrote")
    parser.add_argument("--workloads", nargs="+", default=list(SHAPES), choices=SHAPES)
    parser.add_argument("--shapes", nargs="+", help="such as 40,40,20: cells of lj and eam, or copies of rhodo")
    parser.add_argument("--ranks", nargs="+", type=int, default=[1])
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--at-once", type=int, default=1, help="runs on one rank to set up side by side")
    args = parser.parse_args()

    print("workload\tranks\tatoms\tspeed\tbytes_per_step")
    for ranks in args.ranks:
        command = command_for(args.lmp, ["-sf", "gpu", "-pk", "gpu", "0", "pool", "off"], ranks)
        cases = [(name, shape) for name in args.workloads for shape in args.shapes or SHAPES[name]]
        scripts = [resized((args.inputs / f"in.{name}.1m").read_text(), shape) for name, shape in cases]
        jobs = [Job(command, args.inputs, *split_last_run(script)) for script in scripts]
        for (name, _), screen in zip(cases, run_in_turn(jobs, args.at_once if ranks == 1 else 1)):
            traffic = re.findall(r"^mdaccel: (\d+) bytes per step", screen, re.M) or [""]
            print(name, ranks, last_loop(screen)[2], f"{speed(screen):.1f}", traffic[-1], sep="\t", flush=True)


if __name__ == "__main__":
    main()
