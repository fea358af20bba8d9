"""Installs the package into fresh virtual environments, from a wheel and from a git URL, and uses it with ASE.

The builds take the options of the build folder, so that ccache has their objects, and the environments borrow NumPy,
ASE and the build tools from this one. With MDACCEL_TEST_PYPI=1 they download those, and build as a user's pip does.
"""

import ast
import os
import re
import shutil
import sys
import sysconfig
import tempfile
import unittest
import venv
from pathlib import Path

import numpy as np
from ase.build import bulk
from common import BUILD, POTENTIALS, ROOT, BesideLammps
from support.programs import call

import mdaccel

USES_PYPI = os.environ.get("MDACCEL_TEST_PYPI") == "1"
COPPER = POTENTIALS / "Cu_mishin1.eam.alloy"
VACANCY = f"""
import mdaccel.ase
from ase.build import bulk
from ase.calculators.eam import EAM
from ase.optimize import BFGS

atoms = (bulk("Cu", a=3.615, cubic=True) * 3)[1:]
atoms.calc = mdaccel.ase.Mdaccel(mdaccel.ase.embedded_atom(EAM(potential="{COPPER}"), ["Cu"]), ["Cu"])
assert BFGS(atoms, logfile=None).run(fmax=1e-3, steps=100)
print(atoms.get_potential_energy(), mdaccel.__file__)
"""


def build_options():
    cache = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
    names = "CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS_RELEASE MDACCEL_WERROR GPU_API GPU_PREC"
    names += " VKFFT_HEADERS CUDA_HEADERS HIP_HEADERS HIP_PLATFORM"
    return ["-Cbuild-dir=build", *(f"-Ccmake.define.{name}={cache[name]}" for name in names.split() if cache.get(name))]


@unittest.skipUnless((ROOT / ".git").exists(), "the sources are no git checkout")
class Wheel(BesideLammps):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.top = Path(folder.name)
        venv.create(self.top / "env", symlinks=True)
        self.python = self.top / "env/bin/python"
        self.packages = next(self.top.glob("env/lib/*/site-packages"))
        if not USES_PYPI:
            (self.packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.environment = {**os.environ, "TMPDIR": folder.name, "CCACHE_BASEDIR": folder.name, "CCACHE_NOHASHDIR": "1"}
        self.environment.pop("PYTHONPATH", None)

    def pip(self, command, *arguments):
        options = [] if USES_PYPI else ["--no-index", "--no-build-isolation", *build_options()]
        pip = sys.executable, "-m", "pip", "--python", self.python, "--disable-pip-version-check"
        call(*pip, command, *options, *arguments, env=self.environment, cwd=self.top)

    def assert_relaxes_a_vacancy(self):
        atoms = (bulk("Cu", a=3.615, cubic=True) * 3)[1:]
        box = mdaccel.Box(atoms.cell.lengths())
        system = {"box": box, "positions": atoms.positions, "types": np.zeros(len(atoms), int), "masses": [63.55]}
        lmp = self.start_lammps(system, "metal", f"pair_style eam/alloy\npair_coeff * * {COPPER} Cu")
        unrelaxed = lmp.get_thermo("pe")
        lmp.command("minimize 0 1e-8 1000 10000")
        self.assertGreater(unrelaxed - lmp.get_thermo("pe"), 0.02)
        energy, place = call(self.python, "-c", VACANCY, env=self.environment, cwd=self.top).split()
        self.assertAlmostEqual(float(energy), lmp.get_thermo("pe"), delta=2e-4)
        self.assertEqual(Path(place).parent, self.packages / "mdaccel")

    def test_from_a_wheel(self):
        source = self.top / "source"
        for name in call("git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
            if (ROOT / name).is_file() and not name.startswith("tests/"):
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, source / name)
        self.pip("wheel", "--no-deps", source)
        shutil.rmtree(source)
        (wheel,) = self.top.glob("*.whl")
        version = re.findall(r"project\(mdaccel VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
        self.assertEqual(wheel.name.split("-")[:2], ["mdaccel", version])
        self.pip("install", f"{wheel}[ase]")
        self.assert_relaxes_a_vacancy()

        package = self.packages / "mdaccel"
        self.assertTrue((package / "py.typed").exists())
        stubs = ast.parse((package / "_core.pyi").read_text())
        declared = {node.name for node in stubs.body if isinstance(node, ast.ClassDef | ast.FunctionDef)}
        self.assertEqual(declared, set(mdaccel.__all__))
        self.assertNotIn("::", (package / "_core.pyi").read_text())

    def test_from_a_git_url(self):
        self.pip("install", "ase", f"git+file://{ROOT}@{call('git', '-C', ROOT, 'rev-parse', 'HEAD').strip()}")
        self.assert_relaxes_a_vacancy()


unittest.main()
