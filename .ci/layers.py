#!/usr/bin/env python3
"""Fail if a source file includes one from a later layer, or a folder has grown too large to take in."""

from __future__ import annotations

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

# Each may include itself and those before it. A file belongs to the longest of these that its path starts with.
LAYERS = [
    "geryon/",
    "include/",
    "lib/core/",
    "lib/domain/",
    "lib/atoms/",
    "lib/neighbor/",
    "lib/ops/",
    "lib/step/",
    "lib/forces/",
    "lib/forces/manybody/",
    "lib/forces/pair/",
    "lib/forces/contact/",
    "lib/forces/bonded/",
    "lib/forces/kspace/",
    "lib/system/",
    "lib/methods/",
    "lib/output/",
    "potentials/",
    "lib/api/",
    "lammps/core/host/",
    "lammps/core/bind/",
    "lammps/core/run/",
    "lammps/core/",
    "lammps/",
]
FIRST_WITH_LAMMPS = LAYERS.index("lammps/core/host/")
MOST_FILES = 27


def layer_of(path: str) -> int | None:
    """The device code in kernels/X/ belongs to lib/X/."""
    path = re.sub(r"^kernels/", "lib/", re.sub(r"^mdaccel/", "include/mdaccel/", path))
    folders = [folder for folder in LAYERS if path.startswith(folder)]
    return LAYERS.index(max(folders, key=len)) if folders else None


def complaints_about(path: str, text: str) -> list[str]:
    own = layer_of(path)
    if own is None:
        return [f"{path}: its folder is not among the layers"]
    complaints = []
    for included in re.findall(r'^#include "([^"]+)"', text, re.M):
        other = layer_of(included)
        if other is None and own < FIRST_WITH_LAMMPS:
            complaints.append(f"{path}: only lammps/ may include {included}, which is in no layer")
        elif other is not None and other > own:
            complaints.append(f"{path}: {LAYERS[own]} may not include {included}, since {LAYERS[other]} comes later")
    return complaints


def main() -> int:
    paths = subprocess.run(["git", "ls-files"], capture_output=True, text=True, check=True).stdout.splitlines()
    complaints = [
        complaint
        for path in paths
        if re.fullmatch(r"(geryon|include|kernels|lammps|lib|potentials)/.*\.(h|cpp|cl)", path)
        for complaint in complaints_about(path, Path(path).read_text())
    ]
    sizes = Counter(Path(path).parent for path in paths)
    complaints += [f"{folder}: split these {size} files" for folder, size in sizes.items() if size > MOST_FILES]
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
