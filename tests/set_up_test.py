"""Runs the functions behind scripts/build on a made-up system, whose programs only note how they were called."""

import functools
import hashlib
import http.server
import shutil
import subprocess
import tarfile
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASIC = "bash cat cp cut dirname basename env find flock getconf grep gzip mkdir mv rm sed sha256sum sort tar tr curl"
DEVELOPER = {"c++": "", "cmake": "echo cmake version 3.28.3", "ninja": "", "mpicxx": "", "python3": ""}
UBUNTU, ROCKY = "ID=ubuntu\nID_LIKE=debian\n", 'ID="rocky"\nID_LIKE="rhel centos fedora"\n'


class MadeUpSystem(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        (self.home / "bin").mkdir()
        for name in BASIC.split():
            (self.home / "bin" / name).symlink_to(shutil.which(name))
        self.install(id='[ "$1" = -u ] && echo 1000 || echo users')
        (self.home / "os-release").write_text(ROCKY)

    def install(self, **programs):
        for name, body in programs.items():
            path = self.home / "bin" / name
            path.write_text(f'#!/bin/sh\necho "{name} $*" >>"$HOME/calls"\n{body}\n')
            path.chmod(0o755)

    def calls(self):
        return (self.home / "calls").read_text()

    def shell(self, commands, **variables):
        script = f'set -euo pipefail; . "$0"; OS_RELEASE=$HOME/os-release; {commands}'
        environment = {"HOME": self.home, "PATH": f"{self.home}/bin", "MDACCEL_BUILD": self.home / "build", **variables}
        command = ["bash", "-c", script, ROOT / "scripts/lib/build.sh"]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    def succeeds(self, commands, **variables):
        done = self.shell(commands, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.strip()

    def assert_fails(self, pattern, commands, **variables):
        done = self.shell(commands, **variables)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"(?s)error: {pattern}")


class Tools(MadeUpSystem):
    def chosen(self, **variables):
        return self.succeeds('provide_tools; echo "$MDACCEL_TOOLS"', **variables)

    def install_conda(self):
        self.install(micromamba='mkdir -p "$5"')

    def test_ubuntu_with_sudo_installs_what_is_missing_and_available(self):
        (self.home / "os-release").write_text(UBUNTU)
        self.install(sudo="", **{"dpkg-query": '[ "$4" = g++ ] && echo installed', "apt-cache": "exit 100"})
        self.assertEqual(self.chosen(), "apt")
        self.assertRegex(self.calls(), "sudo env .* apt-get install .*recommends cmake ninja-build")
        self.assertNotRegex(self.calls(), "install .*vkfft")

    def test_a_user_who_may_not_sudo_gets_conda_once(self):
        (self.home / "os-release").write_text(UBUNTU)
        self.install(sudo="exit 1")
        self.install_conda()
        self.assertEqual([self.chosen(), self.chosen()], ["conda", "conda"])
        self.assertEqual(self.calls().count("micromamba create"), 1)
        self.assertRegex(self.calls(), "--override-channels --channel conda-forge .*gxx.* openmpi")
        self.assertNotIn("sudo env", self.calls())

    def test_a_clusters_own_tools_come_before_conda_unless_one_is_too_old(self):
        self.install(**DEVELOPER)
        self.install_conda()
        self.assertEqual(self.chosen(), "system")
        self.install(cmake="echo cmake version 3.9.2")
        self.assertEqual(self.chosen(), "conda")

    def test_what_is_missing_is_named_with_its_command(self):
        self.install(**{"c++": "", "python3": ""})
        self.assert_fails(
            "missing: cmake, ninja, mpicxx[.].*apt-get install .*ninja-build.*micromamba", "provide_tools"
        )
        self.assert_fails("missing: micromamba, mamba or conda.*curl", "provide_tools", MDACCEL_TOOLS="conda")
        self.assert_fails("MDACCEL_TOOLS takes apt, conda or system, not 'yum'", "provide_tools", MDACCEL_TOOLS="yum")

    def test_a_lammps_of_ones_own_is_not_mixed_with_condas_mpi(self):
        self.install_conda()
        self.assert_fails("missing: c[+][+]", "provide_tools", LAMMPS_BINARY_DIR="/opt/lammps/build")

    def test_a_build_folder_keeps_its_tools(self):
        self.install(**DEVELOPER)
        self.install_conda()
        (self.home / "build").mkdir()
        compiler = self.home / ".cache/mdaccel/conda/bin/g++"
        (self.home / "build/CMakeCache.txt").write_text(f"CMAKE_CXX_COMPILER:FILEPATH={compiler}\n")
        self.assertEqual(self.chosen(), "conda")
        self.assert_fails(".*build was built with other tools", "provide_tools", MDACCEL_TOOLS="system")


class QuietServer(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Host(MadeUpSystem):
    def setUp(self):
        super().setUp()
        self.install(**DEVELOPER)
        for name in ("src/lammps.h", "src/PTM/a.h", "src/QTB/a.h", "src/GPU/a.h"):
            (self.home / "release" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / "release" / name).touch()
        with tarfile.open(self.home / "release.tar.gz", "w:gz") as archive:
            archive.add(self.home / "release", "lammps-patch_4Feb2025")
        server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(QuietServer, directory=self.home))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.mirror = {
            "MDACCEL_TOOLS": "system",
            "MDACCEL_LAMMPS_URL": f"http://127.0.0.1:{server.server_port}/release.tar.gz",
            "MDACCEL_LAMMPS_SHA256": hashlib.sha256((self.home / "release.tar.gz").read_bytes()).hexdigest(),
        }
        self.source = self.home / ".cache/mdaccel/lammps-20250204/source"

    def test_the_archive_is_unpacked_and_built_once(self):
        self.succeeds("(provide_host); (provide_host)", **self.mirror)
        self.assertEqual(sorted(path.name for path in self.source.glob("src/*")), ["PTM", "QTB", "lammps.h"])
        self.assertEqual(self.calls().count("cmake --build"), 1)

    def test_a_wrong_or_missing_archive_leaves_no_source(self):
        self.assert_fails(".* has the SHA-256", "provide_host", **self.mirror | {"MDACCEL_LAMMPS_SHA256": ""})
        gone = {"MDACCEL_LAMMPS_URL": self.mirror["MDACCEL_LAMMPS_URL"] + ".gone"}
        self.assert_fails("could not download .* Save that file as", "provide_host", **self.mirror | gone)
        self.assertFalse(self.source.exists())

    def test_one_variable_adds_packages(self):
        self.succeeds("(provide_host); MDACCEL_LAMMPS_PACKAGES='ptm,QTB' provide_host", **self.mirror)
        self.assertIn(" -DPKG_PTM=on -DPKG_QTB=on\n", self.calls())
        for name, problem in (("PTN", "LAMMPS has no package 'PTN'"), ("..", "LAMMPS has no"), ("gpu", "GPU is an")):
            self.assert_fails(
                f"MDACCEL_LAMMPS_PACKAGES: {problem}", "provide_host", MDACCEL_LAMMPS_PACKAGES=name, **self.mirror
            )

    def test_a_package_that_does_not_build_is_taken_out_again(self):
        self.install(cmake='[ "$1" != --build ]')
        self.assert_fails(
            "LAMMPS did not build with .*=PTM", "provide_host", MDACCEL_LAMMPS_PACKAGES="PTM", **self.mirror
        )
        self.assertTrue(self.calls().endswith(" -DPKG_PTM=off\n"))


unittest.main()
