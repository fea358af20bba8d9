// fix colvars moves only the atoms that it names.
#include "tests/support/lammps_instance.h"
#include "tests/support/variable_in_environment.h"

namespace mdaccel::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class NamedAtomsOfColvars : public OnTarget {
 protected:
  /// The atoms drift across the box's faces.
  static std::string drifting() { return std::string(fluid) + "velocity all set 3 -4 9 sum yes units box\n"; }

  static std::string bias(const std::string& keywords = "") {
    return "fix bias all colvars " + (conformance_parts() / "distances.colvars").string() + " " + keywords +
           "\nfix_modify bias energy yes\nthermo_style custom step pe f_bias\nthermo 5\n";
  }

  /// A process can have only one fix colvars, so the CPU's is gone before the device's is made.
  void expect_the_cpus_atoms(const std::string& input, long copies = 1) {
    cpu_.run(input);
    const double energy = cpu_.evaluate("f_bias");
    cpu_.run("unfix bias");
    device_.run(input);
    EXPECT_NEAR(device_.evaluate("f_bias"), energy, 1e-7 * energy);
    for (const char* name : {"x", "v", "f"})
      EXPECT_LT(relative_error(device_.per_atom(name), cpu_.per_atom(name)), 1e-7) << name;
    EXPECT_EQ(device_.steps_with_copies(), copies);
  }

  InScratchFolder scratch_;
  VariableInEnvironment poison_{"MDACCEL_POISON", "1"};
  Lammps cpu_;
  Lammps device_{GetParam()};
};

TEST_P(NamedAtomsOfColvars, WithTotalForcesAndAThermostat) {
  expect_the_cpus_atoms(drifting() + "fix move all nvt temp 30 30 0.5\n" + bias("tstat move") + "run 30");
  EXPECT_THAT(device_.log(), HasSubstr("on host: fix colvars (every step)\n"));
  EXPECT_THAT(device_.log(), HasSubstr("copies every step: the atoms that fix bias (colvars) names\n"));
  EXPECT_THAT(device_.log(), Not(HasSubstr("first needed in mid-run")));
  const auto bytes_in = [&](int steps) {
    const auto so_far = [&] { return device_.last_numbers("so far (\\d+) bytes to the device, (\\d+) to the host"); };
    const std::vector<long> before = so_far();
    device_.run("run " + std::to_string(steps));
    return so_far().at(0) + so_far().at(1) - before.at(0) - before.at(1);
  };
  // The positions of all 500 atoms alone take 12,000 bytes.
  EXPECT_LT(bytes_in(20) - bytes_in(10), 10 * 12'000);
}

TEST_P(NamedAtomsOfColvars, WrappedInAChangingTriclinicBox) {
  expect_the_cpus_atoms(drifting() +
                        "change_box all triclinic xy final 0.3 remap\nfix move all npt temp 30 30 0.5 tri 40 40 5\n" +
                        bias("unwrap no") + "run 30");
}

TEST_P(NamedAtomsOfColvars, BesideFixesThatCopyOrSortAllAtoms) {
  expect_the_cpus_atoms(drifting() + R"(
    atom_modify sort 5 0
    group others id 300:500
    fix move all nve
    fix boil others evaporate 12 9 box 5
    fix pull others drag 1 1 1 2 0.1
  )" + bias() + "run 15\nunfix pull\nrun 15",
                        4);
}

TEST_P(NamedAtomsOfColvars, ThroughARestartFile) {
  expect_the_cpus_atoms(drifting() + "fix move all nve\n" + bias() +
                        "run 15\nwrite_restart half\nclear\nread_restart half\nfix move all nve\n" + bias() + "run 15");
}

TEST_P(NamedAtomsOfColvars, InAMinimization) {
  expect_the_cpus_atoms(drifting() + bias() + "minimize 0 0 8 100");
  EXPECT_THAT(device_.log(), HasSubstr("minimize cg"));
}

MDACCEL_INSTANTIATE(NamedAtomsOfColvars, Precision::full);

}  // namespace
}  // namespace mdaccel::test
