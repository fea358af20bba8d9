#!/usr/bin/env python3
"""Run every input under LAMMPS's examples/, shortened, with and without `-sf gpu`, and compare thermo output.

Inputs that the host cannot run on the CPU, or not within the time limit, are counted and left out.
"""

from __future__ import annotations

import argparse
import collections
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

STEPS = 20
# Relative to a column's largest value, at a run's first row and at later ones.
TOLERANCES = {"double": (1e-7, 1e-6), "mixed": (1e-4, 2e-3)}
NOISE_FLOOR = 1e-4
# As in the conformance cases, the components of one tensor share their scale.
PRESSURE = re.compile("P[xyz]{2}")
# After their first run these seed `displace_atoms random` with the last bits of minimized coordinates, so from there on
# the CPU differs from itself on another number of ranks.
SEEDED_BY_ROUNDING = {"examples/ELASTIC/in.elastic"}
# Its cores start on top of their shells. The CPU puts them 1e-10 apart, and takes two terms of 1e11 from each other.
ROUNDED_BY_THE_CPU = {"examples/coreshell/in.coreshell.wolf"}
# PairTlsph::ComputeForces takes the minimum image of a vector that it has not set, and stops if that is large.
STOPPED_BY_CHANCE = re.compile(r"on host: pair smd/tlsph.*too far apart \(\S+\) for minimum image", re.S)
# The charge equilibrations that have a device version, with arguments that make them converge in all digits.
SOLVERS = {
    "qeq/reax": "{0} {1} {2} 1e-12 {4} maxiter 1000",
    "qeq/reaxff": "{0} {1} {2} 1e-12 {4} maxiter 1000",
    "acks2/reaxff": "{0} {1} {2} 1e-14 {4} maxiter 1000",
    "qeq/shielded": "{0} {1} 1e-12 1000 {4}",
}
WITHOUT_FORCES = {"Step", "Temp", "KinEng", "PotEng", "TotEng", "E_pair", "E_vdwl", "E_coul", "E_long", "E_mol"}
CLOCKS = {"CPU", "T/CPU", "S/CPU", "CPULeft", "TimeoutLeft"}
# The ReaxFF examples print how many iterations the charges took, which depends on rounding.
ITERATIONS = {"v_nqeq"}


def shortened(script):
    """Ends the input after its first run, of STEPS steps. Minimizations before it get as many iterations."""
    lines = []
    for line in re.sub(r"&[ \t]*\n", " ", script).splitlines():
        words = line.split("#")[0].split()
        if words[:1] in (["run"], ["minimize"]) and re.search(
            r"^\s*(kspace_style|pair_style.*coul/long)", script, re.M
        ):
            # The CPU's Coulomb tables are off by more than the tolerance, and the device has none.
            lines.append("pair_modify table 0")
        if words[:1] == ["fix"] and words[3:4] and words[3] in SOLVERS:
            # At an input's own tolerance the CPU differs from itself on another number of ranks.
            line = " ".join([*words[:4], *SOLVERS[words[3]].format(*words[4:]).split()])
        if words[:1] == ["minimize"]:
            line = f"minimize 0 0 {STEPS} {10 * STEPS}"
        if words[:1] == ["run"] and words[1:2] != ["0"]:
            return "\n".join([*lines, f"thermo {STEPS}", "thermo_modify format float %.12g", f"run {STEPS}", ""])
        lines.append(line)
    return "\n".join([*lines, ""])


def logs_and_dangling_links(folder, names):
    """copytree's own option would take every relative link for a dangling one."""
    return [name for name in names if name.startswith("log.") or not (Path(folder) / name).exists()]


def simulate(path, flags, seconds, args):
    """The screen output, and whether the run succeeded."""
    with tempfile.TemporaryDirectory() as scratch:
        # Inputs write beside themselves and reach up to potentials/, so they get a copy at the same depth.
        folder = Path(scratch) / path.parent.relative_to(args.source)
        shutil.copytree(path.parent, folder, ignore=logs_and_dangling_links)
        (Path(scratch) / "potentials").symlink_to(args.source / "potentials")
        (folder / path.name).write_text(shortened(path.read_text(errors="replace")))
        launcher = ["mpirun", "--oversubscribe", "-np", str(args.ranks)] if args.ranks > 1 else []
        command = ["timeout", "-k", "2", str(seconds), *launcher, args.lmp, "-nocite", "-log", "none"]
        command += ["-in", path.name, *flags]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
        )
    return done.stdout, done.returncode == 0 and "Loop time" in done.stdout


