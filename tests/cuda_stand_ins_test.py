"""The choice between CUDA and OpenCL, on a stand-in driver and a stand-in toolkit. The argument is the build folder."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).absolute()
# The stand-in runs no kernel, and a run without styles needs none.
EMPTY_RUN = "region box block 0 4 0 4 0 4\ncreate_box 1 box\nmass 1 1\nrun 0\n"


class StandIns(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.toolkit = Path(folder.name)
        (self.toolkit / "lib").mkdir()
        shutil.copy(BUILD / "tests/stand-in-nvrtc/libnvrtc.so.13", self.toolkit / "lib")
        self.builtins = shutil.copy(BUILD / "tests/stand-in-builtins/libnvrtc-builtins.so.13.99", self.toolkit / "lib")

    def call(self, cards, program, *arguments, script="", **environment):
        libraries = [str(BUILD / "tests/stand-in-driver"), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        environment = {
            **os.environ,
            "STAND_IN_CARDS": cards,
            "LD_LIBRARY_PATH": ":".join(libraries),
            "CUDA_HOME": str(self.toolkit),
            "MDACCEL_KERNEL_CACHE": "",
            "MDACCEL_API": "",
            # NVIDIA's OpenCL driver must not meet the stand-in, so only PoCL is shown.
            "OCL_ICD_VENDORS": "pocl.icd",
            "OCL_ICD_FILENAMES": "",
            **environment,
        }
        command = [BUILD / "bin" / program, *arguments]
        done = subprocess.run(command, input=script, env=environment, capture_output=True, text=True, check=False)
        return done.stdout

    def lammps(self, cards, package, **environment):
        script = f"package gpu {package}\n{EMPTY_RUN}"
        return self.call(cards, "mdaccel-lmp", "-log", "none", script=script, **environment)

    def test_nvrtc_outside_the_loaders_path_gets_its_builtins(self):
        screen = self.call("90", "mdaccel-devices", "--check", OCL_ICD_VENDORS=str(self.toolkit))
        self.assertIn("the stand-in has its builtins", screen)

    def test_nvrtc_that_is_only_linked_gets_its_builtins(self):
        (self.toolkit / "view/lib64").mkdir(parents=True)
        (self.toolkit / "view/lib64/libnvrtc.so.13").symlink_to(self.toolkit / "lib/libnvrtc.so.13")
        places = {"CUDA_HOME": str(self.toolkit / "view"), "OCL_ICD_VENDORS": str(self.toolkit)}
        self.assertIn("the stand-in has its builtins", self.call("90", "mdaccel-devices", "--check", **places))

    def test_nvrtc_without_builtins_is_not_used(self):
        os.remove(self.builtins)
        self.assertRegex(
            self.call("90", "mdaccel-devices"), "no device under cuda: .*does not find its libnvrtc-builtins"
        )

    def test_card_too_old_for_nvrtc_leaves_the_turn_to_opencl(self):
        screen = self.lammps("70 70", "0")
        self.assertRegex(screen, "note: .*Stand-in 0, NVRTC 13.99 cannot compile for compute capability 70")
        self.assertRegex(screen, "mdaccel: .*, opencl, ")
        self.assertRegex(self.lammps("70", "0 api cuda"), "ERROR.*found no device.*compute capability 70")

    def test_card_too_old_for_nvrtc_leaves_the_turn_to_a_newer_one(self):
        self.assertIn("mdaccel: Stand-in 1, cuda, ", self.lammps("70 90", "0"))
        screen = self.call("70 90", "mdaccel-devices")
        self.assertRegex(screen, r"\ncuda +0 +1 GPU(.*\n)+a device is left out under cuda: for Stand-in 0")

    def test_card_that_is_taken_is_passed_over_unless_named(self):
        screen = self.lammps("-90 90", "1")
        self.assertRegex(screen, "note: device 0 is passed over: .*busy")
        self.assertIn("mdaccel: Stand-in 1, cuda, ", screen)
        self.assertRegex(self.lammps("-90 90", "1 gpuID 0"), "ERROR.*cannot use Stand-in 0.*busy")
        self.assertRegex(self.lammps("-90 -90", "0"), "ERROR.*cannot use Stand-in 0.*busy")

    def test_platform_chooses_opencl(self):
        self.assertRegex(self.lammps("90", "1 platform 0"), "mdaccel: .*, opencl, ")
        self.assertRegex(self.lammps("90", "1 platform 9 device_type amdgpu"), "ERROR.*there is no platform 9")

    def test_absent_vendor_is_not_passed_over_in_silence(self):
        self.assertIn("note: device_type finds no amd GPU", self.lammps("90", "1 device_type amdgpu"))


unittest.main()
