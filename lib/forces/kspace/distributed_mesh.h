#pragma once

#include <array>
#include <vector>

#include "lib/forces/force_term.h"

namespace mdaccel {

/// Gives access to the host's solver for a mesh that is spread over the ranks, with its parallel Fourier transform. A
/// rank's brick runs from PppmSettings::lowest to highest, with x fastest. Potentials are for a Coulomb constant of 1.
class DistributedMesh {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DistributedMesh() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Solves for the charge at each point of the brick. Returns the totals of all ranks, with the charges' self energy.
  virtual TermTotals solve(const std::vector<double>& charges, Tallies tallies) = 0;
  /// Returns a brick of the last solution. Column 0 is the potential, and 1 to 6 are its counterparts for the virial.
  virtual std::vector<double> tally_brick(int column) = 0;
  /// Returns a brick of one component of the potential's gradient. Analytic differentiation has none.
  virtual std::vector<double> gradient_brick(int axis) = 0;
  /// Returns, for each axis, the amplitudes of the two harmonics of a unit charge's force on itself. Only analytic
  /// differentiation has them.
  virtual std::array<double, 6> self_force() const = 0;
};

}  // namespace mdaccel
