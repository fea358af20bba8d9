#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "lib/core/number_format.h"

namespace mdaccel {

/// Describes the three-body part of a potential, which is not a sum over pairs; see
/// kernels/forces/manybody/many_body_formula.h.
struct ManyBodyPotential {
  const char* formula = nullptr;
  int element_count = 0;
  /// This is -1 for a type that takes no part.
  std::vector<int> element_of_type;
  /// This is the largest of its energies, to within a few powers of ten. It sets the range of the fixed-point sums.
  double energy_scale = 0;
  /// This matrix over the elements says how far a neighbor (the column) can be from a center (the row) and still
  /// matter, in the host's length units.
  std::vector<double> reach;
  /// This returns the kernel parameters of all triplets of elements, with the last element running fastest.
  std::function<KernelParams(const NumberFormat&)> parameters;
  /// If this is set, the reach covers the pair part too. The pair loop then gets each step's few partners in place of a
  /// list with a skin.
  bool finds_pairs = false;

  /// Sets finds_pairs if the pair part, with these cutoffs by type, reaches hardly further.
  template <typename Cutoff>
  void take_in_pairs(const Cutoff& pair_cutoff) {
    std::vector<double> wider = reach;
    for (std::size_t i = 0; i < element_of_type.size(); ++i) {
      for (std::size_t j = 0; j < element_of_type.size(); ++j) {
        if (element_of_type[i] < 0 || element_of_type[j] < 0) continue;
        double& own = wider[element_of_type[i] * element_count + element_of_type[j]];
        own = std::max(own, pair_cutoff(i, j));
      }
    }
    finds_pairs = *std::max_element(wider.begin(), wider.end()) <= 1.1 * *std::max_element(reach.begin(), reach.end());
    if (finds_pairs) reach = wider;
  }

  /// Returns the reach for two atom types, counted from 0, or 0 if either takes no part.
  double cutoff(int center_type, int neighbor_type) const {
    const int center = element_of_type[center_type];
    const int neighbor = element_of_type[neighbor_type];
    return center < 0 || neighbor < 0 ? 0 : reach[center * element_count + neighbor];
  }
};

/// Makes a potential from the parameters of all triplets of elements, with the last element running fastest. A Triplet
/// has `formula`, `energy_scale()`, `params(format)`, and `reach()` for its second bond.
template <typename Triplet>
ManyBodyPotential many_body_potential(std::vector<int> element_of_type, int element_count,
                                      std::vector<Triplet> triplets) {
  ManyBodyPotential potential{Triplet::formula,     element_count, std::move(element_of_type), 0, {}, {},
                              /*finds_pairs=*/false};
  const auto count = static_cast<std::size_t>(element_count);
  potential.reach.resize(count * count);
  for (std::size_t index = 0; index < triplets.size(); ++index) {
    double& reach = potential.reach[index / (count * count) * count + index % count];
    reach = std::max(reach, triplets[index].reach());
    potential.energy_scale = std::max(potential.energy_scale, triplets[index].energy_scale());
  }
  potential.parameters = [triplets = std::move(triplets)](const NumberFormat& format) {
    KernelParams all;
    for (const Triplet& triplet : triplets) append(all, triplet.params(format));
    return all;
  };
  return potential;
}

}  // namespace mdaccel
