// Compares whole runs of fixes and computes that keep the atoms on the device.
#pragma once

#include "tests/support/steps_ahead.h"

namespace mdaccel::test {

class FixesAhead : public StepsAhead {
 protected:
  /// Does expect_same_run from a cleared state. The last run must have nothing on the host, and copy atoms only at its
  /// end.
  void expect_resident_run(const std::string& input, const std::string& columns, const std::string& runs = "run 120") {
    SCOPED_TRACE(input);
    expect_same_run("clear\n" + input, columns, runs);
    expect_all_on_device();
  }

  void expect_all_on_device() {
    const std::string log = device_.log();
    EXPECT_THAT(log.substr(log.rfind("on device:")),
                testing::Not(testing::ContainsRegex("on host: [^\n]*(fix|compute) ")));
    EXPECT_EQ(steps_with_copies(), 1);
  }

  void expect_same_array(const char* name) {
    EXPECT_LT(relative_error(device_.per_atom(name), cpu_.per_atom(name)), drift_tolerance()) << name;
  }
};

/// 125 spinning spheres with dipoles, and no fix.
inline std::string dipolar_beads() {
  return "variable fields delete\nvariable fields index 'sphere dipole'\n" + part("beads") + R"(
    set type * diameter 0.8
    set type * mass 1.5
    set type * dipole/random 5 0.7
    set type 2 omega 1 -2 3
    velocity all create 1.0 2718 loop geom
    pair_style lj/cut/dipole/cut 2.2
    pair_coeff * * 1.0 0.85
  )";
}

/// 125 tumbling ellipsoids, and no fix.
inline std::string gay_berne_beads() {
  return "variable fields delete\n" + part("../pairs/gayberne") + R"(
    set type 3 angmom 0.1 -0.2 0.3
    velocity all create 1.0 2718 loop geom
    timestep 0.002
  )";
}

}  // namespace mdaccel::test
