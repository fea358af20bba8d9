// Lets the host include a formula's own file for its parameters; see kernels/forces/pair/pair_formula.h.
//
// There the struct has doubles in the host's units, each beside its power of length, and makes its own kernel
// parameters.
#pragma once

#include <string_view>

#include "lib/forces/pair/charged_potential.h"

namespace mdaccel::formulas {

/// Holds a parameter in the host's units, beside the power of length in its unit.
template <int power>
struct Quantity {
  Quantity(double given = 0) : value(given) {}

  double value;
  double power_of_length = power;
};

using real = Quantity<0>;

/// Returns the end of a path, from "potentials/" on.
constexpr const char* within_project(const char* path) { return path + std::string_view(path).rfind("potentials/"); }

/// Returns the squared cutoff and then each Quantity, as reals in the format's length unit.
template <typename Parameters>
KernelParams params_of(const Parameters& parameters, const NumberFormat& format) {
  std::array<double, sizeof(Parameters) / sizeof(double)> words{};
  std::memcpy(words.data(), &parameters, sizeof(Parameters));
  std::vector<double> scaled{format.squared(parameters.cutoff)};
  for (std::size_t k = 1; k < words.size(); k += 2)
    scaled.push_back(words[k] / std::pow(format.length_unit, words[k + 1]));
  return format.reals(scaled);
}

}  // namespace mdaccel::formulas

#define PAIR_PARAMETERS(name)   \
  namespace mdaccel::formulas { \
  struct name;                  \
  }                             \
  struct mdaccel::formulas::name
#define COULOMB_PARAMETERS PAIR_PARAMETERS
#define IN_LENGTH(power) Quantity<power>
#define FORMULA_CUTOFF                                                                       \
  static constexpr const char* formula = within_project(__FILE__);                           \
  KernelParams params(const NumberFormat& format) const { return params_of(*this, format); } \
  double cutoff
