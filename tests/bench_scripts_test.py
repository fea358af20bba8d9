"""The runners of the everyday scripts and of the start-up benchmark. The argument is the build folder."""

import csv
import importlib
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
BENCH = Path(__file__).resolve().parent.parent / "bench"


def rows_of(lines):
    return list(csv.DictReader(lines, delimiter="\t"))


class BenchScripts(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.out = Path(scratch.name)

    def call(self, script, *arguments):
        command = [sys.executable, BENCH / script, *arguments, "--lmp", BUILD / "bin/mdaccel-lmp", "--out", self.out]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def table(self, name):
        title, *lines = (self.out / name).read_text().splitlines()
        self.assertRegex(title, r"^# .+; .+; mdaccel .*; \w+, mixed precision$")
        return rows_of(lines)

    def test_each_script_has_a_target_and_its_files(self):
        targets = rows_of((BENCH / "everyday/targets.tsv").read_text().splitlines()[1:])
        self.assertCountEqual([row["script"] for row in targets], [path.stem for path in BENCH.glob("everyday/*.lmp")])
        scripts = "".join(path.read_text() for path in BENCH.glob("everyday/**/*.lmp"))
        files = re.findall(r"\$\{source\}/(\S+)", scripts)
        self.assertIn("bench/data.chain", files)
        self.assertEqual([file for file in files if not (BUILD / "lammps-source" / file).is_file()], [])

    def test_everyday_times_the_chosen_script_in_a_copy(self):
        before = set(BENCH.glob("everyday/**/*"))
        done = self.call("run_everyday.py", "small-alloy", "--steps", "1")
        self.assertEqual(done.returncode, 0, done.stderr)
        (row,) = self.table("everyday.tsv")
        expected = {"script": "small-alloy", "atoms": "4000", "steps": "1", "late_programs": "0", "target": "30"}
        self.assertEqual({column: row[column] for column in expected}, expected)
        self.assertRegex(row["us_per_step"], r"^\d+\.\d$")
        self.assertGreater(int(row["waits"]), 0)
        self.assertEqual(set(BENCH.glob("everyday/**/*")), before)

    def test_everyday_names_bad_input(self):
        for arguments, words in (["sand"], "sand is not one of"), (["glass", "--package", "chalk 1"], "glass.lmp"):
            done = self.call("run_everyday.py", *arguments)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(words, done.stderr)

    def test_averages_agree_with_the_kept_figures_and_not_with_others(self):
        arguments = "everyday_averages.py", "small-alloy", "--steps", "1", "--trials", "2"
        done = self.call(*arguments)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        (kept,) = self.out.glob("averages-*.json")
        figures = json.loads(kept.read_text())
        figures["mean of thermo Temp"] *= 1.1
        kept.write_text(json.dumps(figures))
        done = self.call(*arguments)
        self.assertEqual(done.returncode, 1)
        self.assertIn("mean of thermo Temp is", done.stdout)

    def test_the_scaling_model_hides_a_mesh_only_on_a_device_of_its_own(self):
        sys.path.insert(0, str(BENCH))
        scaling = importlib.import_module("scaling")
        screen = "Loop time\nkernel fft 3 launches 40.0 us per step\nkernel pair_forces 1 launches 99.5 us per step"
        step = scaling.Step(*scaling.kernel_times(screen), waits=3, atom_bytes=1e6, mesh_bytes=3e6)
        self.assertEqual(step.time(latency=10, bandwidth=200), 99.5 + 40 + 30 + 20)
        step.has_mesh_apart = True
        self.assertEqual(step.time(latency=10, bandwidth=200), 99.5 + 30 + 20)

    def test_startup_gives_each_figure(self):
        done = self.call("run_startup.py", "--repeats", "1", "--first-step", "small-alloy", "--steps", "1")
        self.assertEqual(done.returncode, 0, done.stderr)
        figures = {row["what"]: float(row["value"]) for row in self.table("startup.tsv")}
        beyond = figures["run 0, mdaccel"] - figures["run 0, plain LAMMPS with pair_style zero"]
        self.assertAlmostEqual(figures["run 0, mdaccel beyond pair_style zero"], beyond, delta=0.02)
        self.assertLessEqual({"run 0, plain LAMMPS", "first step of small-alloy, empty cache"}, set(figures))
        self.assertEqual(figures["built after the first step of small-alloy"], 0)


unittest.main()
