#pragma once

#include <array>
#include <functional>

#include "lib/forces/pair/pair_force.h"
#include "potentials/amoeba/solver/induction.h"

namespace mdaccel {

/// Computes an AmoebaPotential. The host launches as many passes of the solver as the last step took, and then looks
/// once whether those were enough. Meanwhile the device takes the terms that need no induced dipoles.
///
/// All ranks must compute it together, even where the host supplies the ghosts.
class AmoebaForce : public PairForce {
 public:
  AmoebaForce(Context& context, Atoms& atoms, PackedAtoms& packed);

  void set_potential(const Potential& potential, const RulesFor& rules_for) override;
  bool can_overflow() const override { return false; }
  bool can_integrate() const override { return false; }
  TermTotals totals() override;

  /// Returns this rank's share of each term of the last compute with tallies, in the order of TERM_* in records.cl.
  std::array<double, AMOEBA_TERMS> energies();
  /// See Induction::dipoles_by_id.
  std::vector<double> dipoles_by_id() { return induction_.dipoles_by_id(); }

  /// This is called on every rank for each step whose dipoles have not converged.
  std::function<void()> on_failure = [] {};

 private:
  void build_lists(Haste haste) override;
  void launch_passes(const Request& request) override;
  /// Launches a step up to the dipoles, and returns the progress once it is halted, out of room or solved.
  AmoebaProgress solve(Tallies tallies);
  void take_passes(int count);
  void add_terms_without_dipoles();
  /// Launches `work` as a graph, unless exchanges between ranks would cut that short.
  void in_one_go(const std::function<void()>& work);

  AmoebaSites sites_;
  AmoebaMeshes meshes_;
  Induction induction_;
  Buffer wells_;
  int expected_passes_ = 2;
  bool was_halted_ = false;
};

}  // namespace mdaccel
