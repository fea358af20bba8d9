#!/usr/bin/env python3
"""Time the scripts of everyday/ with `-sf gpu`.

A figure is the "Loop time" of a script's last run, in microseconds per step.
"""

from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import charts
from lammps_runs import RunFailed, last_loop, late_programs, simulate
from results import api_and_precision, heading, write_results
from workloads import source_tree

SCRIPTS = Path(__file__).resolve().parent / "everyday"


@contextmanager
def scratch_copy() -> Iterator[Path]:
    """A copy of everyday/, since the scripts write their output beside themselves."""
    with tempfile.TemporaryDirectory() as scratch:
        yield shutil.copytree(SCRIPTS, Path(scratch) / "everyday")


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--package", default="", help='keywords for package gpu, such as "api opencl precision double"')
    parser.add_argument("--out", type=Path, default="suite-results", help="the folder for the results")


def plain_flags(args: argparse.Namespace) -> list[str]:
    return ["-var", "source", str(source_tree(args.lmp))]


def device_flags(args: argparse.Namespace) -> list[str]:
    return [*plain_flags(args), "-sf", "gpu", "-pk", "gpu", "1", *args.package.split()]


def run_script(name: str, args: argparse.Namespace, steps: int | None) -> str | None:
    """What the script prints, with its own lengths of runs or with `steps` in each. A failure is printed instead."""
    lengths = [] if steps is None else ["-var", "warm", str(steps), "-var", "steps", str(steps)]
    try:
        with scratch_copy() as folder:
            return simulate(args.lmp, [*device_flags(args), *lengths, "-in", f"{name}.lmp"], "", folder)
    except RunFailed as failure:
        print(failure, file=sys.stderr, flush=True)
        return None


def row_of(recorded: dict[str, str], screen: str) -> dict[str, str]:
    seconds, steps, atoms = last_loop(screen)
    return {
        "script": recorded["script"],
        "atoms": str(atoms),
        "steps": str(steps),
        "us_per_step": f"{1e6 * seconds / steps:.1f}",
        "waits": re.findall(r"the host waited (\d+) time", screen)[-1],
        "late_programs": str(late_programs(screen)),
        "a65f1c6": recorded["a65f1c6"],
        "target": recorded["target"],
    }


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scripts", nargs="*", default=names, help=f"some of {', '.join(names)}")
    add_shared_arguments(parser)
    parser.add_argument("--steps", type=int, help="of each run, in place of the scripts' own")
    args = parser.parse_args()
    if unknown := [name for name in args.scripts if name not in names]:
        parser.error(f"{unknown[0]} is not one of {', '.join(names)}")
    if args.steps is not None and args.steps < 1:
        parser.error("--steps must be at least 1")
    return args


def main() -> int:
    recorded = {row["script"]: row for row in charts.read_table(SCRIPTS / "targets.tsv")}
    args = parse_arguments(list(recorded))
    rows, title = [], ""
    # A script that fails is left out, so that the others' figures are not lost.
    for name in args.scripts:
        if not (screen := run_script(name, args, args.steps)):
            continue
        rows.append(row := row_of(recorded[name], screen))
        line = "{script:13} {atoms:>7} atoms {us_per_step:>8} us/step (target {target:>3}) {waits:>6} waits"
        print(
            line.format(**row), f"in {row['steps']} steps, {row['late_programs']} programs built in mid-run", flush=True
        )
        title = title or f"{heading(screen, args.lmp)}; {api_and_precision(screen)}"
    if rows:
        write_results(args.out / "everyday.tsv", title, rows)
    return 0 if len(rows) == len(args.scripts) else 1


if __name__ == "__main__":
    sys.exit(main())
