#pragma once

#include <optional>
#include <vector>

#include "lib/forces/bonded/bonded_potential.h"
#include "mdaccel/model.h"

namespace mdaccel {

/// Holds what the coefficients of one type of bonded term come to.
struct BondedType {
  /// This has the parameters of this type alone, and no table. The style zero has none.
  std::optional<BondedPotential> potential;
  /// This is the length, or the angle in radians, at which SHAKE can hold the term.
  std::optional<double> rest = std::nullopt;
  /// This is the weight of the pair between the ends of a CHARMM dihedral.
  double weight_14 = 0;
};

/// Holds the types of one kind of term, and the table that their parameters refer to.
struct BondedTypes {
  std::vector<BondedType> types;
  std::vector<double> table;
};

/// Reads the coefficients of each type, or throws. `kind` is "bond", "angle", "dihedral" or "improper".
BondedTypes read_bonded_types(const std::string& kind, const std::vector<BondedCoeff>& coefficients);

/// Returns the potential of the pairs between the ends of those dihedrals; see PotentialPart::pairs_14.
BondedPotential potential_of_ends(const BondedTypes& dihedrals, std::vector<double> pairs_14,
                                  bool has_implicit_solvent);

}  // namespace mdaccel
