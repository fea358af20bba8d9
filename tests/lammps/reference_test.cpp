// LAMMPS's own reference values, for every pair style that has a device version.
#include <yaml-cpp/yaml.h>

#include <sstream>

#include "lammps/core/host.h"
#include "library.h"
#include "tests/support/lammps_instance.h"

namespace mdaccel::test {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

std::vector<double> numbers(const YAML::Node& node) {
  std::istringstream stream(node.as<std::string>());
  return {std::istream_iterator<double>(stream), {}};
}

std::filesystem::path reference_folder() { return lammps_source() / "unittest/force-styles/tests"; }

// The host must have every style that the file needs, and mdaccel one of its pair styles.
bool applies(const YAML::Node& reference, Lammps& probe) {
  const auto has = [&](const std::string& kind, const std::string& name) {
    return lammps_has_style(probe.handle(), kind.c_str(), name.c_str()) != 0;
  };
  for (const std::string& line : split(reference["prerequisites"].as<std::string>(), '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (!has(words.at(0), words.at(1))) return false;
  }
  const std::vector<std::string> words = split(reference["pair_style"].as<std::string>(), ' ');
  return std::any_of(words.begin(), words.end(), [&](const std::string& word) { return has("pair", word + "/gpu"); });
}

// LAMMPS's measure is the difference over the smaller magnitude.
class Comparison {
 public:
  void expect_close(double found, double expected, double tolerance, const std::string& what) {
    const double smaller = std::min(std::abs(found), std::abs(expected));
    const double error = std::abs(found - expected) / (smaller == 0 ? 1 : smaller);
    EXPECT_LE(error, tolerance) << what << ": " << found << " for " << expected;
    share_of_tolerance_ = std::max(share_of_tolerance_, error / tolerance);
  }
  double share_of_tolerance() const { return share_of_tolerance_; }

 private:
  double share_of_tolerance_ = 0;
};

void expect_stage(Comparison& comparison, Lammps& lammps, const YAML::Node& reference, const std::string& stage,
                  double tolerance, double force_tolerance) {
  const LAMMPS_NS::Pair& pair = *static_cast<LAMMPS_NS::LAMMPS*>(lammps.handle())->force->pair;
  comparison.expect_close(pair.eng_vdwl, reference[stage + "_vdwl"].as<double>(), tolerance, stage + " energy");
  comparison.expect_close(pair.eng_coul, reference[stage + "_coul"].as<double>(), tolerance, stage + " Coulomb energy");
  const std::vector<double> stress = numbers(reference[stage + "_stress"]);
  for (int k = 0; k < 6; ++k) comparison.expect_close(pair.virial[k], stress.at(k), 10 * tolerance, stage + " virial");
  // A row is an ID and a force.
  const std::vector<double> rows = numbers(reference[stage + "_forces"]);
  const std::vector<double> forces = lammps.per_atom("f");
  ASSERT_EQ(rows.size() / 4, forces.size() / 3);
  for (std::size_t k = 0; k < forces.size(); ++k) {
    comparison.expect_close(forces[k], rows[k / 3 * 4 + k % 3 + 1], force_tolerance,
                            stage + " force " + std::to_string(k));
  }
}

// Returns how much of its tolerance the worst value takes.
double check(const YAML::Node& reference, const Target& target) {
  // What LAMMPS allows its GPU package.
  const double slack = target.precision == Precision::full ? 7.5 : target.precision == Precision::mixed ? 5e8 : 1e10;
  const double tolerance = slack * reference["epsilon"].as<double>();
  const auto text = [&](const char* key) { return reference[key].as<std::string>() + "\n"; };
  Comparison comparison;
  Lammps lammps(target);
  lammps.run("variable input_dir index " + reference_folder().string());
  for (const std::string& line : split(text("pre_commands"), '\n')) {
    // Such lines work around the GPU package, which needs newton off.
    if (line.find("is_active(package,gpu)") == std::string::npos) lammps.run(line);
  }
  lammps.run("include ${input_dir}/" + text("input_file") + "pair_style " + text("pair_style"));
  for (const std::string& line : split(text("pair_coeff"), '\n')) lammps.run("pair_coeff " + line);
  lammps.run("pair_modify table 0 table/disp 0\n" + text("post_commands") + "run 0 post no");
  expect_stage(comparison, lammps, reference, "init", tolerance, tolerance);

  lammps.run(R"(
    fix 1 all nve
    compute pe all pe/atom pair
    compute sum all reduce sum c_pe
    thermo_style custom step evdwl ecoul press c_sum
    thermo_modify norm no
    thermo 2
    run 4 post no)");
  expect_stage(comparison, lammps, reference, "run", tolerance, 5 * tolerance);
  comparison.expect_close(lammps.evaluate("c_sum"), lammps.evaluate("evdwl+ecoul"), tolerance,
                          "sum of per-atom energies");
  return comparison.share_of_tolerance();
}

using LammpsReferences = OnTarget;

TEST_P(LammpsReferences, HoldForEveryPairStyle) {
  // Some references copy their tables into the working folder.
  const TemporaryFolder scratch;
  const auto home = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  Lammps probe;
  int checked = 0;
  for (const auto& file : std::filesystem::directory_iterator(reference_folder())) {
    const std::string name = file.path().filename();
    if (name.find("-pair-") == std::string::npos || file.path().extension() != ".yaml") continue;
    const YAML::Node reference = YAML::LoadFile(file.path());
    if (!applies(reference, probe)) continue;
    SCOPED_TRACE(name);
    // The margins show in --gtest_output.
    EXPECT_NO_THROW(RecordProperty(file.path().stem(), std::to_string(check(reference, GetParam()))));
    ++checked;
  }
  std::filesystem::current_path(home);
  EXPECT_GE(checked, 30);
}

MDACCEL_ON_EVERY_TARGET(LammpsReferences);

}  // namespace
}  // namespace mdaccel::test
