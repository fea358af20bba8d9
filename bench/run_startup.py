#!/usr/bin/env python3
"""Time what "Loop time" leaves out: a repeated `run 0`, and the way from the start of a process to its first step."""

from __future__ import annotations

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time

from lammps_runs import RunFailed, command_for, last_loop, late_programs, simulate
from results import api_and_precision, heading, write_table
from run_everyday import SCRIPTS, add_shared_arguments, device_flags, plain_flags, scratch_copy
from workloads import source_tree

Figure = tuple[str, float, str]
# The first runs compile kernels and size the buffers.
UNTIMED_RUNS = 2
TIMED_RUN = 'variable begin timer\nrun 0\nvariable end timer\nprint "took $(v_end-v_begin) s"\n'
METAL_SKIN = 2.0


def alloy_cutoff(args: argparse.Namespace) -> float:
    """It ends the fifth line of a setfl file."""
    potential = source_tree(args.lmp) / "potentials/CuNi.eam.alloy"
    return float(potential.read_text().splitlines()[4].split()[-1])


def repeat_run_0(args: argparse.Namespace, flags: list[str], change: str = "") -> str:
    set_up = (SCRIPTS / "small-alloy.lmp").read_text().replace("include parts/timed.lmp\n", change)
    with scratch_copy() as folder:
        return simulate(args.lmp, flags, set_up + "run 0\n" * UNTIMED_RUNS + TIMED_RUN * args.repeats, folder)


def median_milliseconds(screen: str) -> float:
    return 1e3 * statistics.median(float(seconds) for seconds in re.findall(r"^took (\S+) s$", screen, re.M))


def run_0_figures(args: argparse.Namespace, device_screen: str) -> list[Figure]:
    cutoff = alloy_cutoff(args)
    changes = ["", f"pair_style zero {cutoff}\npair_coeff * *\n"]
    changes.append(f"pair_style none\ncomm_modify cutoff {cutoff + METAL_SKIN}\natom_modify sort 1000 {cutoff / 2}\n")
    plain, zero, no_list = (median_milliseconds(repeat_run_0(args, plain_flags(args), change)) for change in changes)
    device = median_milliseconds(device_screen)
    return [
        ("run 0, mdaccel", device, "ms"),
        ("run 0, plain LAMMPS", plain, "ms"),
        ("run 0, plain LAMMPS with pair_style zero", zero, "ms"),
        ("run 0, plain LAMMPS without a neighbor list", no_list, "ms"),
        ("run 0, mdaccel beyond pair_style zero", device - zero, "ms"),
        ("run 0, mdaccel beyond LAMMPS without a neighbor list", device - no_list, "ms"),
    ]


def start_up(name: str, args: argparse.Namespace, cache: str) -> tuple[float, int]:
    """The seconds to the first step, and the programs that were built after it."""
    length = ["-var", "steps", str(args.steps)] if args.steps else []
    flags = [*device_flags(args), "-nonbuf", "-var", "warm", "0", *length, "-in", f"{name}.lmp"]
    environment = {**os.environ, "MDACCEL_KERNEL_CACHE": cache, "CUDA_CACHE_DISABLE": "1"}
    with scratch_copy() as folder:
        start = time.perf_counter()
        with subprocess.Popen(
            command_for(args.lmp, flags), cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
        ) as process:
            assert process.stdout is not None
            lines = [(line, time.perf_counter() - start) for line in process.stdout]
    if process.returncode:
        raise RunFailed(f"{name} failed:\n" + "".join(line for line, _ in lines[-20:]))
    screen = "".join(line for line, _ in lines)
    end = next(seconds for line, seconds in lines if line.startswith("Loop time"))
    return end - last_loop(screen)[0], late_programs(screen)


def first_step_figures(name: str, args: argparse.Namespace) -> list[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        (cold, late), (warm, _) = (start_up(name, args, cache) for _ in range(2))
    return [
        (f"first step of {name}, empty cache", cold, "s"),
        (f"first step of {name}, filled cache", warm, "s"),
        (f"built after the first step of {name}", late, "programs"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = sorted(path.stem for path in SCRIPTS.glob("*.lmp"))
    parser.add_argument(
        "--first-step", nargs="*", default=["small-alloy", "water-npt"], choices=names, metavar="SCRIPT"
    )
    parser.add_argument("--repeats", type=int, default=50, help="of run 0")
    parser.add_argument("--steps", type=int, help="of those scripts, in place of their own")
    add_shared_arguments(parser)
    args = parser.parse_args()
    if args.repeats < 1:
        parser.error("--repeats must be at least 1")
    if args.steps is not None and args.steps < 1:
        parser.error("--steps must be at least 1")

    screen = repeat_run_0(args, device_flags(args))
    figures = run_0_figures(args, screen)
    for name in args.first_step:
        figures += first_step_figures(name, args)
    for what, value, unit in figures:
        print(f"{what:55} {value:8.2f} {unit}")
    rows = [{"what": what, "value": f"{value:.2f}", "unit": unit} for what, value, unit in figures]
    write_table(args.out / "startup.tsv", f"{heading(screen, args.lmp)}; {api_and_precision(screen)}", rows)


if __name__ == "__main__":
    main()
