// The tests, their order and the constants follow LAMMPS's min_style cg step for step, so that a minimization takes the
// CPU's steps. The equations are in the header.
#include "lib/methods/conjugate_gradient.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"
#include "lib/ops/descent.h"

namespace mdaccel {
namespace {

// A step is good if it gains this fraction of what the slope promises.
constexpr double sufficient_fraction = 0.4;
// Smaller changes of energy, and of its slope, count as none.
constexpr double least_energy = 1e-8;
constexpr double least_slope = 1e-28;
// The parabola is trusted if it predicts the energy this well.
constexpr double parabola_tolerance = 0.1;

}  // namespace

ConjugateGradient::ConjugateGradient(System& system, AtomArray& direction, AtomArray& old_forces, Evaluate evaluate,
                                     Settings settings)
    : system_(system),
      direction_(direction),
      old_forces_(old_forces),
      evaluate_(std::move(evaluate)),
      settings_(settings) {}

void ConjugateGradient::set_direction(double beta) {
  direction_sums_ = system_.run(0, [&](Task& task) {
    const Buffer& direction = direction_.claim(beta != 0 ? Access::modify : Access::overwrite);
    ops::update_direction(task, direction, beta);
    ops::keep_force(task, old_forces_.claim(Access::overwrite));
    ops::sum_force_along(task, direction);
    ops::find_largest_component(task, direction);
    ops::sum_force_squared(task);
  });
}

void ConjugateGradient::start() {
  has_started_ = true;
  set_direction(0);
}

void ConjugateGradient::update_direction(bool forgets) {
  const ReductionResult products = system_.run(0, [&](Task& task) {
    ops::sum_force_squared(task);
    ops::sum_force_along(task, old_forces_.claim(Access::read));
  });
  set_direction(forgets ? 0 : std::max(0.0, (products[0] - products[1]) / direction_sums_[2]));
  if (direction_sums_[0] <= 0) set_direction(0);
}

double ConjugateGradient::move_to(double step) {
  const double distance = step - std::exchange(travelled_, step);
  system_.run(0, [&](Task& task) { ops::move_along(task, direction_.claim(Access::read), distance); });
  return evaluate_();
}

double ConjugateGradient::downhill_slope() {
  const ReductionResult along =
      system_.run(0, [&](Task& task) { ops::sum_force_along(task, direction_.claim(Access::read)); });
  return along[0] / settings_.energy_divisor;
}

StopReason ConjugateGradient::search(double& energy) {
  check_order(has_started_, "conjugate gradients start before they search");
  struct Sample {
    double step, energy, slope;
  };
  const Sample origin{0, energy, direction_sums_[0] / settings_.energy_divisor};
  if (!(origin.slope > 0)) return StopReason::uphill;
  if (direction_sums_[1] == 0) return StopReason::no_force;
  const double longest_step = std::min(1.0, settings_.longest_move / direction_sums_[1]);
  const auto give_up = [&](StopReason reason) {
    energy = move_to(0);
    return reason;
  };

  travelled_ = 0;
  Sample last = origin;
  for (step_ = longest_step;;) {
    energy = move_to(step_);
    if (settings_.interpolates) {
      const double slope = downhill_slope();
      if (std::abs(slope) < least_slope || std::abs(slope - last.slope) < least_slope)
        return give_up(StopReason::no_curvature);
      const double span = step_ - last.step;
      const double traced_back = energy + span * (slope + last.slope) / 2;
      const double vertex = step_ - span * slope / (slope - last.slope);
      if (std::abs(1 - traced_back / last.energy) <= parabola_tolerance && vertex > 0 && vertex < longest_step) {
        energy = move_to(vertex);
        if (energy - origin.energy < least_energy) return StopReason::none;
      }
      last = {step_, energy, slope};
    }
    const double wanted_gain = sufficient_fraction * step_ * origin.slope;
    if (origin.energy - energy >= wanted_gain) return StopReason::none;
    step_ /= 2;
    if (!(wanted_gain > least_energy)) {
      return give_up(!settings_.interpolates && energy < origin.energy ? StopReason::energy_is_flat
                                                                       : StopReason::no_step);
    }
  }
}

}  // namespace mdaccel
