#!/usr/bin/env python3
"""Print each precision's RMS error of the forces against the CPU's, over their RMS, for benchmark inputs."""

from __future__ import annotations

import argparse
import math
import re
import tempfile
from pathlib import Path

from lammps_runs import simulate


def forces(lmp: Path, flags: list[str], path: Path) -> list[float]:
    """At the start, without fixes. A crystal is shaken first, or its forces would be 0."""
    script = path.read_text().partition("\nrun ")[0]
    script = re.sub(r"(?m)^fix\s.*$", "", script.replace("&\n", " "))
    script += "\npair_modify table 0\n" if "read_data" in script else "\ndisplace_atoms all random 0.05 0.05 0.05 1\n"
    with tempfile.NamedTemporaryFile("r") as dump:
        script += f"run 0\nwrite_dump all custom {dump.name} fx fy fz modify sort id format float %.17g\n"
        simulate(lmp, flags, script, path.parent)
        return [float(word) for line in dump.read().splitlines()[9:] for word in line.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="such as inputs/in.lj.32k")
    parser.add_argument("--lmp", type=Path, default="build/bin/mdaccel-lmp")
    args = parser.parse_args()
    for path in args.inputs:
        expected = forces(args.lmp, [], path)
        line = f"{path.name.removeprefix('in.'):14}"
        for precision in ("single", "mixed", "double"):
            found = forces(args.lmp, ["-sf", "gpu", "-pk", "gpu", "1", "precision", precision], path)
            line += f"  {precision} {math.dist(found, expected) / math.hypot(*expected):.1e}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
