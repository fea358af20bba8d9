// Clang's OpenCL front end for an AMD GPU, which needs neither ROCm nor the GPU.
#pragma once

#include <fstream>

#include "tests/support/targets.h"

namespace mdaccel::test {

/// Returns a program's intermediate code, or an empty text if it does not compile without a warning.
inline std::string through_amd_front_end(const std::string& source) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "kernel";
  // Single precision must also do without the extension for doubles, and without literals that would need it.
  const bool is_single = source.find("#define _SINGLE_SINGLE") != std::string::npos;
  const std::string command = std::string(MDACCEL_CLANG " -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu=gfx90a") +
                              (is_single ? " -Xclang -cl-ext=-cl_khr_fp64" : "") +
                              " -nogpulib -Werror -O0 -S -emit-llvm " + path + " -o " + path + ".ll";
  std::ofstream(path) << source;
  if (std::system(command.c_str()) != 0) return {};  // NOLINT(cert-env33-c): a compiler
  std::ifstream output(path + ".ll");
  return {std::istreambuf_iterator<char>(output), {}};
}

}  // namespace mdaccel::test
