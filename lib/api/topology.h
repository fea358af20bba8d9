// What follows from a model's bonds: each atom's special partners, and SHAKE's clusters.
#pragma once

#include <vector>

#include "lib/api/styles/bonded_styles.h"
#include "lib/methods/shake_constraints.h"

namespace mdaccel {

/// Holds each atom's 1-2, 1-3 and 1-4 partners, as HostAtoms has them. An atom's ID is its index plus 1.
struct SpecialPartners {
  /// Finds the partners that are up to `depth` bonds away. Each counts at its least distance.
  SpecialPartners(const Bonded& bonds, std::size_t atoms, int depth);

  std::vector<int> counts;
  std::vector<int> ids;
  int stride = 0;
};

/// Holds SHAKE's clusters, and says which terms they replace.
struct Constraints {
  /// Finds the clusters that the model's settings imply, or throws if the constrained bonds form no such clusters.
  Constraints(const Model& model, const BondedTypes& bond_types, const BondedTypes& angle_types);

  /// Returns the number of degrees of freedom that they take away.
  std::size_t count() const;

  std::vector<HostShakeCluster> clusters;
  std::vector<bool> holds_bond;
  std::vector<bool> holds_angle;
};

}  // namespace mdaccel
