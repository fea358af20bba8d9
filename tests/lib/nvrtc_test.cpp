// Compiles every kernel for an H100, which needs the CUDA toolkit but no GPU.
#include "geryon/nvrtc.h"

#include "lib/context.h"
#include "lib/kernel_files.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

bool mentions(std::string_view text, const char* words) { return text.find(words) != std::string_view::npos; }

// A file with kernels is a program. A formula needs the loop that calls it.
std::vector<std::vector<std::string>> all_programs() {
  std::vector<std::vector<std::string>> programs;
  for (const auto& [path, text] : kernel_files()) {
    if (!mentions(path, ".cl") || mentions(text, "_loop.h\"")) continue;
    if (mentions(text, "KERNEL ")) {
      programs.push_back({path});
    } else {
      programs.push_back({path, mentions(text, " field_term(") ? "kernels/pair_field.cl" : "kernels/pair_forces.cl"});
    }
  }
  return programs;
}

class Nvrtc : public testing::TestWithParam<Precision> {};

TEST_P(Nvrtc, CompilesEveryKernelWithAllSwitchesOffAndOn) {
  const auto programs = all_programs();
  ASSERT_GE(programs.size(), 10U);
  for (const auto& files : programs) {
    for (const bool on : {false, true}) {
      geryon::Defines defines = defines_for(geryon::profile_named("nvidia").value(), {GetParam(), 2});
      for (const char* name : {"FOLDED_GRID", "UNIFORM_CUTOFF", "HAS_RULES", "HAS_SPECIAL_BONDS", "UNIFORM_PARAMETERS",
                               "HAS_SPECIAL_WEIGHTS", "READS_FIELD", "TALLIES"}) {
        defines[name] = on ? "1" : "0";
      }
      defines["THREADS_PER_ATOM"] = on ? "4" : "1";
      const std::string source = kernel_source(defines, files);
      EXPECT_THAT(geryon::nvrtc::compile(source, 90), testing::StartsWith("\177ELF")) << files.front();
      // A card newer than the toolkit gets PTX, which also shows whether single precision is free of doubles.
      if (GetParam() == Precision::single) {
        EXPECT_FALSE(mentions(geryon::nvrtc::compile(source, 9990), ".f64")) << files.front();
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(In, Nvrtc, testing::Values(Precision::single, Precision::mixed, Precision::full),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace mdaccel::test
