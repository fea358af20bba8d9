#pragma once

#include "tests/support/lammps_instance.h"

namespace mdaccel::test {

/// Gives the same commands to a CPU instance and an accelerated one, both in this process.
class BesideCpu : public OnTarget {
 protected:
  void both(const std::string& commands) {
    cpu_.run(commands);
    device_.run(commands);
  }

  /// The conformance suite's tolerance for later outputs.
  static double drift_tolerance() {
    const Precision precision = GetParam().precision;
    return precision == Precision::full ? 1e-7 : precision == Precision::mixed ? 2e-3 : 2e-2;
  }

  void expect_same_atoms(Lammps& tested) {
    for (const char* name : {"x", "v", "f"}) {
      EXPECT_LT(relative_error(tested.per_atom(name), cpu_.per_atom(name)), drift_tolerance()) << name;
    }
  }
  void expect_same_atoms() { expect_same_atoms(device_); }

  void expect_same_value(const std::string& formula) {
    const double expected = cpu_.evaluate(formula);
    EXPECT_NEAR(device_.evaluate(formula), expected, drift_tolerance() * std::abs(expected)) << formula;
  }

  /// Of the last run.
  long steps_with_copies() { return device_.steps_with_copies(); }

  Lammps cpu_;
  Lammps device_{GetParam()};
};

}  // namespace mdaccel::test
