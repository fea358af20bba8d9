#!/usr/bin/env python3
"""Time benchmark inputs with `-sf gpu`, and check their thermo output at step 100 against the CPU's.

Where the device draws its own random numbers, the mean temperature and pressure are checked instead.
The inputs come from workloads.py. A figure is atoms * steps / "Loop time" of the last run, in millions.
"""

from __future__ import annotations

import argparse
import csv
import re
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

CHECKED_STEP = 100
TOLERANCES = {"double": 1e-7, "mixed": 2e-3, "single": 2e-2}
TOLERANCE_OF_MEANS = 0.02


def simulate(lmp: Path, flags: list[str], script: str, folder: Path) -> str:
    command = [str(lmp.absolute()), "-nocite", "-log", "none", *flags]
    done = subprocess.run(command, input=script, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(command)} failed:\n{done.stdout[-1500:]}{done.stderr[-1500:]}")
    return done.stdout


def thermo_rows(screen: str) -> list[dict[str, float]]:
    """Of all runs, in the one-line style or in `multi`."""
    rows = []
    for body in re.findall(r"^Per MPI rank memory[^\n]*\n(.*?)^Loop time", screen, re.S | re.M):
        if blocks := re.findall(r"^-+ Step +(\d+)[^\n]*\n([^-].*?)(?=^---|\Z)", body, re.S | re.M):
            pairs = [[("Step", step), *re.findall(r"(\w+) += +(\S+)", block)] for step, block in blocks]
        else:
            header = re.findall(r"^ *Step .*", body, re.M)[0].split()
            pairs = [list(zip(header, line.split())) for line in re.findall(r"^ +\d+ [-0-9.e+ ]+$", body, re.M)]
        rows += [{name: float(word) for name, word in row} for row in pairs]
    return rows


def checked_values(screen: str, is_random: bool) -> list[float]:
    rows = thermo_rows(screen)
    if is_random:
        return [statistics.mean(row[name] for row in rows) for name in ("Temp", "Press")]
    return list(next(row for row in rows if row["Step"] == CHECKED_STEP).values())


def thermo_error(lmp: Path, script: str, screen: str, folder: Path, is_random: bool) -> float:
    cpu_script = script if is_random else script[: script.rindex("\nrun ")] + "\n"
    expected = checked_values(simulate(lmp, [], cpu_script, folder), is_random)
    return max(abs(a - b) / (abs(a) or 1) for a, b in zip(expected, checked_values(screen, is_random)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path, help="such as inputs/in.lj.1m")
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    parser.add_argument("--api", choices=["cuda", "opencl"], default="cuda")
    parser.add_argument("--precision", choices=TOLERANCES, default="mixed")
    parser.add_argument("--package", default="", help="more keywords for package gpu")
    parser.add_argument("--no-check", action="store_true", help="skip the CPU runs, which take minutes at 1m")
    args = parser.parse_args()

    with (Path(__file__).parent / "peers.tsv").open() as table:
        kokkos = {row["workload"]: float(row["kokkos"]) for row in csv.DictReader(table, delimiter="\t")}
    flags = f"-sf gpu -pk gpu 1 api {args.api} precision {args.precision} {args.package}".split()
    all_agree = True
    for path in args.inputs:
        name, script = path.name.removeprefix("in."), path.read_text()
        screen = simulate(args.lmp, flags, script, path.parent)
        seconds, steps, atoms = re.findall(r"^Loop time of (\S+) .* for (\d+) steps with (\d+) atoms", screen, re.M)[-1]
        rate = 1e-6 * int(atoms) * int(steps) / float(seconds)
        held = int(re.findall(r"at most (\d+) held", screen)[-1]) / int(atoms)
        line = f"{name:14} {args.api:6} {args.precision:6} {rate:8.1f} M atom-steps/s {held:5.0f} bytes/atom"
        if name in kokkos:
            line += f" {rate / kokkos[name]:5.2f} x recorded KOKKOS"
        if not args.no_check:
            is_random = bool(re.search(r"^mdaccel: on device: .*(fix langevin|pair dpd)", screen, re.M))
            error = thermo_error(args.lmp, script, screen, path.parent, is_random)
            all_agree &= error <= (TOLERANCE_OF_MEANS if is_random else TOLERANCES[args.precision])
            line += f"  thermo off by {error:.1e}"
        print(line, args.package, flush=True)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
