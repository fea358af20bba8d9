// Pair potentials. Any consistent units serve. Types count from 0.
#pragma once

#include <memory>
#include <vector>

namespace mdaccel {

class PairPotential;
using Potential = std::shared_ptr<const PairPotential>;

struct LennardJonesPair {
  double epsilon = 0;
  double sigma = 0;
  double cutoff = 0;
  double energy_shift = 0;  ///< subtracted from each pair within the cutoff
};

/// `pairs` is a symmetric matrix over the types, row by row.
Potential lennard_jones(std::vector<LennardJonesPair> pairs);

/// Functions sampled at equal steps from 0, as in a setfl file. All tables of one argument have the same length, five
/// or more. The last two members are matrices over the types, row by row.
struct EmbeddedAtomTables {
  double cutoff = 0;
  double distance_step = 0;
  double density_step = 0;
  std::vector<std::vector<double>> embedding_energy;
  std::vector<std::vector<double>> density;  ///< at the row's type, from the column's
  std::vector<std::vector<double>> pair_energy_times_r;
};

Potential embedded_atom(const EmbeddedAtomTables& tables);

}  // namespace mdaccel
