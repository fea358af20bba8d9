"""Dumps in what takes processes: several MPI ranks, an abort, and a limit on the size of files.

The argument is the build folder.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
MELT = f"""
variable parts index {Path(__file__).absolute().parent / "conformance/parts"}
include ${{parts}}/fluid.lmp
pair_style lj/cut 2.5
pair_coeff * * 1.0 1.0
fix move all nve
"""
EVERY_KIND = """
region corner block 0 1 0 1 0 1
group corner region corner
compute kinetic all ke/atom
dump plain all custom 5 out.plain id proc xu y zs vx c_kinetic
dump sorted all atom 5 out.sorted.*
dump_modify sorted sort id image yes
dump ties all custom 5 out.ties.bin type id x
dump_modify ties sort -1 thresh vx > 0
dump few corner xyz 5 out.few
dump each all custom 5 out.each.% id x
dump shared all custom 5 out.shared.%.*.bin id x
dump_modify shared nfile 1
dump even all custom 5 out.even.% id x
dump_modify even sort 2 balance yes thresh id > 77
dump wrapped all custom 5 out.wrapped id x
dump_modify wrapped pbc yes
if $(is_available(dump,dcd)) then "dump dcd all dcd 5 out.dcd" "dump xtc all xtc 5 out.xtc"
run 20
"""
# LAMMPS evaluates this variable itself, since it draws numbers. It fails on the second rank alone.
FAILS_ON_ONE_RANK = """
dump film all custom 2 stalled id x y z vx vy vz
variable bad atom random(1,2,7)/(step<11||z<0.9*zhi)
dump bad all custom 11 /dev/null id v_bad
dump_modify bad pbc yes
run 40
"""


class Dumps(unittest.TestCase):
    def new_folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def start(self, folder, script, threads="2", pool="off"):
        (folder / "in").write_text(script)
        command = ["mpirun", "--oversubscribe", "-np", "2", BUILD / "bin/mdaccel-lmp", "-in", "in", "-sf", "gpu"]
        command += ["-pk", "gpu", "1", "pool", pool]
        with (folder / "screen").open("w") as screen:
            environment = {**os.environ, "MDACCEL_DUMP_THREADS": threads}
            process = subprocess.Popen(command, cwd=folder, env=environment, stdout=screen, stderr=screen)
        self.addCleanup(process.terminate)
        return process

    def files_of(self, script, threads, pool):
        folder = self.new_folder()
        self.assertEqual(self.start(folder, script, threads, pool).wait(300), 0, (folder / "screen").read_text())
        # The title of a dcd file has the time of day.
        return {file.name: re.sub(rb"REMARKS Created.{65}", b"", file.read_bytes()) for file in folder.glob("out.*")}

    def test_files_have_the_bytes_of_lammps(self):
        # With one thread, each rank formats its own rows.
        for pool in ("off", "on"):
            expected = self.files_of(MELT + EVERY_KIND, "0", pool)
            self.assertGreaterEqual(len(expected), 18)
            for count in ("1", "2"):
                found = self.files_of(MELT + EVERY_KIND, count, pool)
                self.assertEqual(found.keys(), expected.keys())
                self.assertEqual([name for name in expected if found[name] != expected[name]], [], (pool, count))

    def test_a_rank_that_fails_waits_for_the_frames_of_the_others(self):
        folder = self.new_folder()
        os.mkfifo(folder / "stalled")
        pipe = os.open(folder / "stalled", os.O_RDONLY | os.O_NONBLOCK)
        process = self.start(folder, "processors 1 1 2\n" + MELT + FAILS_ON_ONE_RANK)
        while process.poll() is None and "ERROR on proc 1" not in (folder / "screen").read_text():
            time.sleep(0.05)
        # An abort that did not wait gets the time to end the first rank.
        time.sleep(2)
        os.set_blocking(pipe, True)
        with open(pipe) as stalled:
            text = stalled.read()
        self.assertNotEqual(process.wait(300), 0)
        self.assertIn("ERROR on proc 1: Divide by 0", (folder / "screen").read_text())
        frames = text.split("ITEM: TIMESTEP\n")[1:]
        self.assertEqual([int(frame.split()[0]) for frame in frames], list(range(0, 11, 2)))
        self.assertEqual(frames[-1].count("\n"), frames[0].count("\n"))

    def test_a_full_disk_on_one_rank_stops_all(self):
        folder = self.new_folder()
        (folder / "part.1.4").symlink_to("/dev/full")
        self.assertNotEqual(self.start(folder, MELT + "dump film all atom 2 part.%.*\nrun 10\n").wait(300), 0)
        screen = (folder / "screen").read_text()
        self.assertIn("ERROR: Error writing dump film: No space left on device, in file part.1.4", screen)

    def test_a_limit_on_the_size_of_files_is_an_error(self):
        folder = self.new_folder()
        # The limit comes once MPI and the compiler have made their own files.
        script = MELT + 'run 10\nshell "prlimit --pid $PPID --fsize=1000000"\n'
        script += "dump film all custom 1 film id x y z vx vy vz\nrun 100\n"
        self.assertNotEqual(self.start(folder, script).wait(300), 0)
        self.assertIn("ERROR: Error writing dump film: File too large, in file film", (folder / "screen").read_text())


if __name__ == "__main__":
    unittest.main()
