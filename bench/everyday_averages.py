#!/usr/bin/env python3
"""Compare what the everyday scripts measure under `-sf gpu` with one run of plain LAMMPS.

The figures are the mean and the root mean square of each column of the thermo output and of the *.txt files. Their
statistical error is their spread over several runs, each with its atoms displaced a little and with other noise.
"""

from __future__ import annotations

import argparse
import json
import math
import re
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lammps_runs import simulate, thermo_rows
from run_everyday import SCRIPTS, add_shared_arguments, device_flags, plain_flags, scratch_copy

# Over eight trials, Student's t exceeds this once in two thousand figures.
MOST_ERRORS = 6
# The files have six digits.
ROUNDING = 1e-5

Figures = dict[str, float]


def figures_of(screen: str, folder: Path) -> Figures:
    thermo = thermo_rows(screen)
    columns = {f"thermo {name}": [row[name] for row in thermo] for name in thermo[0]}
    for file in sorted(folder.glob("*.txt")):
        rows = [line.split() for line in file.read_text().splitlines() if not line.startswith("#")]
        # Shorter lines only announce a block.
        width = max(map(len, rows), default=0)
        for k, column in enumerate(zip(*(row for row in rows if len(row) == width))):
            columns[f"{file.name} column {k + 1}"] = [float(word) for word in column]
    figures = {f"mean of {name}": statistics.fmean(values) for name, values in columns.items()}
    return figures | {f"RMS of {name}": math.hypot(*values) / len(values) ** 0.5 for name, values in columns.items()}


def measure(name: str, args: argparse.Namespace, trial: int | None) -> Figures:
    """Of plain LAMMPS without a trial, and else of that trial on the device."""
    script = (SCRIPTS / f"{name}.lmp").read_text()
    if trial:
        script = re.sub(r"(langevin \S+ \S+ \S+) \d+", rf"\1 {trial}", script)
        nudge = f"displace_atoms all random 1e-4 1e-4 1e-4 {trial} units box"
        script = script.replace("include parts/timed", f"{nudge}\ninclude parts/timed")
    lengths = [] if args.steps is None else ["-var", "warm", "0", "-var", "steps", str(args.steps)]
    with scratch_copy() as folder:
        flags = plain_flags(args) if trial is None else device_flags(args)
        return figures_of(simulate(args.lmp, [*flags, *lengths], script, folder), folder)


def on_cpu(name: str, args: argparse.Namespace) -> Figures:
    kept = args.out / f"averages-{name}-{args.steps or 'whole'}.json"
    if not kept.exists():
        args.out.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(measure(name, args, None)))
    figures: Figures = json.loads(kept.read_text())
    return figures


def errors_apart(reference: float, trials: list[float], scale: float) -> float:
    error = max(statistics.stdev(trials) * math.sqrt(1 + 1 / len(trials)), ROUNDING * scale)
    return abs(reference - statistics.fmean(trials)) / error if error > 0 else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scripts", nargs="+", choices=sorted(path.stem for path in SCRIPTS.glob("*.lmp")))
    add_shared_arguments(parser)
    parser.add_argument("--steps", type=int, help="in place of the scripts' own")
    parser.add_argument("--trials", type=int, default=8, choices=range(2, 100), metavar="N")
    parser.add_argument("--jobs", type=int, default=1, help="runs at once")
    parser.add_argument("--cpu-only", action="store_true", help="only keep plain LAMMPS's figures for later")
    args = parser.parse_args()
    worst = 0.0
    with ThreadPoolExecutor(args.jobs) as pool:
        references = list(pool.map(lambda name: on_cpu(name, args), args.scripts))
        trials = range(0 if args.cpu_only else args.trials)
        started = [[pool.submit(measure, name, args, trial) for trial in trials] for name in args.scripts]
        for name, reference, runs in zip(args.scripts, references, filter(None, started)):
            found = {what: [run.result()[what] for run in runs] for what in reference}
            scales = {what: reference[what.replace("mean", "RMS", 1)] for what in reference}
            apart, what = max((errors_apart(reference[what], found[what], scales[what]), what) for what in reference)
            both = f"{statistics.fmean(found[what]):.6g} for {reference[what]:.6g}"
            print(f"{name:13} {len(reference)} figures, at most {apart:.1f} errors apart: {what} is {both}", flush=True)
            worst = max(worst, apart)
    return 0 if worst <= MOST_ERRORS else 1


if __name__ == "__main__":
    sys.exit(main())
