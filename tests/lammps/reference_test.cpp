// LAMMPS's own reference values, for every style that has a device version.
#include <map>
#include <regex>
#include <sstream>

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "improper.h"
#include "lammps/core/host.h"
#include "library.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

std::vector<double> numbers(const YAML::Node& node) {
  std::istringstream stream(node.as<std::string>());
  return {std::istream_iterator<double>(stream), {}};
}

// The host must have every style that the file needs, and mdaccel one of those of this kind.
bool applies(const YAML::Node& reference, const std::string& kind, Lammps& probe) {
  const auto has = [&](const std::string& category, const std::string& name) {
    return lammps_has_style(probe.handle(), category.c_str(), name.c_str()) != 0;
  };
  bool is_accelerated = false;
  for (const std::string& line : split(reference["prerequisites"].as<std::string>(), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (!has(words.at(0), words.at(1))) return false;
    is_accelerated = is_accelerated || (words[0] == kind && has(kind, words[1] + "/gpu"));
  }
  if (kind == "kspace") return is_accelerated;
  // These follow the CPU's random stream.
  if (kind == "pair" && reference["pair_style"].as<std::string>().rfind("dpd", 0) == 0) return false;
  const std::vector<std::string> words = split(reference[kind + "_style"].as<std::string>(), ' ');
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) { return has(kind, word + "/gpu"); });
}

// The energies under the names that the files give them, and the virial.
struct Results {
  std::map<std::string, double> energies;
  const double* virial;
};

Results results_of(Lammps& lammps, const std::string& kind) {
  const LAMMPS_NS::Force& force = *static_cast<LAMMPS_NS::LAMMPS*>(lammps.handle())->force;
  const auto of_bonded = [](const auto* style) { return Results{{{"energy", style->energy}}, style->virial}; };
  if (kind == "bond") return of_bonded(force.bond);
  if (kind == "angle") return of_bonded(force.angle);
  if (kind == "dihedral") return of_bonded(force.dihedral);
  if (kind == "improper") return of_bonded(force.improper);
  return {{{"vdwl", force.pair->eng_vdwl}, {"coul", force.pair->eng_coul}}, force.pair->virial};
}

// LAMMPS's measure is the difference over the smaller magnitude.
class Comparison {
 public:
  /// With `allowance`, each value may be off by as much more as it was there.
  explicit Comparison(double tolerance, const Comparison* allowance = nullptr)
      : tolerance_(tolerance), allowance_(allowance) {}

  void expect_close(double found, double expected, double slack, const std::string& what) {
    const double smaller = std::min(std::abs(found), std::abs(expected));
    const double error = std::abs(found - expected) / (smaller == 0 ? 1 : smaller);
    const double limit = slack * tolerance_ + (allowance_ != nullptr ? allowance_->errors_.at(errors_.size()) : 0);
    EXPECT_LE(error, limit) << what << ": " << found << " for " << expected;
    errors_.push_back(error);
    share_of_tolerance_ = std::max(share_of_tolerance_, error / limit);
  }
  double share_of_tolerance() const { return share_of_tolerance_; }

 private:
  double tolerance_;
  const Comparison* allowance_;
  std::vector<double> errors_;
  double share_of_tolerance_ = 0;
};

void expect_stage(Comparison& comparison, Lammps& lammps, const YAML::Node& reference, const std::string& kind,
                  const std::string& stage, double force_slack) {
  const Results results = results_of(lammps, kind);
  for (const auto& [name, energy] : results.energies) {
    comparison.expect_close(energy, reference[stage + name].as<double>(), 1, stage + name);
  }
  const std::vector<double> stress = numbers(reference[stage + "stress"]);
  for (int k = 0; k < 6; ++k) comparison.expect_close(results.virial[k], stress.at(k), 10, stage + "virial");
  // A row is an ID and a force.
  const std::vector<double> rows = numbers(reference[stage + "forces"]);
  const std::vector<double> forces = lammps.per_atom("f");
  ASSERT_EQ(rows.size() / 4, forces.size() / 3);
  for (std::size_t k = 0; k < forces.size(); ++k) {
    comparison.expect_close(forces[k], rows[k / 3 * 4 + k % 3 + 1], force_slack, stage + "force " + std::to_string(k));
  }
}

