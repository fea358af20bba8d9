#include "lib/methods/conjugate_gradient.h"

#include <cstddef>

#include "lib/ops/descent.h"

namespace mdaccel {

template <typename Beta>
ReductionResult ConjugateGradient::update_direction(Beta beta, Access access) {
  return system_.run(0, [&](Task& task) {
    const OwnArray direction(direction_, access);
    ops::update_direction(task, direction, beta);
    ops::keep_force(task, {old_forces_, access});
    ops::sum_force_along(task, direction);
    ops::sum_force_squared(task);
    ops::find_largest_component(task, direction);
  });
}

ConjugateGradient::ConjugateGradient(System& system, AtomArray& direction, AtomArray& old_forces,
                                     const HostDescent& descent, const Settings& settings)
    : MinimizerWith(system, "CgState", descent), direction_(direction), old_forces_(old_forces) {
  state_.longest_move = settings.longest_move;
  state_.interpolates = settings.interpolates ? 1 : 0;
  state_.most_evaluations = settings.most_evaluations;
  state_.degrees_of_freedom = settings.degrees_of_freedom;
  take_direction(0);
}

void ConjugateGradient::take_direction(double beta) {
  const ReductionResult sums = update_direction(beta, beta != 0 ? Access::modify : Access::overwrite);
  take_cg_direction(&state_, values_of<DIRECTION_SUM_COUNT>(sums).data());
}

void ConjugateGradient::move() {
  system_.run(0, [&](Task& task) { ops::move_along(task, {direction_, Access::read}, state_.move.distance); });
}

ReductionResult ConjugateGradient::measure() {
  return system_.run(0, [&](Task& task) {
    sum_norms(task);
    ops::sum_force_along(task, {direction_, Access::read});
    ops::sum_force_along(task, {old_forces_, Access::read});
  });
}

void ConjugateGradient::take_evaluation(double energy, const ReductionResult& sums) {
  take_cg_evaluation(&state_, energy, values_of<CG_SUM_COUNT>(sums).data());
  if (state_.update.is_due != 0) take_direction(state_.update.beta);
}

// The first step along a new direction depends on its largest component, so there are two rounds of sums.
void ConjugateGradient::record_decisions() {
  decide("judge_cg", measure(), energy_inputs(CG_SUM_COUNT));
  decide("aim_cg", update_direction(place(offsetof(Record, update)), Access::modify));
  system_.run(0, [&](Task& task) { ops::move_along(task, {direction_, Access::read}, place(offsetof(Record, move))); });
}

}  // namespace mdaccel
