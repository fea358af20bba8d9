// Compares runs in which the host records steps ahead of the device: output is rare, and rebuilds are many.
#pragma once

#include <sstream>

#include "tests/support/beside_cpu.h"

namespace mdaccel::test {

inline const std::string two_groups = std::string(fluid) + "group one type 1\ngroup two type 2\n";
inline const std::string of_barostat = "c_1_press c_1_press[*] c_1_temp c_1_temp[*] f_1 f_1[*]";

/// Returns 216 molecules of rigid water. With fewer, the box is not twice as long as the cutoff and the skin.
inline std::string water() {
  return R"(
    units real
    atom_style full
    lattice sc 3.1 origin 0.5 0.5 0.5
    region box block 0 6 0 6 0 6
    create_box 2 box bond/types 1 angle/types 1 extra/bond/per/atom 2 extra/angle/per/atom 1 extra/special/per/atom 2
    mass 1 15.9994
    mass 2 1.008
    molecule water )" +
         (conformance_parts() / "water.mol").string() + R"(
    create_atoms 0 box mol water 1618
    bond_style zero
    bond_coeff 1 1.0
    angle_style zero
    angle_coeff 1 109.47
    pair_style lj/cut/coul/long 7.0
  )" + part("water-coefficients") +
         R"(
    kspace_style pppm 1e-3
    velocity all create 300 2718 loop geom
    neighbor 2.0 bin
    neigh_modify every 1 delay 0 check yes
    fix stiff all shake 1e-10 100 0 b 1 a 1
  )";
}

/// Returns the lines of a log that hold only numbers, which are the thermo output.
inline std::vector<std::vector<double>> table_of(const std::string& log) {
  std::vector<std::vector<double>> rows;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::vector<double> row;
    for (double value = 0; words >> value;) row.push_back(value);
    if (words.eof() && row.size() > 2) rows.push_back(row);
  }
  return rows;
}

class StepsAhead : public BesideCpu {
 protected:
  long waits() { return device_.last_numbers("the host waited (\\d+) times for the device").at(0); }
  long rebuilds() { return device_.last_numbers("Neighbor list builds = (\\d+)").at(0); }

  /// Runs an input on both sides, and compares the atoms and each number of the thermo output, which has `columns` too.
  void expect_same_run(const std::string& input, const std::string& columns, const std::string& runs = "run 120") {
    const std::size_t cpu_start = cpu_.log().size();
    const std::size_t device_start = device_.log().size();
    both(input + "\nthermo_style custom step " + columns +
         " temp pe press pxy ecouple nbuild ndanger xlo xhi ylo yhi zlo zhi xy xz yz\n"
         "thermo_modify format float %.15g lost ignore\nthermo 50\n" +
         runs);
    const std::string log = device_.log().substr(device_start);
    const auto expected = table_of(cpu_.log().substr(cpu_start));
    const auto found = table_of(log);
    ASSERT_GE(expected.size(), 2U);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t row = 0; row < expected.size(); ++row) {
      ASSERT_EQ(found[row].size(), expected[row].size());
      for (std::size_t k = 0; k < expected[row].size(); ++k) {
        ASSERT_NEAR(found[row][k], expected[row][k], drift_tolerance() * std::max(std::abs(expected[row][k]), 1e-2))
            << "step " << expected[row][0] << ", column " << k << " of step " << columns;
      }
    }
    expect_same_atoms();
    EXPECT_THAT(log, testing::Not(testing::HasSubstr("atoms stay on the host")));
    EXPECT_THAT(log, testing::Not(testing::HasSubstr("has no device version")));
  }

  /// Checks that the last run, of 120 steps, had many rebuilds and yet left most steps without a wait.
  void expect_host_was_ahead() {
    EXPECT_GE(rebuilds(), 8);
    EXPECT_LT(waits(), 80);
  }

  /// Returns the message with which the commands fail.
  static std::string error_of(Lammps& lammps, const std::string& commands) {
    try {
      lammps.run(commands);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "no error";
  }
};

}  // namespace mdaccel::test
