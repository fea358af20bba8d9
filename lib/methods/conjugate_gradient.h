#pragma once

#include "kernels/methods/conjugate_gradient.h"
#include "lib/methods/box_search.h"
#include "lib/methods/minimizer.h"

namespace mdaccel {

/// Minimizes the energy by Polak-Ribiere conjugate gradients. With f for the forces on all atoms, each iteration is
///   x += alpha h,  beta = max(0, f.(f - f_old) / f_old.f_old),  h = f + beta h
/// Steepest descent is the case in which h starts over from f on every iteration.
///
/// The line search `backtrack` starts from the longest allowed alpha, and halves it until E(0) - E(alpha) >= 0.4 alpha
/// f.h. `quadratic` first tries the point at which the secant through the last two slopes is 0. `forcezero` follows
/// such secants until f.h has fallen to a tenth, and uses the energy only to see that it does not rise.
///
/// This follows the algorithms of LAMMPS's min_style cg and sd step for step, with their line searches and constants,
/// so that a minimization takes the same steps as on the CPU.
class ConjugateGradient : public MinimizerWith<CgState> {
 public:
  /// Holds the members of CgState that the user chooses.
  struct Settings {
    double longest_move;
    int line, most_evaluations, restart_interval;
  };

  /// Starts along the present forces. The two arrays are its work space, with three numbers for each atom in the host's
  /// order. `box` is null unless the box is relaxed too, in which case the host must take every decision.
  ConjugateGradient(System& system, AtomArray& direction, AtomArray& old_forces, const HostDescent& descent,
                    const Settings& settings, BoxSearch* box);

  void begin_iteration() override { begin_cg_iteration(&state_); }
  void move() override;
  ReductionResult measure() override;
  void take_evaluation(double energy, const ReductionResult& sums) override;
  void record_decisions() override;

  /// Returns the last search's alpha, which is its step as a multiple of the direction.
  double step() const { return state_.step; }

 private:
  /// Records the update of the direction, where `beta` is a number or a place, and returns its sums.
  template <typename Beta>
  ReductionResult update_direction(Beta beta, Access access);
  void take_direction(double beta);

  AtomArray& direction_;
  AtomArray& old_forces_;
  BoxSearch* box_;
};

}  // namespace mdaccel