def thermo_tables(screen):
    """For each run, the values of each column."""
    tables = []
    for body in re.findall(r"^Per MPI rank memory[^\n]*\n(.*?)^Loop time", screen, re.S | re.M):
        columns = collections.defaultdict(list)
        header = body.split("\n")[0].split()
        for line in body.splitlines()[1:]:
            pairs = re.findall(r"(\w+) += +(\S+)", line) or zip(header, line.split())
            try:
                row = [(name, float(word)) for name, word in pairs]
            except ValueError:
                continue
            for name, value in row:
                columns[name].append(value)
        tables.append({name: values for name, values in columns.items() if name not in CLOCKS | ITERATIONS})
    return tables


def disagreement(expected, found, precision):
    if [table.keys() for table in expected] != [table.keys() for table in found]:
        return "the tables differ in shape"
    problems = []
    for run, (reference, tested) in enumerate(zip(expected, found)):
        for name, values in reference.items():
            if len(values) != len(tested[name]):
                return f"run {run} has other rows"
            # A sum that cancels to rounding noise has no digits to compare.
            kin = [n for n in reference if PRESSURE.fullmatch(n)] if PRESSURE.fullmatch(name) else [name]
            scale = max(*(abs(value) for other in kin for value in reference[other]), NOISE_FLOOR)
            for row, (a, b) in enumerate(zip(values, tested[name])):
                limit = TOLERANCES[precision][row > 0 or run > 0]
                if not (a == b or abs(a - b) <= limit * scale or (math.isnan(a) and math.isnan(b))):
                    problems.append(f"run {run}, row {row}: {name} is {b} for {a}")
    return f"{problems[0]} (of {len(problems)} that differ)" if problems else None


def judge(path, args):
    reference, runs = simulate(path, [], args.seconds, args)
    if not runs:
        return "not run by the host", "".join(re.findall(r"^ERROR.*", reference, re.M)[:1])[:100]
    flags = ["-sf", "gpu", "-pk", "gpu", "1", "precision", args.precision, "pool", "off"]
    screen, runs = simulate(path, flags, 120 + 20 * args.seconds, args)
    if not runs and STOPPED_BY_CHANCE.search(screen):
        return "stopped by LAMMPS's unset value", ""
    if not runs:
        return "FAILED", "".join(re.findall(r"^ERROR.*", screen, re.M)[:1])
    expected, found = thermo_tables(reference), thermo_tables(screen)
    if re.search(r"^mdaccel: on device: .*fix (langevin|temp/csld|brownian|wall/reflect/stochastic)", screen, re.M):
        # The device draws its own random numbers, so the last run agrees only at its start.
        for tables in (expected, found):
            tables[-1] = {name: values[:1] for name, values in tables[-1].items()}
    if re.search(r"^mdaccel: on device: .*pair [em]?dpd", screen, re.M):
        # Here the noise is in the first forces too.
        for tables in (expected, found):
            tables[:] = [{name: values[:1] for name, values in tables[0].items() if name in WITHOUT_FORCES}]
    if str(path.relative_to(args.source)) in SEEDED_BY_ROUNDING:
        expected, found = expected[:1], found[:1]
    if problem := disagreement(expected, found, args.precision):
        if str(path.relative_to(args.source)) in ROUNDED_BY_THE_CPU:
            return "differs by the CPU's rounding", problem
        again, _ = simulate(path, [], 2 * args.seconds, args)
        repeats = not disagreement(thermo_tables(reference), thermo_tables(again), args.precision)
        return "DIFFERS" if repeats else "differs from itself on the CPU", problem
    placement = re.findall(r"^mdaccel: on device: (.*)", screen, re.M)[-1:]
    if placement in ([], ["none"]):
        return "agrees, on the host", ""
    return "agrees, offloaded" if "atoms stay on the host" in screen.split("mdaccel: on device")[
        -1
    ] else "agrees, resident", ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only inputs whose path matches this")
    parser.add_argument("--lmp", type=lambda text: Path(text).absolute(), default="build/bin/mdaccel-lmp")
    parser.add_argument("--source", type=lambda text: Path(text).resolve(), default="build/lammps-source")
    parser.add_argument("--precision", choices=TOLERANCES, default="double")
    parser.add_argument("--seconds", type=int, default=30, help="for a CPU run")
    parser.add_argument("--ranks", type=int, default=1, help="for both runs; each keeps its subdomain")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    os.environ["LAMMPS_POTENTIALS"] = str(args.source / "potentials")

    inputs = sorted(
        p for p in (args.source / "examples").rglob("in.*") if p.is_file() and re.search(args.pattern, str(p))
    )
    counts = collections.Counter()
    with ThreadPoolExecutor(args.jobs) as pool:
        for path, (verdict, detail) in zip(inputs, pool.map(lambda path: judge(path, args), inputs)):
            counts[verdict] += 1
            print(f"{verdict:22} {path.relative_to(args.source)} {detail}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return 1 if counts["FAILED"] or counts["DIFFERS"] else 0


if __name__ == "__main__":
    sys.exit(main())
