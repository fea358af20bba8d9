#pragma once

#include <cstring>
#include <vector>

/// Declares the parameters of one type, and names the formula's file in potentials/bonded/ and its number of corners.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the names
#define BONDED_PARAMETERS(name, file, corner_count, ...)                    \
  struct name {                                                             \
    static constexpr const char* formula = "potentials/bonded/" file ".cl"; \
    static constexpr int corners = corner_count;                            \
    double __VA_ARGS__;                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace mdaccel {

/// What the bonded loop needs of a potential; see kernels/bonded_formula.h.
struct BondedPotential {
  BondedPotential() = default;
  template <typename Parameters>
  explicit BondedPotential(const std::vector<Parameters>& types, std::vector<double> shared_table = {})
      : formula(Parameters::formula),
        corners(Parameters::corners),
        parameters(types.size() * sizeof(Parameters) / sizeof(double)),
        table(std::move(shared_table)) {
    if (!types.empty()) std::memcpy(parameters.data(), types.data(), types.size() * sizeof(Parameters));
  }

  const char* formula = nullptr;
  int corners = 0;
  std::vector<double> parameters;
  std::vector<double> table;
  /// It acts between the first and the last corner alone, and may use their charges.
  bool joins_ends = false;
};

}  // namespace mdaccel
