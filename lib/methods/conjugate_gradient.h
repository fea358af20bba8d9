#pragma once

#include "lib/methods/minimizer.h"

namespace mdaccel {

/// Polak-Ribiere conjugate gradients. Its line searches take the steps that LAMMPS's take.
class ConjugateGradient {
 public:
  struct Settings {
    /// For any coordinate, in one search.
    double longest_move;
    /// What the energies of Evaluate have been divided by.
    double energy_divisor;
    /// Try the minimum of a parabola through the slopes, before halving the step.
    bool interpolates;
  };

  /// The two arrays are its work space, with three numbers for each atom in the host's order.
  ConjugateGradient(System& system, AtomArray& direction, AtomArray& old_forces, Evaluate evaluate, Settings settings);

  /// Heads along the present forces.
  void start();
  /// Moves to a lower energy along the direction, or else stays. `energy` is that at the present positions, before and
  /// after.
  StopReason search(double& energy);
  /// Takes the next direction from the present forces. With `forgets`, it owes nothing to the last one.
  void update_direction(bool forgets);

  /// Of the last search, as a multiple of the direction.
  double step() const { return step_; }

 private:
  double move_to(double step);
  double downhill_slope();
  void set_direction(double memory);

  System& system_;
  AtomArray& direction_;
  AtomArray& old_forces_;
  Evaluate evaluate_;
  Settings settings_;
  double step_ = 0;
  double travelled_ = 0;
  /// The force along the direction, its largest component, and the force squared.
  ReductionResult direction_sums_;
};

}  // namespace mdaccel
