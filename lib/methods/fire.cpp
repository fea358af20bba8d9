#include "lib/methods/fire.h"

#include <cstddef>

#include "lib/ops/descent.h"

namespace mdaccel {

template <typename Time>
ReductionResult Fire::kick_and_sum(Time time) {
  return system_.run(0, [&](Task& task) {
    if (state_.settings.scheme == FIRE_VERLET || starts_with_evaluation()) ops::fire_kick(task, time);
    sum_norms(task);
    ops::sum_alignment(task);
    ops::find_fastest(task);
    ops::find_largest_acceleration(task);
  });
}

Fire::Fire(System& system, const HostDescent& descent, const Settings& settings)
    : MinimizerWith(system, "FireState", descent) {
  state_.settings = settings;
  state_.timestep = settings.timestep;
  state_.alpha = settings.alpha;
  if (starts_with_evaluation()) {
    state_.kick.time = -settings.timestep / 2 * settings.acceleration_unit;
  } else {
    store(values_of<FIRE_SUM_COUNT>(kick_and_sum(0.0)), state_.sums);
  }
}

ReductionResult Fire::measure() { return kick_and_sum(state_.kick.time); }

void Fire::move() {
  system_.run(0, [&](Task& task) { ops::fire_move(task, state_.move); });
}

void Fire::take_evaluation(double energy, const ReductionResult& sums) {
  take_fire_evaluation(&state_, energy, values_of<FIRE_SUM_COUNT>(sums).data());
}

void Fire::record_decisions() {
  decide("steer_fire", kick_and_sum(place(offsetof(Record, kick))), system_.energy_inputs(FIRE_SUM_COUNT));
  system_.run(0, [&](Task& task) { ops::fire_move(task, place(offsetof(Record, move))); });
}

}  // namespace mdaccel
