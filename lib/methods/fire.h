#pragma once

#include "lib/methods/minimizer.h"

namespace mdaccel {

/// Minimizes the energy by the fast inertial relaxation engine, in its second version. It runs dynamics in which the
/// velocity v of all atoms is steered towards the force f while the power f.v is positive:
///   v = (1 - alpha) v + alpha |v| f / |f|
/// After `delay` such steps in a row, the timestep grows and alpha shrinks. When f.v <= 0, the atoms stop, the timestep
/// shrinks and alpha is reset.
///
/// This follows the algorithm of LAMMPS's min_style fire step for step, so that a minimization takes the same steps as
/// on the CPU.
///
/// Bitzek, Koskinen, Gahler, Moseler, Gumbsch, Phys Rev Lett, 97, 170201 (2006).
/// Guenole, Noehring, Vaid, Houlle, Xie, Prakash, Bitzek, Comput Mater Sci, 175, 109584 (2020).
class Fire {
 public:
  /// Names the integrator, as min_modify integrator does.
  enum class Scheme { semi_implicit_euler, verlet, leapfrog, explicit_euler };

  /// Holds the parameters of min_modify, in the host's units.
  struct Settings {
    Scheme scheme;
    double timestep, shortest_timestep, longest_timestep, timestep_growth, timestep_shrinkage;
    double alpha, alpha_shrinkage;
    /// No coordinate moves further than this in one step (dmax).
    double longest_move;
    /// Multiplied by force over mass, this gives the acceleration (LAMMPS's ftm2v).
    double acceleration_unit;
    /// The timestep grows only after this many steps downhill (delaystep).
    int delay;
    /// If this is set, the timestep does not shrink in the first `delay` steps (initialdelay).
    bool delays_at_start;
    /// If this is set, a stop takes the atoms half a step back (halfstepback).
    bool steps_back;
    /// More stops in a row than this end the minimization (vdfmax). 0 sets no limit.
    int most_stops;
  };

  /// Starts from atoms that are at rest. The leapfrog scheme evaluates the forces here, for its first half step.
  Fire(System& system, Evaluate evaluate, const Settings& settings);

  /// Takes one step, and sets `energy` to that at its end. It returns always_uphill instead after too many stops.
  StopReason step(double& energy);
  double timestep() const { return timestep_; }
  /// Returns whether the last stop is more than `delay` steps ago. Only then does a small change of energy mean that
  /// the minimum is near.
  bool has_gathered_speed() const { return steps_ - last_stop_ > settings_.delay; }

 private:
  /// Stops the atoms after a step uphill. Returns false if that has happened too often in a row.
  bool stop();
  /// Returns the timestep, shortened if a coordinate would move further than longest_move.
  double allowed_timestep();
  /// Sets each velocity to what the force gives an atom at rest in `time`.
  void set_velocity(double time);

  System& system_;
  Evaluate evaluate_;
  Settings settings_;
  double timestep_;
  double alpha_;
  long steps_ = 0;
  long last_stop_ = 0;
  int stops_in_a_row_ = 0;
  bool is_at_rest_ = true;
};

}  // namespace mdaccel
