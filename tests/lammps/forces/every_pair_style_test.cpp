// Every pair style that the plugin registers, beside its CPU style. Its input is its file in conformance/pairs, or else
// one of LAMMPS's references, most of which have five types and fractional special weights.
#include <regex>
#include <set>

#include "lammps/core/computes/tallies/pair_singles.h"
#include "tests/support/engine.h"
#include "tests/support/references.h"

namespace mdaccel::test {
namespace {

using PairFactory = decltype(lammps::pair_factories(std::declval<LAMMPS_NS::LAMMPS*>()));

// Empty if there is none.
std::string input_for(const std::string& style, const PairFactory& factory) {
  const std::string own = "../pairs/" + std::regex_replace(style, std::regex("/"), "_");
  if (exists(conformance_parts() / (own + ".lmp")))
    return "variable source index " + lammps_source().string() + "\n" + part(own);
  static const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(reference_folder()), {});
  for (const char* family : {"mol-pair-", "atomic-pair-", "manybody-pair-"}) {
    for (const std::filesystem::path& file : files) {
      const std::string text = file.filename().string().rfind(family, 0) == 0 ? text_of(file) : "";
      std::smatch named;
      if (!std::regex_search(text, named, std::regex(R"(\npair_style: (\S+))"))) continue;
      // A style may have two names.
      if (factory.find(named[1]) != factory.find(style)) continue;
      YAML::Node reference = YAML::Load(text);
      reference["pair_style"] = style + reference["pair_style"].as<std::string>().substr(named[1].length());
      return reference_input(reference, "pair") + "pair_modify table 0\n";
    }
  }
  return "";
}

std::map<std::string, std::vector<double>> pair_results(Lammps& lammps, bool has_atom_tallies) {
  const LAMMPS_NS::Atom& atom = *engine_of(lammps).atom;
  const LAMMPS_NS::Pair& pair = *engine_of(lammps).force->pair;
  std::map<std::string, std::vector<double>> results{{"forces", lammps.per_atom("f")},
                                                     {"energies", {pair.eng_vdwl, pair.eng_coul}},
                                                     {"virial", {pair.virial, pair.virial + 6}}};
  if (has_atom_tallies) {
    results["per-atom energies"] = lammps.per_atom("c_energy", 1);
    results["per-atom stress"] = lammps.per_atom("c_stress", 6);
  }
  if (atom.torque_flag != 0) results["torques"] = lammps.per_atom("torque");
  for (const auto& [name, rates] :
       {std::pair("drho", atom.drho), std::pair("desph", atom.desph), std::pair("heat", atom.edpd_flux)}) {
    if (rates == nullptr) continue;
    results[name].resize(atom.nlocal);
    for (int i = 0; i < atom.nlocal; ++i) results[name].at(atom.tag[i] - 1) = rates[i];
  }
  return results;
}

// How far the forces' work along some direction is from the fall in energy, over the work's typical size.
double mismatch_of_slope(Lammps& lammps, double step) {
  const std::vector<double> forces = lammps.per_atom("f");
  const auto direction = [](int id, int axis) { return std::sin(7.0 * id + 2.0 * axis); };
  const auto energy_after = [&](double distance) {
    const LAMMPS_NS::Atom& atom = *engine_of(lammps).atom;
    for (int k = 0; k < 3 * atom.nlocal; ++k) atom.x[k / 3][k % 3] += distance * direction(atom.tag[k / 3], k % 3);
    lammps.run("run 0 post no");
    return lammps.thermo("evdwl") + lammps.thermo("ecoul");
  };
  const double ahead = energy_after(step);
  double mismatch = (ahead - energy_after(-2 * step)) / (2 * step);
  energy_after(step);
  double squares = 0;
  for (int k = 0; k < static_cast<int>(forces.size()); ++k) {
    mismatch += forces[k] * direction(k / 3 + 1, k % 3);
    squares += forces[k] * forces[k];
  }
  return squares > 0 ? mismatch / std::sqrt(squares) : 1;
}

class EveryPairStyle : public OnTarget {
 protected:
  /// Returns whether the style is conservative.
  static bool check(const std::string& style, const std::string& input) {
    Lammps cpu;
    Lammps device(GetParam());
    // LAMMPS refuses to tally these two for each atom.
    const bool has_atom_tallies = style != "amoeba" && style != "hippo";
    for (Lammps* lammps : {&cpu, &device}) {
      lammps->run(input);
      if (has_atom_tallies)
        lammps->run(R"(
        compute energy all pe/atom pair
        compute stress all stress/atom NULL pair
        compute sums all reduce sum c_energy c_stress[1]
        thermo_style custom step pe press c_sums[*])");
      lammps->run("thermo_modify norm no\nrun 0 post no");
    }
    EXPECT_THAT(device.log(), testing::ContainsRegex("on device: [^\n]*pair " + style + "[,\n]"));
    const auto found = pair_results(device, has_atom_tallies);
    for (const auto& [name, expected] : pair_results(cpu, has_atom_tallies)) {
      const bool is_zero = std::all_of(expected.begin(), expected.end(), [](double value) { return value == 0; });
      EXPECT_TRUE(is_zero ? found.at(name) == expected
                          : relative_error(found.at(name), expected) < GetParam().tolerance())
          << name << " are off by " << relative_error(found.at(name), expected);
    }
    constexpr double slope_tolerance = 1e-5;
    constexpr double short_step = 2e-6;
    if (std::abs(mismatch_of_slope(cpu, short_step)) > slope_tolerance / 2) return false;
    if (GetParam().precision == Precision::full) {
      EXPECT_NEAR(mismatch_of_slope(device, short_step), 0, slope_tolerance);
    } else {
      // Floats need a step so long that the energy's curvature shows, on the CPU too.
      constexpr double long_step = 5e-3;
      EXPECT_NEAR(mismatch_of_slope(device, long_step), mismatch_of_slope(cpu, long_step), 1e-3);
    }
    return true;
  }
};

TEST_P(EveryPairStyle, AgreesWithTheCpuAndWithItsOwnEnergy) {
  const InScratchFolder scratch;
  Lammps probe;
  const PairFactory factory = lammps::pair_factories(&engine_of(probe));
  int conservative = 0;
  for (const std::string& style : factory.names()) {
    if (factory.find(style + "/gpu") == nullptr) continue;
    SCOPED_TRACE(style);
    const std::string input = input_for(style, factory);
    EXPECT_NE(input, "") << "write an input for it in tests/conformance/pairs";
    if (!input.empty()) {
      EXPECT_NO_THROW(conservative += check(style, input) ? 1 : 0);
    }
  }
  EXPECT_GE(conservative, 45);
}

MDACCEL_IN_BOTH_PRECISIONS(EveryPairStyle);

// On the device, compute group/group takes a style's forces for its single(), so the CPU must find the two the same.
TEST(PlainSingles, GiveTheStylesOwnEnergyAndForces) {
  const InScratchFolder scratch;
  Lammps probe;
  for (const std::string& style : lammps::styles_with_plain_single()) {
    // Its forces have friction and noise beside what single() gives.
    if (style == "dpd" || lammps::pair_factories(&engine_of(probe)).find(style) == nullptr) continue;
    SCOPED_TRACE(style);
    Lammps cpu;
    cpu.run(input_for(style, lammps::pair_factories(&engine_of(probe))) + R"(
      variable is_odd atom id%2
      group odd variable is_odd
      pair_modify tail no
      compute whole all group/group all
      compute on_odd odd group/group all
      compute total odd reduce sum fx
      thermo_style custom step evdwl ecoul c_whole c_on_odd[1] c_total
      thermo_modify norm no)");
    const LAMMPS_NS::Force& force = *engine_of(cpu).force;
    if (force.kspace != nullptr) cpu.run("kspace_modify compute no");
    for (const auto& [kind, count] : std::map<std::string, int>{{"bond", engine_of(cpu).atom->nbondtypes},
                                                                {"angle", engine_of(cpu).atom->nangletypes}}) {
      if (count == 0) continue;
      cpu.run(kind + "_style zero nocoeff");
      cpu.run(kind + "_coeff *");
    }
    cpu.run("run 0 post no");
    const double energy = cpu.evaluate("evdwl+ecoul");
    // This style's energy also holds that of each charge with itself.
    if (style != "coul/dsf") {
      EXPECT_NEAR(cpu.evaluate("c_whole"), energy, 1e-10 * std::abs(energy));
    }
    EXPECT_NEAR(cpu.evaluate("c_on_odd[1]"), cpu.evaluate("c_total"), 1e-9 * std::abs(cpu.evaluate("c_total")));
  }
}

}  // namespace
}  // namespace mdaccel::test
