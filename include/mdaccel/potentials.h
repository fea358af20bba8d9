// Pair potentials. Lengths and energies are in the model's units, which may be any consistent set. Types count from 0.
#pragma once

#include <memory>
#include <vector>

namespace mdaccel {

class PairPotential;
/// Refers to a potential, which never changes and may be shared among models.
using Potential = std::shared_ptr<const PairPotential>;

/// Holds the Lennard-Jones parameters of one pair of types.
struct LennardJonesPair {
  double epsilon = 0;       ///< energy
  double sigma = 0;         ///< length
  double cutoff = 0;        ///< length
  double energy_shift = 0;  ///< energy, subtracted from each pair within the cutoff
};

/// Returns the 12-6 Lennard-Jones potential. `pairs` is a symmetric matrix over the types, row by row.
///
///   E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) - energy_shift    for r < cutoff
Potential lennard_jones(std::vector<LennardJonesPair> pairs);

/// Holds the functions of an embedded-atom potential, sampled at equal steps from 0 as in a setfl file. All tables of
/// one argument have the same length, five or more. The last two members are matrices over the types, row by row.
struct EmbeddedAtomTables {
  double cutoff = 0;                                     ///< length
  double distance_step = 0;                              ///< length between two samples in r
  double density_step = 0;                               ///< between two samples in rho, in the unit of `density`
  std::vector<std::vector<double>> embedding_energy;     ///< F(rho) of each type; energy
  std::vector<std::vector<double>> density;              ///< rho(r) at the row's type, from the column's
  std::vector<std::vector<double>> pair_energy_times_r;  ///< r phi(r); energy times length
};

/// Returns the embedded-atom (EAM) potential that interpolates the tables. The energy of atom i is
///
///   E_i = F(sum_j rho(r_ij)) + 1/2 sum_j phi(r_ij)
Potential embedded_atom(const EmbeddedAtomTables& tables);

}  // namespace mdaccel
