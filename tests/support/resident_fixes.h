// Compares fixes and computes on the device with the CPU's.
#pragma once

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {

inline const std::string liquid = std::string(fluid) + R"(
  group one type 1
  group two type 2
  thermo 10
)";

class ResidentFixes : public BesideCpu {
 protected:
  /// Runs 30 steps, with `outputs` in the thermo table. Only the last step may copy atoms.
  void expect_resident(const std::string& input, const std::vector<std::string>& outputs = {}, long copies = 1) {
    std::string columns;
    for (const std::string& output : outputs) columns += " " + output;
    both(input + "\nthermo_style custom step temp pe press vol" + columns + "\nrun 30");
    expect_same_atoms();
    EXPECT_EQ(steps_with_copies(), copies);
    for (const char* value : {"pe", "press", "vol", "nbuild"}) expect_same_value(value);
    for (const std::string& output : outputs) expect_same_value(output);
  }

  /// Checks that the last run's report names a style, such as "fix nve", under `on device`.
  void expect_on_device(const std::string& style) {
    const std::string log = device_.log();
    const std::size_t start = log.rfind("on device:");
    ASSERT_NE(start, std::string::npos);
    EXPECT_THAT(log.substr(start, log.find('\n', start) - start) + ",", testing::HasSubstr(" " + style + ","));
  }
};

}  // namespace mdaccel::test
