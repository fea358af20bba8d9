// Compiles every kernel for an H100, which needs the CUDA toolkit but no GPU.
#include "geryon/nvrtc.h"

#include <regex>

#include "lib/context.h"
#include "lib/kernel_files.h"
#include "tests/support/targets.h"

namespace mdaccel::test {
namespace {

bool mentions(std::string_view text, const char* words) { return text.find(words) != std::string_view::npos; }

// A file with kernels is a program. A formula needs the loop that calls it, and operations need the kernel that runs
// them.
std::vector<std::vector<std::string>> all_programs() {
  std::vector<std::vector<std::string>> programs;
  std::vector<std::string> operations{"kernels/atom.h"};
  for (const auto& [path, text] : kernel_files()) {
    if (mentions(path, "kernels/ops/")) {
      operations.push_back(path);
    } else if (mentions(path, "potentials/")) {
      if (mentions(text, " triplet_term("))
        programs.push_back({"kernels/many_body_formula.h", path, "kernels/many_body_loop.cl"});
      if (!mentions(text, " pair_term(")) continue;
      programs.push_back({"kernels/pair_formula.h", path,
                          mentions(text, " field_term(") ? "kernels/pair_field.cl" : "kernels/pair_forces.cl"});
    } else if (mentions(path, ".cl") && !mentions(text, "_loop.h\"") && !mentions(path, "_loop") &&
               !mentions(path, "run_tasks")) {
      programs.push_back({path});
    }
  }
  operations.emplace_back("kernels/run_tasks.cl");
  programs.push_back(operations);
  return programs;
}

// Calls every operation in `source` on parameters from memory, so that none is compiled away.
std::string calls_of_operations(const std::string& source) {
  static const std::regex operation(R"(DEVICE void (\w+)\((?:const (\w+) p, )?Atom\* atom(, accum\* \w+)?(, GLOBAL)?)");
  std::string calls = "start_task(&atom);";
  for (std::sregex_iterator match(source.begin(), source.end(), operation), end; match != end; ++match) {
    if ((*match)[1] == "start_task") continue;
    calls += (*match)[1].str() + "(" + ((*match)[2].matched ? "*(" + (*match)[2].str() + "*)data1, " : "") + "&atom" +
             ((*match)[3].matched ? ", sums" : "") + ((*match)[4].matched ? ", data0" : "") + ");";
    if ((*match)[3].matched) calls += "for (int k = 0; k < SUM_COUNT; ++k) data2[k] += sums[k];";
  }
  return calls;
}

class Nvrtc : public testing::TestWithParam<Precision> {};

TEST_P(Nvrtc, CompilesEveryKernelWithAllSwitchesOffAndOn) {
  const auto programs = all_programs();
  ASSERT_GE(programs.size(), 10U);
  for (const auto& files : programs) {
    for (const bool on : {false, true}) {
      geryon::Defines defines = defines_for(geryon::profile_named("nvidia").value(), {GetParam(), 2});
      for (const char* name : {"FOLDED_GRID", "UNIFORM_CUTOFF", "HAS_RULES", "HAS_SPECIAL_BONDS", "UNIFORM_PARAMETERS",
                               "HAS_SPECIAL_WEIGHTS", "READS_FIELD", "TALLIES", "GATHERS", "ONE_ELEMENT"}) {
        defines[name] = on ? "1" : "0";
      }
      defines["THREADS_PER_ATOM"] = on ? "4" : "1";
      defines.insert({{"MOST_BONDS", "32"},
                      {"READS", "511"},
                      {"WRITES", "7"},
                      {"SUM_COUNT", "9"},
                      {"MAXIMA", on ? "511u" : "0u"},
                      {"TASK_RECORDS", ""}});
      defines["TASK_CALLS"] = calls_of_operations(kernel_source({}, files));
      const std::string source = kernel_source(defines, files);
      EXPECT_THAT(geryon::nvrtc::compile(source, 90), testing::StartsWith("\177ELF")) << testing::PrintToString(files);
      // A card newer than the toolkit gets PTX, which also shows whether single precision is free of doubles.
      if (GetParam() == Precision::single) {
        EXPECT_FALSE(mentions(geryon::nvrtc::compile(source, 9990), ".f64")) << testing::PrintToString(files);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(In, Nvrtc, testing::Values(Precision::single, Precision::mixed, Precision::full),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace mdaccel::test
