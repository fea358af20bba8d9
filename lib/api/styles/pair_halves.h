// The halves that pair styles are put together from: a function of distance, and a Coulomb term.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "lib/api/styles/potential_recipe.h"
#include "lib/api/styles/value_reader.h"
#include "lib/forces/pair/charged_potential.h"

namespace mdaccel {

/// Holds one half's numbers for one pair of types, whatever its formula.
struct HalfNumbers {
  template <typename Coefficients>
  explicit HalfNumbers(const Coefficients& numbers)
      : cutoff(numbers.cutoff), params([numbers](const NumberFormat& format) { return numbers.params(format); }) {
    if constexpr (has_self_energy<Coefficients>) self_energy = numbers.self_energy();
  }

  double cutoff;
  std::function<KernelParams(const NumberFormat&)> params;
  double self_energy = 0;
};

/// Holds what a half is made from.
struct HalfInput {
  ValueReader& p;
  double cutoff;
  bool shifts;
  const Circumstances& circumstances;

  /// Returns the formula's energy_shift, given its energy at the cutoff.
  double shift(double energy) const { return shifts ? energy : 0; }
};

/// Describes one half.
struct HalfStyle {
  /// These bits say where a half differs from most.
  enum Habit : unsigned {
    mixes = 1,
    mixes_arithmetically = 2 | mixes,
    mixes_by_sixth_power = 4 | mixes,
    cannot_shift = 8,
    ignores_special_bonds = 16,
    has_14_pairs = 32,
    finds_own_cutoff = 64,
    corrects_partners = 128,
    needs_kspace = 256 | corrects_partners,
  };

  /// `numbers` returns the coefficients of one formula.
  template <typename Numbers, typename Coefficients = std::invoke_result_t<Numbers, HalfInput>>
  HalfStyle(unsigned habits, Numbers numbers)
      : habits(habits),
        formula(Coefficients::formula),
        traits(traits_of<Coefficients>),
        idle(Coefficients{}),
        make([numbers](const HalfInput& input) { return HalfNumbers(numbers(input)); }) {}

  bool has(Habit habit) const { return (habits & habit) == habit; }

  unsigned habits;
  const char* formula;
  PairTraits traits;
  /// These are for two types that do not interact.
  HalfNumbers idle;
  std::function<HalfNumbers(const HalfInput&)> make;
};

using HalfStyles = std::map<std::string, HalfStyle>;

/// Returns the functions of distance by their styles' names.
const HalfStyles& distance_halves();
/// Returns the Coulomb terms by their styles' names.
const HalfStyles& coulomb_halves();

/// Holds a function of distance and its first two derivatives at one point.
struct Derivatives {
  double value, slope, curvature;
};

/// Holds the polynomial offset + cubic t^3 + quartic t^4 in t = r - inner, which a function needs beyond `inner` for
/// itself and two derivatives to be 0 at the cutoff.
struct ForceSwitch {
  ForceSwitch(const Derivatives& end, double width)
      : offset(-end.value + width * end.slope / 2 - width * width * end.curvature / 12),
        cubic((width * end.curvature - 3 * end.slope) / (3 * width * width)),
        quartic((2 * end.slope - width * end.curvature) / (4 * width * width * width)) {}

  double offset, cubic, quartic;
};

/// Returns the distance at which a switch begins, or throws unless it lies within the cutoff.
inline double checked_inner(const HalfInput& in, double inner) {
  in.p.require(inner > 0 && inner < in.cutoff, "the inner cutoff must lie between 0 and the cutoff");
  return inner;
}

/// The core-shell styles add the first to every r^2, and the second to the r of bonded partners.
constexpr double shell_padding = 1e-20;
constexpr double partner_padding = 1e-6;

}  // namespace mdaccel
