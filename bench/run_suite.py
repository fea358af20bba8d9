#!/usr/bin/env python3
"""Time benchmark inputs with `-sf gpu`, and check their thermo output at step 100 against the CPU's.

Where the device draws its own random numbers, the mean temperature and pressure are checked instead.
Without inputs it runs the sixteen of workloads.py.
A figure is atoms * steps / "Loop time" of the last run, in millions.
"""

from __future__ import annotations

import argparse
import hashlib
import itertools
import os
import re
import statistics
import sys
from pathlib import Path

import charts
import workloads
from lammps_runs import Job, command_for, last_loop, run_in_turn, simulate, speed, split_last_run, thermo_rows
from results import heading, write_results

HERE = Path(__file__).resolve().parent
CHECKED_STEP = 100
TOLERANCES = {"double": 1e-7, "mixed": 2e-3, "single": 2e-2}
TOLERANCE_OF_MEANS = 0.02
PEER_RANKS = {"32k": (1, 4, 8), "1m": (8, 16)}


def is_random(script: str) -> bool:
    return bool(re.search(r"^(fix\s.*langevin|pair_style\s+dpd)", script, re.M))


def checked_values(script: str, screen: str) -> list[float]:
    rows = thermo_rows(screen)
    if is_random(script):
        return [statistics.mean(row[name] for row in rows) for name in ("Temp", "Press")]
    return list(next(row for row in rows if row["Step"] == CHECKED_STEP).values())


def cpu_screen(path: Path, args: argparse.Namespace) -> str:
    """It takes minutes at a million atoms, so it is kept with the results."""
    script = path.read_text()
    kept: Path = (args.out or HERE) / "cpu" / f"{path.name}.{hashlib.sha256(script.encode()).hexdigest()[:12]}"
    if args.out and kept.exists():
        return kept.read_text()
    # The CPU's Coulomb tables are off by more than double precision allows, and the device has none.
    exact = script.replace("\nrun ", "\npair_modify table 0\nrun ", 1) if "kspace_style" in script else script
    screen = simulate(
        args.lmp, [], exact if is_random(script) else split_last_run(exact)[0], path.parent, args.cpu_ranks
    )
    if args.out:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(screen)
    return screen


def thermo_error(script: str, expected: str, found: str) -> float:
    pairs = zip(checked_values(script, expected), checked_values(script, found))
    return max(abs(a - b) / (abs(a) or 1) for a, b in pairs)


def best_of_peer(path: Path, lmp: Path) -> float:
    counts = {min(ranks, os.cpu_count() or 1) for ranks in PEER_RANKS.get(path.suffix[1:], (1,))}
    return max(speed(simulate(lmp, ["-sf", "gpu"], path.read_text(), path.parent, ranks)) for ranks in counts)


def choices_of(names: list[str], text: str) -> list[str]:
    if unknown := set(text.split(",")) - set(names):
        raise argparse.ArgumentTypeError(f"{unknown.pop()} is not one of {', '.join(names)}")
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", type=Path, help="such as inputs/in.lj.1m")
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument(
        "--api", type=lambda text: choices_of(["cuda", "hip", "opencl"], text), default="cuda", help="or cuda,opencl"
    )
    parser.add_argument(
        "--precision", type=lambda text: choices_of(list(TOLERANCES), text), default="mixed", help="or several"
    )
    parser.add_argument("--package", default="", help="more keywords for package gpu")
    parser.add_argument("--ranks", type=int, default=1, help="that share the device")
    parser.add_argument("--at-once", type=int, default=1, help="runs to set up side by side; each holds its memory")
    parser.add_argument("--no-check", action="store_true", help="skip the CPU runs, which take minutes at 1m")
    parser.add_argument("--cpu-only", action="store_true", help="just keep the CPU runs in --out, which needs no GPU")
    parser.add_argument("--cpu-ranks", type=int, default=1, help="for the CPU runs")
    parser.add_argument("--peer-lmp", type=Path, help="a LAMMPS with the GPU package, to measure too")
    parser.add_argument(
        "--out", type=Path, help="the folder for the table and the chart; without inputs, suite-results"
    )
    args = parser.parse_args()
    if not args.inputs:
        args.out = args.out or Path("suite-results")
        args.inputs = workloads.suite(args.lmp, args.out / "inputs")
    if missing := [path for path in args.inputs if not path.is_file()]:
        parser.error(f"there is no input {missing[0]}; workloads.py writes the suite's")
    if args.cpu_only and (args.no_check or not args.out):
        parser.error("--cpu-only needs --out, and cannot go with --no-check")
    return args


def main() -> int:
    args = parse_arguments()
    peers = {row["workload"]: row for row in charts.read_table(HERE / "peers.tsv")}
    references = {} if args.no_check else {path: cpu_screen(path, args) for path in args.inputs}
    if args.cpu_only:
        return 0
    measured = {path: f"{best_of_peer(path, args.peer_lmp):.1f}" for path in args.inputs if args.peer_lmp}

    runs = list(itertools.product(args.inputs, args.api, args.precision))
    jobs = []
    for path, api, precision in runs:
        flags = f"-sf gpu -pk gpu 1 api {api} precision {precision} {args.package}".split()
        jobs.append(Job(command_for(args.lmp, flags, args.ranks), path.parent, *split_last_run(path.read_text())))

    rows, all_agree = [], True
    for (path, api, precision), screen in zip(runs, run_in_turn(jobs, args.at_once if args.ranks == 1 else 1)):
        name, rate = path.name.removeprefix("in."), speed(screen)
        held = int(re.findall(r"at most (\d+) held", screen)[-1]) * args.ranks / last_loop(screen)[2]
        recorded = peers.get(name, {"kokkos": "", "gpu_package": ""})
        row = {
            "workload": name,
            "api": api,
            "precision": precision,
            "speed": f"{rate:.1f}",
            "bytes_per_atom": f"{held:.0f}",
        }
        row |= {
            "kokkos": recorded["kokkos"],
            "gpu_package": measured.get(path, recorded["gpu_package"]),
            "thermo_error": "",
        }
        line = f"{name:14} {api:6} {precision:6} {rate:8.1f} M atom-steps/s {held:5.0f} bytes/atom"
        if row["kokkos"]:
            line += f" {rate / float(row['kokkos']):5.2f} x recorded KOKKOS"
        if path in measured:
            line += f" {rate / float(measured[path]):5.1f} x GPU package"
        if path in references:
            script = path.read_text()
            error = thermo_error(script, references[path], screen)
            all_agree &= error <= (TOLERANCE_OF_MEANS if is_random(script) else TOLERANCES[precision])
            row["thermo_error"] = f"{error:.1e}"
            line += f"  thermo off by {error:.1e}"
        print(line, args.package, flush=True)
        rows.append(row)
    if args.out:
        source = "measured in this run" if measured else "recorded"
        write_results(args.out / "suite.tsv", f"{heading(screen, args.lmp)}; GPU package {source}", rows)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
