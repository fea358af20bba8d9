// Compiles every kernel for an AMD GPU with clang's OpenCL front end, which needs neither ROCm nor the GPU.
#include "tests/support/amd_front_end.h"
#include "tests/support/kernel_programs.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

class AmdFrontEnd : public testing::TestWithParam<Precision> {};

TEST_P(AmdFrontEnd, CompilesEveryKernel) {
  for_each_program(geryon::profile_named("amd").value(), GetParam(), [&](const auto& files, const std::string& source) {
    ASSERT_TRUE(mentions(through_amd_front_end(source), "amdgpu_kernel")) << testing::PrintToString(files);
  });
}

INSTANTIATE_TEST_SUITE_P(In, AmdFrontEnd, testing::Values(Precision::single, Precision::mixed, Precision::full),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace mdaccel::test
