// Compiles every kernel for an H100, which needs the CUDA toolkit but no GPU.
#include "geryon/cuda/nvrtc.h"

#include "tests/support/kernel_programs.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

class Nvrtc : public testing::TestWithParam<Precision> {};

TEST_P(Nvrtc, CompilesEveryKernelWithAllSwitchesOffAndOn) {
  ASSERT_GE(all_programs().size(), 10U);
  for_each_program(
      geryon::profile_named("nvidia").value(), GetParam(), [&](const auto& files, const std::string& source) {
        // A card newer than the toolkit gets PTX, which also shows whether single precision is free of doubles.
        const bool makes_ptx = GetParam() == Precision::single;
        const std::string code = geryon::nvrtc::compile(source, makes_ptx ? 9990 : 90);
        EXPECT_TRUE(makes_ptx ? mentions(code, ".entry") && !mentions(code, ".f64") : code.rfind("\177ELF", 0) == 0)
            << testing::PrintToString(files);
      });
}

INSTANTIATE_TEST_SUITE_P(In, Nvrtc, testing::Values(Precision::single, Precision::mixed, Precision::full),
                         [](const auto& info) { return name_of(info.param); });

TEST(NvrtcVersion, IsHeldAgainstTheDrivers) {
  EXPECT_THAT(geryon::nvrtc::driver_unsupported_reason(10020),
              testing::HasSubstr("driver is for CUDA 10, which is older than NVRTC"));
  EXPECT_EQ(geryon::nvrtc::driver_unsupported_reason(99000), "");
}

}  // namespace
}  // namespace mdaccel::test
