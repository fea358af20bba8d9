// LAMMPS's own reference values, for every style that has a device version.
#include <map>
#include <regex>
#include <sstream>

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "improper.h"
#include "lammps/core/host/host.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

// The host must have every style that the file needs, and mdaccel one of those of this kind.
bool applies(const YAML::Node& reference, const std::string& kind, Lammps& probe) {
  if (!host_has_prerequisites(probe, reference)) return false;
  const auto has = [&](const std::string& category, const std::string& name) {
    return host_has(probe, category, name);
  };
  bool is_accelerated = false;
  for (const std::string& line : split(reference["prerequisites"].as<std::string>(), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    is_accelerated = is_accelerated || (words[0] == kind && has(kind, words[1] + "/gpu"));
  }
  if (kind == "kspace") return is_accelerated;
  // These follow the CPU's random stream.
  if (kind == "pair" && reference["pair_style"].as<std::string>().rfind("dpd", 0) == 0) return false;
  const std::vector<std::string> words = split(reference[kind + "_style"].as<std::string>(), ' ');
  // Of pair mliap, only the descriptor sna has a device version.
  if (std::find(words.begin(), words.end(), "so3") != words.end()) return false;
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

// In mixed precision docs/precision.md gives a force error of 5e-7, and the worst file has eight times that.
constexpr double mixed_rms_tolerance = 1e-5;

/// Factors on the two tolerances.
struct Slack {
  double each;
  double rms;
};
// The terms of energies and virials partly cancel.
constexpr Slack of_energies{1, 2};
constexpr Slack of_virials{10, 2};
constexpr double any_error = std::numeric_limits<double>::infinity();

// LAMMPS's measure is each value's difference over the smaller magnitude. The other is that of docs/precision.md: the
// RMS difference of a quantity's values over their RMS.
class Comparison {
 public:
  /// With `allowance`, each value may be off by as much more as it was there.
  Comparison(double tolerance, double rms_tolerance, const Comparison* allowance = nullptr)
      : tolerance_(tolerance), rms_tolerance_(rms_tolerance), allowance_(allowance) {}

  void expect_close(const std::vector<double>& found, const std::vector<double>& expected, Slack slack,
                    const std::string& what) {
    ASSERT_EQ(found.size(), expected.size()) << what;
    for (std::size_t k = 0; k < found.size(); ++k) {
      const double smaller = std::min(std::abs(found[k]), std::abs(expected[k]));
      EXPECT_TRUE(is_within(std::abs(found[k] - expected[k]) / (smaller == 0 ? 1 : smaller), slack.each * tolerance_))
          << what << ' ' << k << ": " << found[k] << " for " << expected[k];
    }
    if (std::any_of(expected.begin(), expected.end(), [](double value) { return value != 0; })) {
      EXPECT_TRUE(is_within(relative_error(found, expected), slack.rms * rms_tolerance_)) << what << ", RMS";
    }
  }
  double share_of_tolerance() const { return share_of_tolerance_; }

 private:
  testing::AssertionResult is_within(double error, double limit) {
    if (allowance_ != nullptr) limit += allowance_->errors_.at(errors_.size());
    errors_.push_back(error);
    share_of_tolerance_ = std::max(share_of_tolerance_, error / limit);
    return testing::AssertionResult(error <= limit) << "off by " << error << ", limit " << limit;
  }

  double tolerance_;
  double rms_tolerance_;
  const Comparison* allowance_;
  std::vector<double> errors_;
  double share_of_tolerance_ = 0;
};

void expect_stage(Comparison& comparison, Lammps& lammps, const YAML::Node& reference, const std::string& kind,
                  const std::string& stage, double force_slack) {
  const Results results = results_of(lammps, kind);
  std::vector<double> energies;
  std::vector<double> expected_energies;
  for (const auto& [name, energy] : results.energies) {
    energies.push_back(energy);
    expected_energies.push_back(reference[stage + name].as<double>());
  }
  comparison.expect_close(energies, expected_energies, of_energies, stage + "energy");
  comparison.expect_close({results.virial, results.virial + 6}, numbers_in(reference[stage + "stress"]), of_virials,
                          stage + "virial");
  // A row is an ID and a force.
  const std::vector<double> rows = numbers_in(reference[stage + "forces"]);
  std::vector<double> forces;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (k % 4 != 0) forces.push_back(rows[k]);
  }
  comparison.expect_close(lammps.per_atom("f"), forces, {force_slack, 1}, stage + "force");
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
  comparison.expect_close({lammps.evaluate("c_sum")}, {energy}, of_energies, "sum of per-atom energies");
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
  if (precision == Precision::full) return read(file);
  // Nor does it try this file, which asks for a small component to 3e-8 of its atom's force. A float resolves 1.2e-7.
  if (file.stem() == "mol-pair-lj_charmmfsw_coul_charmmfsw") return 4 * read(file);
  return std::max(read(file), read(file.parent_path() / twin));
}

// Returns how much of its tolerance the worst value takes.
double check(const YAML::Node& reference, double epsilon, const std::string& kind, const Target& target) {
  // What LAMMPS allows its GPU package. In mixed precision that is up to ten times the value, hence the second limit.
  const double slack = target.precision == Precision::full ? 7.5 : target.precision == Precision::mixed ? 5e8 : 1e10;
  // The device has no Coulomb tables. Their own error is how far the CPU without them is from the file.
  const bool has_tables = std::regex_search(reference["post_commands"].as<std::string>(), std::regex("table [1-9]"));
  Comparison without_tables(any_error, any_error);
  if (has_tables) {
    Lammps cpu;
    compare(without_tables, cpu, reference, kind, "pair_modify table 0");
  }
  Comparison comparison(slack * epsilon, target.precision == Precision::mixed ? mixed_rms_tolerance : any_error,
                        has_tables ? &without_tables : nullptr);
  Lammps lammps(target);
  compare(comparison, lammps, reference, kind);
  const bool stays_on_host = lammps.log().find("hybrid/molecular") != std::string::npos;
  EXPECT_NE(std::regex_search(lammps.log(), std::regex("on device: .*" + kind + " ")), stays_on_host);
  // Only the end of the run may fetch the atoms.
  if (lammps.log().find("mdaccel: on host: none") != std::string::npos) {
    EXPECT_LE(lammps.steps_with_copies(), 1);
  }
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
      if (!is_wanted_reference(file.path())) continue;
      const YAML::Node reference = YAML::LoadFile(file.path());
      if (!applies(reference, kind, probe)) continue;
      SCOPED_TRACE(name);
      // The margins show in --gtest_output.
      EXPECT_NO_THROW(RecordProperty(
          file.path().stem(),
          std::to_string(check(reference, epsilon_of(file.path(), GetParam().precision), kind, GetParam()))));
      ++checked;
    }
    EXPECT_GE(checked, wants_every_reference() ? at_least : 0);
  }
};

TEST_P(LammpsReferences, HoldForEveryPairStyle) { check_all("pair", 90); }
TEST_P(LammpsReferences, HoldForEveryKspaceStyle) { check_all("kspace", 15); }

TEST_P(LammpsReferences, HoldForEveryBondedStyle) {
  check_all("bond", 15);
  check_all("angle", 19);
  check_all("dihedral", 18);
  check_all("improper", 9);
}

MDACCEL_INSTANTIATE(LammpsReferences, Precision::mixed, Precision::full, Precision::single);

}  // namespace
}  // namespace mdaccel::test
