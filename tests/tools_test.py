"""mdaccel-bench and mdaccel-devices, as users call them. The argument is the build folder."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

BIN = Path(sys.argv.pop(1)) / "bin"


def call(program, *arguments):
    return subprocess.run([BIN / program, *arguments], capture_output=True, text=True, check=False)


class Tools(unittest.TestCase):
    def test_devices_lists_a_device(self):
        self.assertRegex(call("mdaccel-devices").stdout, r"\n(cuda|opencl) +\d+ +\d+ [CG]PU")

    def test_bench_gives_json_for_each_workload(self):
        for workload, energy in ("lj", -4.6), ("eam", -3.3):
            done = call("mdaccel-bench", workload, "--atoms", "500", "--steps", "20", "--precision", "single", "--json")
            result = json.loads(done.stdout)
            self.assertEqual((result["workload"], result["atoms"], result["precision"]), (workload, 500, "single"))
            self.assertAlmostEqual(result["energy_per_atom"], energy, delta=0.3)
            launches = {kernel["name"]: kernel["launches"] for kernel in result["kernels"]}
            self.assertGreaterEqual(launches["pair_forces"], 20)

    def test_bench_gives_a_table(self):
        self.assertRegex(
            call("mdaccel-bench", "--atoms", "500", "--steps", "5").stdout, r"GB/s\n(.*\n)*pair_forces +5 "
        )

    def test_bench_names_bad_input(self):
        for arguments, words in (["water"], "water"), (["--atoms", "0"], "--atoms"), (["--device", "57"], "id 57"):
            done = call("mdaccel-bench", *arguments)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(words, done.stderr)


unittest.main()
