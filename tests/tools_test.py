"""mdaccel-bench and mdaccel-devices, as users call them. The argument is the build folder."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BIN = Path(sys.argv.pop(1)) / "bin"


def call(program, *arguments, **environment):
    command = [BIN / program, *arguments]
    return subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True, check=False)


class Tools(unittest.TestCase):
    def test_devices_lists_a_device(self):
        self.assertRegex(call("mdaccel-devices").stdout, r"\n(cuda|hip|opencl) +\d+ +\d+ [CG]PU")

    def test_devices_explains_its_arguments(self):
        self.assertIn("--check", call("mdaccel-devices", "--help").stdout)
        for argument in "--chalk", "water":
            done = call("mdaccel-devices", argument)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(argument, done.stderr)

    def test_check_tries_each_precision(self):
        done = call("mdaccel-devices", "--check")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertRegex(done.stdout, "single precision: ok\n.*mixed precision: .*\n.*double precision: ")

    def test_check_says_why_there_is_no_device(self):
        with tempfile.TemporaryDirectory() as folder:
            hidden = {
                "CUDA_VISIBLE_DEVICES": "",
                "HIP_VISIBLE_DEVICES": "-1",
                "OCL_ICD_VENDORS": folder,
                "OCL_ICD_FILENAMES": "",
            }
            done = call("mdaccel-devices", "--check", **hidden)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stdout, "under cuda: .+\n.*under opencl: there is no ICD file in " + folder)
            (Path(folder) / "gone.icd").write_text("libgone.so\n")
            self.assertIn(f"no driver loads from {folder}/gone.icd", call("mdaccel-devices", **hidden).stdout)

    def test_bench_gives_json_for_each_workload(self):
        for workload, energy in ("lj", -4.6), ("eam", -3.3):
            done = call("mdaccel-bench", workload, "--atoms", "500", "--steps", "20", "--precision", "single", "--json")
            result = json.loads(done.stdout)
            self.assertEqual((result["workload"], result["atoms"], result["precision"]), (workload, 500, "single"))
            self.assertAlmostEqual(result["energy_per_atom"], energy, delta=0.3)
            launches = {kernel["name"]: kernel["launches"] for kernel in result["kernels"]}
            self.assertGreaterEqual(launches["pair_forces"], 20)

    def test_bench_runs_silicon_and_water(self):
        # Silicon's cohesive energy is 4.63 eV. Water starts far from its -3.7 kcal/mol for each atom.
        for workload, atoms, low, high in ("tersoff", 216, -4.55, -4.45), ("water", 375, -3.5, 1.5):
            done = call("mdaccel-bench", workload, "--atoms", str(atoms), "--steps", "20", "--warm-up", "20", "--json")
            result = json.loads(done.stdout)
            self.assertEqual(result["atoms"], atoms)
            self.assertTrue(low < result["energy_per_atom"] < high, result)
        self.assertLessEqual({"shake", "spread_charges"}, {kernel["name"] for kernel in result["kernels"]})

    def test_bench_gives_a_table(self):
        self.assertRegex(
            call("mdaccel-bench", "--atoms", "500", "--steps", "5").stdout, r"GB/s\n(.*\n)*pair_forces +5 "
        )

    def test_bench_names_bad_input(self):
        for arguments, words in (["honey"], "honey"), (["--atoms", "0"], "--atoms"), (["--device", "57"], "id 57"):
            done = call("mdaccel-bench", *arguments)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(words, done.stderr)


unittest.main()
