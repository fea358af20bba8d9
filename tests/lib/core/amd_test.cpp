// Compiles every kernel for an AMD GPU with clang's OpenCL front end, which needs neither ROCm nor the GPU.
#include <fstream>

#include "tests/support/kernel_programs.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

class AmdFrontEnd : public testing::TestWithParam<Precision> {};

TEST_P(AmdFrontEnd, CompilesEveryKernel) {
  const TemporaryFolder folder;
  const std::string path = folder.path() / "kernel";
  // Single precision must also do without the extension for doubles, and without literals that would need it.
  const std::string command = std::string(MDACCEL_CLANG " -x cl -cl-std=CL1.2 -target amdgcn-amd-amdhsa -mcpu=gfx90a") +
                              (GetParam() == Precision::single ? " -Xclang -cl-ext=-cl_khr_fp64" : "") +
                              " -nogpulib -Werror -O0 -S -emit-llvm " + path + " -o " + path + ".ll";
  for_each_program(geryon::profile_named("amd").value(), GetParam(), [&](const auto& files, const std::string& source) {
    std::ofstream(path) << source;
    ASSERT_EQ(std::system(command.c_str()), 0) << testing::PrintToString(files);  // NOLINT(cert-env33-c): a compiler
    std::ifstream output(path + ".ll");
    const std::string code(std::istreambuf_iterator<char>(output), {});
    EXPECT_TRUE(mentions(code, "amdgpu_kernel")) << testing::PrintToString(files);
  });
}

INSTANTIATE_TEST_SUITE_P(In, AmdFrontEnd, testing::Values(Precision::single, Precision::mixed, Precision::full),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace mdaccel::test
