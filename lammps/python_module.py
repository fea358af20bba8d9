"""Part of the copy of LAMMPS's Python module that mdaccel makes: it does for Python what mdaccel-lmp does for lmp."""

import ctypes
import os
from pathlib import Path

_here = Path(__file__).resolve().parent
_plugins = (_here / "@plugin_folder@").resolve()
_library = (_here / "liblammps.so").resolve()

_path = [folder for folder in os.environ.get("LAMMPS_PLUGIN_PATH", "").split(":") if folder]
if str(_plugins) not in _path:
    os.environ["LAMMPS_PLUGIN_PATH"] = ":".join([str(_plugins), *_path])
if (_library.parent / "potentials").is_dir():
    os.environ.setdefault("LAMMPS_POTENTIALS", str(_library.parent / "potentials"))
# Opened through the link, the library would look for those that it needs in the wrong folder.
ctypes.CDLL(str(_library), ctypes.RTLD_GLOBAL)
