"""The HIP back end on a stand-in runtime and the real hipRTC. The arguments are the build folder and HIP's headers."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
MAJOR = re.findall(r"HIP_VERSION_MAJOR (\d+)", (Path(sys.argv.pop(1)) / "hip/hip_version.h").read_text())[0]
MI250X = "gfx90a:sramecc+:xnack- 64"
BOX = "region box block 0 4 0 4 0 4\ncreate_box 1 box\nmass 1 1\n"
PAIRS = "create_atoms 1 single 1 1 1\npair_style lj/cut/gpu 1\npair_coeff * * 1 1\n"


class StandIn(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.rocm = Path(folder.name)
        (self.rocm / "lib").mkdir()
        (self.rocm / f"lib/libamdhip64.so.{MAJOR}").symlink_to(BUILD / "tests/stand-in-hip/libamdhip64.so")

    def lammps(self, cards, package, styles="", **environment):
        environment = {
            **os.environ,
            "STAND_IN_CARDS": cards,
            "ROCM_PATH": str(self.rocm),
            "CUDA_VISIBLE_DEVICES": "",
            "MDACCEL_API": "",
            "MDACCEL_KERNEL_CACHE": "",
            "MDACCEL_KEEP_PROGRAMS": str(self.rocm / "programs"),
            # AMD's OpenCL driver must not stand in for PoCL.
            "OCL_ICD_VENDORS": "pocl.icd",
            "OCL_ICD_FILENAMES": "",
            **environment,
        }
        command = [BUILD / "bin/mdaccel-lmp", "-log", "none"]
        script = f"package gpu {package}\n{BOX}{styles}run 0\n"
        return subprocess.run(
            command, input=script, env=environment, capture_output=True, text=True, check=False
        ).stdout

    def assert_compiles_for(self, cards, package, processor, lanes):
        screen = self.lammps(cards, package, PAIRS)
        self.assertEqual(set(re.findall("loads code for (.*)", screen)), {f"machine 224, processor {processor}"})
        self.assertRegex(screen, r"ERROR.*\(hip\): HIP failed to launch: the stand-in runs nothing")
        sources = "".join(path.read_text() for path in (self.rocm / "programs").iterdir())
        defines = set(re.findall(r"(?m)^#define ((?:SIMD_LANES|HAS_SHUFFLES|INLINE_PTX) \d+)", sources))
        self.assertEqual(defines, {f"SIMD_LANES {lanes}", "HAS_SHUFFLES 1", "INLINE_PTX 0"})

    def test_hip_comes_before_opencl(self):
        self.assertIn("mdaccel: Stand-in 0, hip,", self.lammps(MI250X, "0"))

    def test_the_keyword_and_the_variable_choose_the_api(self):
        self.assertIn(", opencl,", self.lammps(MI250X, "0", MDACCEL_API="opencl"))
        self.assertIn(", hip,", self.lammps(MI250X, "0 api hip", MDACCEL_API="opencl"))

    def test_without_a_card_opencl_serves_unless_hip_is_asked_for(self):
        self.assertIn(", opencl,", self.lammps("", "0"))
        self.assertRegex(self.lammps("", "0", MDACCEL_API="hip"), "ERROR.*hip: the runtime reports no device")

    def test_a_card_of_another_width_is_left_out(self):
        screen = self.lammps(f"gfx9999 128 {MI250X}", "0")
        self.assertIn("for Stand-in 0, a wavefront has 128 lanes", screen)
        self.assertIn("mdaccel: Stand-in 1, hip,", screen)

    def test_an_instinct_gets_code_for_64_lanes(self):
        self.assert_compiles_for(MI250X, "0", "0x3f", 64)

    def test_a_radeon_gets_code_for_32_lanes_also_under_the_amd_profile(self):
        self.assert_compiles_for(f"{MI250X} gfx1100 32", "1 gpuID 1 device_type amdgpu", "0x41", 32)


if __name__ == "__main__":
    unittest.main()
