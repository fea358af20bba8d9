#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "lib/number_format.h"

namespace mdaccel {

/// The part of a many-body potential that is not a sum over pairs; see kernels/bond_formula.h.
struct BondPotential {
  const char* formula = nullptr;
  int element_count = 0;
  /// -1 for a type that takes no part.
  std::vector<int> element_of_type;
  /// The largest of its energies, to within a few powers of ten. It sets the range of the fixed-point sums.
  double energy_scale = 0;
  /// A matrix over the elements: how far a neighbor of the column's can be from a center of the row's, and still
  /// matter.
  std::vector<double> reach;
  /// For all triplets of elements, with the last running fastest.
  std::function<Record(const NumberFormat&)> parameters;

  double cutoff(int center_type, int neighbor_type) const {
    const int center = element_of_type[center_type];
    const int neighbor = element_of_type[neighbor_type];
    return center < 0 || neighbor < 0 ? 0 : reach[center * element_count + neighbor];
  }
};

/// A Triplet has `formula`, `energy_scale()`, `record(format)`, and `reach()` for its second bond.
template <typename Triplet>
BondPotential bond_potential(std::vector<int> element_of_type, int element_count, std::vector<Triplet> triplets) {
  BondPotential potential{Triplet::formula, element_count, std::move(element_of_type), 0, {}, {}};
  const auto count = static_cast<std::size_t>(element_count);
  potential.reach.resize(count * count);
  for (std::size_t index = 0; index < triplets.size(); ++index) {
    double& reach = potential.reach[index / (count * count) * count + index % count];
    reach = std::max(reach, triplets[index].reach());
    potential.energy_scale = std::max(potential.energy_scale, triplets[index].energy_scale());
  }
  potential.parameters = [triplets = std::move(triplets)](const NumberFormat& format) {
    Record all;
    for (const Triplet& triplet : triplets) append(all, triplet.record(format));
    return all;
  };
  return potential;
}

}  // namespace mdaccel
