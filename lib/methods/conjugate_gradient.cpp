#include "lib/methods/conjugate_gradient.h"

#include <cstddef>
#include <limits>

#include "lib/core/error.h"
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
                                     const HostDescent& descent, const Settings& settings, BoxSearch* box)
    : MinimizerWith(system, "CgState", descent), direction_(direction), old_forces_(old_forces), box_(box) {
  state_.longest_move = settings.longest_move;
  state_.longest_box_step = std::numeric_limits<double>::max();
  state_.line = settings.line;
  state_.most_evaluations = settings.most_evaluations;
  state_.restart_interval = settings.restart_interval;
  state_.relaxes_box = box != nullptr ? 1 : 0;
  take_direction(0);
}

void ConjugateGradient::take_direction(double beta) {
  auto sums = values_of<DIRECTION_SUM_COUNT>(update_direction(beta, beta != 0 ? Access::modify : Access::overwrite));
  if (box_ != nullptr) box_->update_direction(beta, sums, state_);
  take_cg_direction(&state_, sums.data());
}

void ConjugateGradient::move() {
  if (box_ != nullptr) return box_->move(direction_, state_);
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
  auto values = values_of<CG_SUM_COUNT>(sums);
  if (box_ != nullptr) box_->add_to_evaluation(values);
  const bool was_found = state_.phase == CG_FOUND;
  take_cg_evaluation(&state_, energy, values.data());
  if (box_ != nullptr && state_.phase == CG_FOUND && !was_found && !box_->reset_reference())
    accept_step(&state_, values.data());
  if (state_.update.is_due != 0) take_direction(state_.update.beta);
}

// The first step along a new direction depends on its largest component, so there are two rounds of sums.
void ConjugateGradient::record_decisions() {
  check_order(box_ == nullptr, "the host takes the decisions while the box is relaxed");
  decide("judge_cg", measure(), system_.energy_inputs(CG_SUM_COUNT));
  decide("aim_cg", update_direction(place(offsetof(Record, update)), Access::modify));
  system_.run(0, [&](Task& task) { ops::move_along(task, {direction_, Access::read}, place(offsetof(Record, move))); });
}

}  // namespace mdaccel
