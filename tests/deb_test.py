"""Builds the .deb, installs it with dpkg and runs it. A root of its own leaves this machine's packages alone.

The argument is the build folder.
"""

import os
import sys
import tempfile
import unittest
from pathlib import Path

from support.programs import call

BUILD = Path(sys.argv.pop(1)).absolute()
COPPER = """
units metal
lattice fcc 3.615
region box block 0 3 0 3 0 3
create_box 1 box
create_atoms 1 box
pair_style eam
pair_coeff 1 1 Cu_u3.eam
run 0
"""


class DebianPackage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name)
        call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", "-B", cls.root)
        (cls.package,) = cls.root.glob("*.deb")
        (cls.root / "var/lib/dpkg").mkdir(parents=True)
        # The package's script must not renew this machine's cache of libraries.
        (cls.root / "ldconfig").symlink_to("/bin/true")
        forces = "--force-not-root,depends,bad-path,script-chrootless"
        path = {"PATH": f"{cls.root}:{os.environ['PATH']}"}
        call("dpkg", f"--root={cls.root}", f"--log={cls.root}/log", forces, "--install", cls.package, env=path)

    def call_installed(self, *command, script=None, **variables):
        environment = {name: value for name, value in os.environ.items() if not name.startswith(("LAMMPS", "LD_"))}
        environment["PATH"] = f"{self.root}/usr/bin:{environment['PATH']}"
        return call(*command, input=script, env=environment | variables, cwd=self.root)

    def test_it_depends_on_mpi_and_on_nothing_that_this_machine_lacks(self):
        depends = call("dpkg-deb", "--field", self.package, "Depends").strip()
        self.assertRegex(depends, "lib(openmpi|mpich)")
        call("dpkg-checkbuilddeps", "-I", "-d", depends, "-c", "", "/dev/null")

    def test_lmp_runs_the_melt_without_any_variable(self):
        screen = self.call_installed("lmp", "-sf", "gpu", "-in", "usr/share/doc/mdaccel/examples/melt.lmp")
        self.assertIn("mdaccel: on device: pair lj/cut, fix nve", screen)

    def test_lmp_uses_the_packages_own_libraries_and_potentials(self):
        screen = self.call_installed("lmp", "-sf", "gpu", script=COPPER + "shell 'cat /proc/$PPID/maps'\n")
        self.assertIn("mdaccel: on device: pair eam", screen)
        self.assertIn(f"{self.root}/usr/lib/mdaccel/lammps-host/liblammps.so", screen)
        for folder in (BUILD / "lammps-host", BUILD / "lib"):
            self.assertNotIn(f"{folder.resolve()}/", screen)

    def test_python_finds_the_plugin_and_the_potentials(self):
        program = "import lammps; lammps.lammps(cmdargs=['-sf', 'gpu']).commands_string(open(0).read())"
        module = "usr/lib/python3/dist-packages"
        screen = self.call_installed(sys.executable, "-c", program, script=COPPER, PYTHONPATH=module)
        self.assertIn("mdaccel: on device: pair eam", screen)


unittest.main()
