// The tests and their order follow LAMMPS's min_style fire step for step, so that a minimization takes the CPU's steps.
// The equations and papers are in the header.
#include "lib/methods/fire.h"

#include <algorithm>
#include <utility>

#include "lib/ops/descent.h"
#include "lib/ops/motion.h"

namespace mdaccel {
namespace {

// A smaller sum of squared forces gives no direction to steer in.
constexpr double least_force_squared = 1e-20;

}  // namespace

Fire::Fire(System& system, Evaluate evaluate, const Settings& settings)
    : system_(system),
      evaluate_(std::move(evaluate)),
      settings_(settings),
      timestep_(settings.timestep),
      alpha_(settings.alpha) {
  if (settings.scheme != Scheme::leapfrog) return;
  evaluate_();
  set_velocity(-timestep_ / 2);
}

void Fire::set_velocity(double time) {
  system_.run(0, [&](Task& task) {
    ops::scale_velocity(task, 0);
    ops::kick(task, time * settings_.acceleration_unit);
  });
}

bool Fire::stop() {
  last_stop_ = steps_;
  if (steps_ >= settings_.delay || !settings_.delays_at_start) {
    alpha_ = settings_.alpha;
    if (timestep_ * settings_.timestep_shrinkage >= settings_.shortest_timestep)
      timestep_ *= settings_.timestep_shrinkage;
  }
  if (++stops_in_a_row_ > settings_.most_stops && settings_.most_stops > 0) return false;
  system_.run(0, [&](Task& task) {
    ops::drift(task, settings_.steps_back ? -timestep_ / 2 : 0);
    ops::scale_velocity(task, 0);
  });
  is_at_rest_ = true;
  return true;
}

// Atoms at rest are judged by the speed that they are about to get.
double Fire::allowed_timestep() {
  if (is_at_rest_) {
    evaluate_();
    set_velocity(timestep_);
  }
  const ReductionResult fastest = system_.run(0, ops::find_fastest);
  if (std::exchange(is_at_rest_, false)) set_velocity(0);
  return timestep_ * fastest[0] > settings_.longest_move ? settings_.longest_move / fastest[0] : timestep_;
}

StopReason Fire::step(double& energy) {
  ++steps_;
  const ReductionResult products = system_.run(0, [](Task& task) {
    ops::sum_alignment(task);
    ops::sum_force_squared(task);
  });
  double of_velocity = 1;
  double of_force = 0;
  if (products[0] > 0) {
    stops_in_a_row_ = 0;
    of_velocity = 1 - alpha_;
    of_force = products[2] > least_force_squared ? alpha_ * std::sqrt(products[1] / products[2]) : 0;
    if (has_gathered_speed()) {
      timestep_ = std::min(timestep_ * settings_.timestep_growth, settings_.longest_timestep);
      alpha_ *= settings_.alpha_shrinkage;
    }
  } else if (!stop()) {
    return StopReason::always_uphill;
  }

  const double time = allowed_timestep();
  const Scheme scheme = settings_.scheme;
  const double kick = (scheme == Scheme::verlet ? time / 2 : time) * settings_.acceleration_unit;
  system_.run(0, [&](Task& task) {
    if (scheme != Scheme::explicit_euler) ops::kick(task, kick);
    ops::fire_mix(task, of_velocity, of_force);
    ops::drift(task, time);
    if (scheme == Scheme::explicit_euler) ops::kick(task, kick);
  });
  energy = evaluate_();
  if (scheme == Scheme::verlet) system_.run(0, [&](Task& task) { ops::kick(task, kick); });
  return StopReason::none;
}

}  // namespace mdaccel
