#pragma once

#include <cstring>
#include <vector>

/// Starts the struct of one type's parameters, and names the formula's file in potentials/bonded/ and its corners.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define BONDED_PARAMETERS(name, file, num_atoms)                                                           \
  struct name;                                                                                             \
  constexpr BondedFormula formula_of(const name*) { return {"potentials/bonded/" file ".cl", num_atoms}; } \
  struct name
// NOLINTEND(bugprone-macro-parentheses)

namespace mdaccel {

struct BondedFormula {
  const char* file = nullptr;
  int num_atoms = 0;
};

/// What the bonded loop needs of a potential; see kernels/forces/bonded/bonded_formula.h.
struct BondedPotential {
  template <typename Parameters>
  explicit BondedPotential(const std::vector<Parameters>& types, std::vector<double> shared_table = {})
      : formula(formula_of(types.data())),
        parameters(types.size() * sizeof(Parameters) / sizeof(double)),
        table(std::move(shared_table)) {
    if (!types.empty()) std::memcpy(parameters.data(), types.data(), types.size() * sizeof(Parameters));
  }

  BondedFormula formula;
  std::vector<double> parameters;
  std::vector<double> table;
  /// It acts between the first and the last corner alone, and may use their charges.
  bool joins_ends = false;
};

}  // namespace mdaccel
