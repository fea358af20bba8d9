#pragma once

#include "lib/methods/minimizer.h"

namespace mdaccel {

/// The fast inertial relaxation engine in its second version (Guenole and others, 2020): dynamics whose velocity is
/// steered towards the force, and which stop whenever they run uphill.
class Fire {
 public:
  enum class Scheme { semi_implicit_euler, verlet, leapfrog, explicit_euler };

  struct Settings {
    Scheme scheme;
    double timestep, shortest_timestep, longest_timestep, timestep_growth, timestep_shrinkage;
    double alpha, alpha_shrinkage;
    /// For any coordinate, in one step.
    double longest_move;
    /// Times force over mass, this is the acceleration.
    double acceleration_unit;
    /// Steps downhill before the timestep grows.
    int delay;
    /// The timestep does not shrink in the first `delay` steps.
    bool delays_at_start;
    bool steps_back;
    /// Stops in a row; 0 for no limit.
    int most_stops;
  };

  /// The atoms must be at rest.
  Fire(System& system, Evaluate evaluate, const Settings& settings);

  /// Takes one step. `energy` is that at its end.
  StopReason step(double& energy);
  double timestep() const { return timestep_; }
  /// Only then does a small change of energy mean that the minimum is near.
  bool has_gathered_speed() const { return steps_ - last_stop_ > settings_.delay; }

 private:
  bool stop();
  double allowed_timestep();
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
