#pragma once

#include <vector>

#include "lib/forces/pair/pair_force.h"

namespace mdaccel {

/// Computes an angular-dependent embedding potential. A pass over the list finds each atom's density, dipole and
/// quadrupole, the ghosts get those, and the pair loop then finds the forces. See kernels/forces/pair/moments.h.
class MomentForce : public PairForce {
 public:
  MomentForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  /// No table overflows, and a rank could not repeat the exchange of moments alone.
  bool can_overflow() const override { return false; }

 private:
  /// Returns whether the first pass gives the pair loop a list without the skin. That loop loads far more for each
  /// entry. A system so small that threads share an atom waits for latencies instead, and would gain nothing.
  bool prunes() const { return list_.threads_per_atom() == 1; }
  void build_lists(Haste haste) override;
  void launch_passes(const Request& request) override;
  void launch_moments(const Request& request);

  Buffer type_parameters_;
  NeighborList near_list_;
  std::vector<double> host_moments_;
  AtomArray moments_;
  Buffer tiles_;
  Buffer own_energies_;
};

}  // namespace mdaccel
