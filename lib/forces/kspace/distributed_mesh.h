#pragma once

#include <array>
#include <vector>

#include "lib/forces/force_term.h"

namespace mdaccel {

/// The host's solver for a mesh that is spread over the ranks, with its parallel Fourier transform. A rank's brick runs
/// from PppmSettings::lowest to highest, with x fastest. Potentials are for a Coulomb constant of 1.
class DistributedMesh {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DistributedMesh() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Takes the charge at each point of the brick. The totals are those of all ranks, with the charges' self energy.
  virtual TermTotals solve(const std::vector<double>& charges, Tallies tallies) = 0;
  /// Bricks of the last solution. Column 0 is the potential, and the others are its like for the virial.
  virtual std::vector<double> tally_brick(int column) = 0;
  /// Not under analytic differentiation.
  virtual std::vector<double> gradient_brick(int axis) = 0;
  /// Only under it: for each axis, the amplitudes of the two harmonics of a unit charge's pull on itself.
  virtual std::array<double, 6> self_force() const = 0;
};

}  // namespace mdaccel
