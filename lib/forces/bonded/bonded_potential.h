#pragma once

#include <cstring>
#include <vector>

/// Starts the struct of one type's parameters, and gives the formula's path from potentials/bonded/ and its atom count.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define BONDED_PARAMETERS(name, file, num_atoms)                                                           \
  struct name;                                                                                             \
  constexpr BondedFormula formula_of(const name*) { return {"potentials/bonded/" file ".cl", num_atoms}; } \
  struct name
// NOLINTEND(bugprone-macro-parentheses)

namespace mdaccel {

/// Names a bonded formula's file, and the number of atoms in each of its terms.
struct BondedFormula {
  const char* file = nullptr;
  int num_atoms = 0;
};

/// Holds what the bonded loop needs of a potential, in the host's units; see kernels/forces/bonded/bonded_formula.h.
struct BondedPotential {
  /// Takes the parameters of each type, from 0, and a table of numbers that all types share.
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
  /// If this is set, a term acts between its first and its last atom alone.
  bool joins_ends = false;
  bool reads_charges = false;
};

}  // namespace mdaccel
