#pragma once

#include <vector>

#include "lib/forces/pair/two_pass_force.h"

namespace mdaccel {

/// Computes an angular-dependent embedding potential. A pass over the list finds each atom's density, dipole and
/// quadrupole, the ghosts get those, and the pair loop then finds the forces. See kernels/forces/pair/moments.h.
class MomentForce : public TwoPassForce {
 public:
  MomentForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;

 private:
  /// The pair loop loads far more for each entry than the first pass. A system too small to keep the device
  /// busy waits for latencies instead.
  bool gains_from_pruning() const override { return atoms_.planned() >= context_.busy_threads(); }
  void launch_passes(const Request& request) override;
  void launch_moments(const Request& request);

  std::vector<double> host_moments_;
  AtomArray moments_;
  Buffer tiles_;
};

}  // namespace mdaccel
