// Compares runs whose computes and averaging fixes take their samples on the device.
#pragma once

#include "tests/support/fixes_ahead.h"

namespace mdaccel::test {

class SampledRuns : public FixesAhead {
 protected:
  /// Checks that the last run's report names these styles, such as "compute msd", under `on device`.
  void expect_listed_on_device(const std::vector<std::string>& styles) {
    const std::string log = device_.log();
    const std::size_t start = log.rfind("on device:");
    ASSERT_NE(start, std::string::npos);
    const std::string line = log.substr(start, log.find('\n', start) - start) + ",";
    for (const std::string& style : styles) EXPECT_THAT(line, testing::HasSubstr(" " + style + ","));
  }

  /// Compares the per-atom output of a fix or compute, such as "f_ID", with the CPU's.
  void expect_same_rows(const std::string& name, int width) {
    EXPECT_LT(relative_error(device_.per_atom(name, width), cpu_.per_atom(name, width)), drift_tolerance()) << name;
  }
};

}  // namespace mdaccel::test