void compare(Comparison& comparison, Lammps& lammps, const YAML::Node& reference, const std::string& kind,
             const std::string& last_settings = "") {
  // A k-space file is about its pair style too.
  const std::string styled = kind == "kspace" ? "pair" : kind;
  lammps.run(reference_input(reference, styled) + last_settings + "\nrun 0 post no");
  expect_stage(comparison, lammps, reference, kind, "init_", 1);

  const bool turns = reference["tags"].as<std::string>("").find("ellipsoid") != std::string::npos;
  lammps.run(turns ? "fix 1 all nve/asphere" : "fix 1 all nve");
  lammps.run("compute pe all pe/atom " + styled + R"(
    compute sum all reduce sum c_pe
    thermo_style custom step pe press c_sum
    thermo_modify norm no
    thermo 1
    run 4 post no)");
  expect_stage(comparison, lammps, reference, kind, "run_", styled == "pair" ? 5 : 10);
  double energy = 0;
  for (const auto& part : results_of(lammps, kind).energies) energy += part.second;
  comparison.expect_close(lammps.evaluate("c_sum"), energy, 1, "sum of per-atom energies");
}

// LAMMPS does not try the files with Coulomb tables or shifted dipoles on a GPU, so their epsilons were never fitted to
// floats: the latter's asks for less than a separation's resolution does to a force. In floats they take the epsilon of
// their plain twin, which has the same atoms.
double epsilon_of(const std::filesystem::path& file, Precision precision) {
  std::string twin = std::regex_replace(file.filename().string(), std::regex("coul_table"), "coul_long");
  twin = std::regex_replace(twin, std::regex("sf_dipole_sf"), "cut_dipole_cut");
  const auto read = [](const std::filesystem::path& path) {
    return exists(path) ? YAML::LoadFile(path)["epsilon"].as<double>() : 0;
  };
  return precision == Precision::full ? read(file) : std::max(read(file), read(file.parent_path() / twin));
}

// Returns how much of its tolerance the worst value takes.
double check(const YAML::Node& reference, double epsilon, const std::string& kind, const Target& target) {
  // What LAMMPS allows its GPU package.
  const double slack = target.precision == Precision::full ? 7.5 : target.precision == Precision::mixed ? 5e8 : 1e10;
  // The device has no Coulomb tables. Their own error is how far the CPU without them is from the file.
  const bool has_tables = std::regex_search(reference["post_commands"].as<std::string>(), std::regex("table [1-9]"));
  Comparison without_tables(std::numeric_limits<double>::infinity());
  if (has_tables) {
    Lammps cpu;
    compare(without_tables, cpu, reference, kind, "pair_modify table 0");
  }
  Comparison comparison(slack * epsilon, has_tables ? &without_tables : nullptr);
  Lammps lammps(target);
  compare(comparison, lammps, reference, kind);
  const bool stays_on_host = lammps.log().find("hybrid/molecular") != std::string::npos;
  EXPECT_NE(std::regex_search(lammps.log(), std::regex("on device: .*" + kind + " ")), stays_on_host);
  return comparison.share_of_tolerance();
}

class LammpsReferences : public OnTarget {
 protected:
  static void check_all(const std::string& kind, int at_least) {
    const InScratchFolder scratch;
    Lammps probe;
    int checked = 0;
    for (const auto& file : std::filesystem::directory_iterator(reference_folder())) {
      const std::string name = file.path().filename();
      const std::size_t place = name.find(kind + "-");
      if (place == std::string::npos || (place > 0 && kind != "pair") || file.path().extension() != ".yaml") continue;
      const YAML::Node reference = YAML::LoadFile(file.path());
      if (!applies(reference, kind, probe)) continue;
      SCOPED_TRACE(name);
      // The margins show in --gtest_output.
      EXPECT_NO_THROW(RecordProperty(
          file.path().stem(),
          std::to_string(check(reference, epsilon_of(file.path(), GetParam().precision), kind, GetParam()))));
      ++checked;
    }
    EXPECT_GE(checked, at_least);
  }
};

TEST_P(LammpsReferences, HoldForEveryPairStyle) { check_all("pair", 90); }
TEST_P(LammpsReferences, HoldForEveryKspaceStyle) { check_all("kspace", 15); }

TEST_P(LammpsReferences, HoldForEveryBondedStyle) {
  check_all("bond", 5);
  check_all("angle", 8);
  check_all("dihedral", 8);
  check_all("improper", 5);
}

MDACCEL_INSTANTIATE(LammpsReferences, Precision::mixed, Precision::full, Precision::single);

}  // namespace
}  // namespace mdaccel::test
