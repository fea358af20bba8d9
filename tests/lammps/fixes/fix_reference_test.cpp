// LAMMPS's own reference trajectories, for every fix that has a device version.
#include <numeric>
#include <regex>

#include "lammps/core/host/host.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

// The files leave the force field and the groups to the program that runs them.
const std::string four_molecules = R"(
  pair_style lj/cut 8.0
  pair_coeff 1 1 0.02 2.5
  pair_coeff 2 2 0.005 1.0
  pair_coeff 2 4 0.005 0.5
  pair_coeff 3 3 0.02 3.2
  pair_coeff 4 4 0.015 3.1
  pair_coeff 5 5 0.015 3.1
  bond_style harmonic
  bond_coeff 1 250.0 1.5
  bond_coeff 2 300.0 1.1
  bond_coeff 3 350.0 1.3
  bond_coeff 4 650.0 1.2
  bond_coeff 5 450.0 1.0
  angle_style harmonic
  angle_coeff 1 75.0 110.1
  angle_coeff 2 45.0 111.0
  angle_coeff 3 50.0 120.0
  angle_coeff 4 100.0 108.5
  group solute molecule 1:2
  group solvent molecule 3:5
)";
const std::string half_of_the_run = "thermo 2\nrun 4 post no start 0 stop 8\n";

/// Checks one file's fix: in two runs, from a restart file between those, and then with a mass for each atom.
class FixReference {
 public:
  FixReference(const YAML::Node& file, const Target& target) : file_(file), target_(target), lammps_(target) {}

  void check(const std::string& style) {
    // The device has no Coulomb tables, so the CPU without them stands in for a file that was made with them.
    if (text("post_commands").find("coul/long") != std::string::npos) {
      Lammps cpu;
      run_in_one_go(cpu, "pair_modify table 0\n");
      positions_ = cpu.per_atom("x");
      velocities_ = cpu.per_atom("v");
    }
    run_in_one_go(lammps_, "");
    expect_results("in one go");
    EXPECT_THAT(lammps_.log(), testing::ContainsRegex("on device: [^\n]*fix " + style + "[,\n]"));
    continue_from_restart("");
    expect_results("after a restart");
    if (lmp().atom->rmass != nullptr) return;
    std::string masses = "fix rmass all property/atom rmass ghost yes\n";
    for (int type = 1; type <= lmp().atom->ntypes; ++type)
      masses += (testing::Message() << "set type " << type << " mass " << lmp().atom->mass[type] << "\n").GetString();
    continue_from_restart(masses);
    expect_results("with a mass for each atom");
  }

 private:
  LAMMPS_NS::LAMMPS& lmp() { return *static_cast<LAMMPS_NS::LAMMPS*>(lammps_.handle()); }
  std::string text(const char* key) const { return file_[key].as<std::string>("") + "\n"; }

  void run_in_one_go(Lammps& lammps, const std::string& settings) const {
    lammps.run("variable input_dir index " + reference_folder().string() + "\n" + text("pre_commands") +
               "include ${input_dir}/" + text("input_file") + four_molecules + text("post_commands") + settings +
               "timestep 0.25\nrun 0 post no\n" + half_of_the_run + "write_restart half.restart\n" + half_of_the_run);
  }

  void continue_from_restart(const std::string& settings) {
    lammps_.run("clear\nread_restart half.restart\n" + settings + text("post_commands") + half_of_the_run);
  }

  // A row of a table is an ID and a vector, and a vector starts with its length.
  std::vector<double> expected(const char* key, std::size_t row_length = 0) const {
    std::vector<double> values;
    const std::vector<double> all = numbers_in(file_[key]);
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (row_length == 0 || k % row_length != 0) values.push_back(all[k]);
    }
    return values;
  }

  // The file's epsilon is for sums in the CPU's order, so it is held against a quantity's RMS, with the factor that
  // LAMMPS allows its GPU package. In mixed precision the limit is that of the conformance cases' first forces.
  void expect_close(const std::vector<double>& found, const std::vector<double>& wanted, const char* what) const {
    ASSERT_EQ(found.size(), wanted.size()) << what;
    const double limit = target_.precision == Precision::full ? 7.5 * file_["epsilon"].as<double>() : 2e-4;
    // Where terms cancel, as the forces of a field on a neutral group do, a file has their rounding error.
    if (std::all_of(wanted.begin(), wanted.end(), [](double value) { return std::abs(value) < 1e-15; })) {
      EXPECT_THAT(found, testing::Each(testing::DoubleNear(0, limit))) << what;
    } else {
      EXPECT_LE(relative_error(found, wanted), limit) << what;
    }
  }

  void expect_results(const char* when) {
    SCOPED_TRACE(when);
    expect_close(lammps_.per_atom("x"), positions_, "positions");
    expect_close(lammps_.per_atom("v"), velocities_, "velocities");
    if (file_["run_torque"]) expect_close(lammps_.per_atom("torque"), expected("run_torque", 4), "torques");
    LAMMPS_NS::Fix& fix = *lmp().modify->get_fix_by_id("test");
    if (fix.thermo_virial != 0) expect_close({fix.virial, fix.virial + 6}, expected("run_stress"), "virial");
    // Some files are older than their fix's scalar.
    if (fix.scalar_flag != 0 && file_["global_scalar"])
      expect_close({fix.compute_scalar()}, expected("global_scalar"), "scalar");
    if (fix.vector_flag == 0) return;
    std::vector<double> outputs(fix.size_vector);
    for (int k = 0; k < fix.size_vector; ++k) outputs[k] = fix.compute_vector(k);
    const std::vector<double> wanted = expected("global_vector", outputs.size() + 1);
    const bool sums_forces = std::regex_match(fix.style, std::regex("(add|ave|set)force"));
    if (!sums_forces || target_.precision == Precision::full) return expect_close(outputs, wanted, "vector");
    // The forces within the group cancel, but not their errors, which docs/testing.md limits to 1e-5 of their RMS.
    const std::vector<double> forces = lammps_.per_atom("f");
    const double squares = std::inner_product(forces.begin(), forces.end(), forces.begin(), 0.0);
    EXPECT_THAT(outputs, testing::Pointwise(testing::DoubleNear(1e-5 * std::sqrt(squares / forces.size())), wanted));
  }

  const YAML::Node& file_;
  Target target_;
  Lammps lammps_;
  std::vector<double> positions_ = expected("run_pos", 4);
  std::vector<double> velocities_ = expected("run_vel", 4);
};

using FixReferences = OnTarget;

TEST_P(FixReferences, HoldForEveryDeviceFix) {
  const InScratchFolder scratch;
  Lammps probe;
  int checked = 0;
  for (const auto& [path, style] : references_of_device_fixes(probe)) {
    if (!is_wanted_reference(path)) continue;
    SCOPED_TRACE(path.filename().string());
    EXPECT_NO_THROW(FixReference(YAML::LoadFile(path), GetParam()).check(style));
    ++checked;
  }
  EXPECT_GE(checked, wants_every_reference() ? 50 : 1);
}

MDACCEL_INSTANTIATE(FixReferences, Precision::full, Precision::mixed);

}  // namespace
}  // namespace mdaccel::test
