#include "potentials/reaxff/reaxff.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <utility>

#include "lib/forces/pair/formula.h"
#include "potentials/reaxff/coulomb.cl"
#include "potentials/reaxff/tabulated.cl"
#include "potentials/reaxff/van_der_waals.cl"

namespace mdaccel {
namespace {

constexpr int most_elements = 1 << (32 - PARTNER_BITS);
// A bond's range is found to so many Angstroms. No raw order has a narrower peak.
constexpr double range_step = 0.01;

// Appends structs whose members are all doubles, and returns where they start.
template <typename Struct>
int append_numbers(std::vector<double>& numbers, const std::vector<Struct>& structs) {
  const std::size_t start = numbers.size();
  numbers.resize(start + structs.size() * sizeof(Struct) / sizeof(double));
  if (!structs.empty()) std::memcpy(&numbers[start], structs.data(), structs.size() * sizeof(Struct));
  return static_cast<int>(start);
}

// Makes the pair loop's potential from `of_elements(a, b)`, which returns a ChargedPair.
template <typename OfElements>
Potential potential_by_types(const Reax& reax, const OfElements& of_elements) {
  std::vector<decltype(of_elements(0, 0))> pairs;
  for (const int a : reax.element_of_type) {
    for (const int b : reax.element_of_type) {
      pairs.emplace_back();
      if (a != NO_REAX_ELEMENT && b != NO_REAX_ELEMENT) pairs.back() = of_elements(a, b);
    }
  }
  return charged_potential(std::move(pairs));
}

Potential tabulated_potential(const Reax& reax) {
  const double cutoff = reax.general.cutoff;
  const double intervals = reax.intervals;
  return potential_by_types(reax, [&](int a, int b) {
    const int larger = std::max(a, b);
    const int pair = larger * (larger + 1) / 2 + std::min(a, b);
    return ChargedPair(
        formulas::ReaxVanDerWaalsTable{cutoff, cutoff / intervals, intervals / cutoff, intervals, pair * intervals},
        formulas::ReaxCoulombTable{cutoff, cutoff / intervals, intervals / cutoff, intervals, pair * intervals,
                                   reax.coulomb_scale});
  });
}

Potential analytic_potential(const Reax& reax) {
  const double cutoff = reax.general.cutoff;
  const double inverse_width = 1 / (cutoff - reax.taper_start);
  return potential_by_types(reax, [&](int a, int b) {
    const Reax::Nonbonded& given = reax.nonbonded[a * reax.elements.size() + b];
    formulas::ReaxVanDerWaals pair{};
    pair.cutoff = cutoff;
    pair.taper_start = reax.taper_start;
    pair.inverse_taper_width = inverse_width;
    pair.D = given.D;
    pair.half_alpha = given.alpha / 2;
    pair.inverse_r_vdw = 1 / given.r_vdw;
    if (reax.shielding_power != 0) {
      pair.power = reax.shielding_power;
      pair.inverse_power = 1 / reax.shielding_power;
      pair.shielding = std::pow(1 / given.gamma_w, reax.shielding_power);
    }
    if (reax.has_core) {
      pair.has_core = 1;
      pair.e_core = given.e_core;
      pair.a_core = given.a_core;
      pair.inverse_r_core = 1 / given.r_core;
    }
    if (reax.has_lg) {
      pair.has_lg = 1;
      pair.C_lg = given.C_lg;
      pair.r_lg_6 = std::pow(given.r_lg, 6);
    }
    return ChargedPair(pair, formulas::ReaxCoulomb{cutoff, reax.taper_start, inverse_width, reax.coulomb_scale,
                                                   given.coulomb_shielding});
  });
}

}  // namespace

ReaxPotential::ReaxPotential(Reax reax) : reax_(std::move(reax)) {
  if (element_count() > most_elements)
    throw Error("ReaxFF takes at most " + std::to_string(most_elements) + " elements in one run");
  nonbonded_ = reax_.intervals > 0 ? tabulated_potential(reax_) : analytic_potential(reax_);
  pack_orders();
  pack_tables();
}

void ReaxPotential::pack_orders() {
  const double least_order = reax_.general.least_order;
  std::vector<Reax::InDoubles<ReaxOrder>> orders;
  for (const std::array<Reax::RawOrder, 3>& parts : reax_.raw_orders) {
    auto& order = orders.emplace_back();
    for (int k = 0; k < 3; ++k) {
      if (parts[k].radius <= 0) continue;
      // The sigma order makes up for what is taken off the sum.
      order.weight[k] = k == 0 ? 1 + least_order : 1;
      order.scale[k] = parts[k].scale;
      order.power[k] = parts[k].power;
      order.log_radius[k] = std::log(parts[k].radius);
    }
    const auto is_bonded_at = [&](double r) {
      double sum = 0;
      for (int k = 0; k < 3; ++k) {
        if (order.weight[k] != 0)
          sum += order.weight[k] * std::exp(parts[k].scale * std::pow(r / parts[k].radius, parts[k].power));
      }
      return sum >= least_order;
    };
    double range = reax_.bond_cutoff;
    while (range > range_step && !is_bonded_at(range) && !is_bonded_at(range - range_step)) range -= range_step;
    ranges_.push_back(range > range_step ? range : 0);
    order.range_squared = ranges_.back() * ranges_.back();
  }
  append_numbers(orders_, orders);
}

void ReaxPotential::pack_tables() {
  std::size_t sets = 0;
  for (const auto& of_elements : reax_.angles) sets = std::max(sets, of_elements.size());
  std::vector<Reax::InDoubles<ReaxAngle>> angles;
  for (const auto& of_elements : reax_.angles) {
    angles.insert(angles.end(), of_elements.begin(), of_elements.end());
    angles.resize(angles.size() + sets - of_elements.size());
  }
  layout_.elements = element_count();
  layout_.angle_sets = static_cast<int>(sets);
  append_numbers(tables_, reax_.elements);
  layout_.bonds_at = append_numbers(tables_, reax_.bonds);
  layout_.angles_at = append_numbers(tables_, angles);
  layout_.torsions_at = append_numbers(tables_, reax_.torsions);
  layout_.hydrogen_bonds_at = append_numbers(tables_, reax_.hydrogen_bonds);
}

bool ReaxPotential::has_hydrogen_bonds() const {
  return std::any_of(reax_.hydrogen_bonds.begin(), reax_.hydrogen_bonds.end(), [](const auto& p) { return p.r0 > 0; });
}

double ReaxPotential::bond_range(int center, int neighbor) const {
  const int a = reax_.element_of_type[center];
  const int b = reax_.element_of_type[neighbor];
  return a == NO_REAX_ELEMENT || b == NO_REAX_ELEMENT ? 0 : ranges_[a * element_count() + b];
}

KernelParams ReaxPotential::general(const NumberFormat& format) const {
  std::vector<double> numbers;
  append_numbers(numbers, std::vector{reax_.general});
  return format.reals(numbers);
}

}  // namespace mdaccel
