#pragma once

#include "lib/methods/minimizer.h"

namespace mdaccel {

/// Minimizes the energy by Polak-Ribiere conjugate gradients. With f for the forces on all atoms, each iteration is
///   x += alpha h,  beta = max(0, f.(f - f_old) / f_old.f_old),  h = f + beta h
/// The line search starts from the longest allowed alpha, and halves it until E(0) - E(alpha) >= 0.4 alpha f.h. With
/// `interpolates` it first tries the point at which the secant through the last two slopes is 0.
///
/// This follows the algorithm of LAMMPS's min_style cg step for step, with its line searches `backtrack` and
/// `quadratic` and their constants, so that a minimization takes the same steps as on the CPU.
class ConjugateGradient {
 public:
  struct Settings {
    /// No coordinate moves further than this in one search (min_modify dmax).
    double longest_move;
    /// The energies that Evaluate returns have been divided by this.
    double energy_divisor;
    /// If this is set, the search tries the minimum of a parabola through the slopes before it halves the step.
    bool interpolates;
  };

  /// Takes the two arrays as its work space. Each has three numbers for each atom, in the host's order.
  ConjugateGradient(System& system, AtomArray& direction, AtomArray& old_forces, Evaluate evaluate, Settings settings);

  /// Sets the first direction to the present forces.
  void start();
  /// Moves the atoms to a lower energy along the direction, or else leaves them where they were and returns why.
  /// `energy` is that at the present positions, before and after.
  StopReason search(double& energy);
  /// Takes the next direction from the present forces. With `forgets`, or if it would lead uphill, beta is 0.
  void update_direction(bool forgets);

  /// Returns the last search's alpha, which is its step as a multiple of the direction.
  double step() const { return step_; }

 private:
  /// Moves the atoms to `step` times the direction from the start of the search, and returns the energy there.
  double move_to(double step);
  /// Returns f.h, which is -dE/dalpha, divided as the energies are.
  double downhill_slope();
  void set_direction(double beta);

  System& system_;
  AtomArray& direction_;
  AtomArray& old_forces_;
  Evaluate evaluate_;
  Settings settings_;
  bool has_started_ = false;
  double step_ = 0;
  double travelled_ = 0;
  /// This holds f.h, the largest component of h, and f.f, from when the direction was set.
  ReductionResult direction_sums_;
};

}  // namespace mdaccel
