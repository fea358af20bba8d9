#include "lib/system/stepper.h"

#include <algorithm>
#include <limits>

#include "lib/ops/displacement.h"

namespace mdaccel {
namespace {

// A flagged step still costs its launches, and a look at the flags costs a wait. So a batch runs to the age at which
// the last lists expired, and after that grows with the overrun.
constexpr int shortest_batch = 2;
constexpr int longest_batch = 62;
constexpr std::size_t flag_bytes = (longest_batch + 2) * sizeof(int);

// Old lists are looked at this often, so that a run goes to doubles long before its atoms reach the limit.
constexpr int steps_between_looks = 25;
// At these fractions of the displacement that is safe for a PosType, a look promotes the run to double and the watch
// raises a fault. The rest is left for atoms too slow to be watched.
constexpr double fraction_for_doubles = 0.25;
constexpr double fraction_for_fault = 0.8;

}  // namespace

ListUpdate Stepper::update_at_stake(int age) const {
  if (schedule.allows_rebuild_at(age)) return ListUpdate::rebuild;
  const bool has_floats = system_.context().format().precision != Precision::full;
  return has_floats && can_promote_to_double && age % steps_between_looks == 0 ? ListUpdate::promote_to_double
                                                                               : ListUpdate::none;
}

double Stepper::displacement_limit(ListUpdate update) const {
  if (update == ListUpdate::rebuild) return schedule.allowed_displacement();
  return fraction_for_doubles * system_.context().format().longest_safe_displacement(schedule.box_travel);
}

std::optional<DisplacementWatch> Stepper::watch_at(int age, std::int64_t step) const {
  if (schedule.allows_rebuild_at(age)) return std::nullopt;
  const NumberFormat& format = system_.context().format();
  const double safe = format.longest_safe_displacement(schedule.box_travel);
  double unseen_steps = schedule.never ? std::numeric_limits<double>::infinity()
                                       : static_cast<double>(schedule.settings.every) + schedule.settings.delay;
  if (can_promote_to_double || format.precision == Precision::full)
    unseen_steps = std::min<double>(unseen_steps, steps_between_looks);
  return DisplacementWatch{
      static_cast<std::uint32_t>(step),
      format.precision == Precision::full ? std::numeric_limits<double>::infinity() : fraction_for_fault * safe,
      (1 - fraction_for_fault) * safe / unseen_steps};
}

VerletStage Stepper::stage_after(int step, int next_age) {
  const std::int64_t now = system_.context().faults().step = stretch_.start + step;
  VerletStage stage{stretch_.integration, /*final_integrate=*/step > 0, /*initial_integrate=*/step < stretch_.steps};
  if (stage.initial_integrate) stage.watch = watch_at(next_age, now + 1);
  return stage;
}

VerletStage Stepper::guarded_stage_after(int step, int step_in_batch, int next_age) {
  VerletStage stage = stage_after(step, next_age);
  stage.rebuild_flags = &rebuild_flags_;
  stage.step_in_batch = step_in_batch;
  if (const ListUpdate update = update_at_stake(next_age); update != ListUpdate::none)
    stage.displacement_limit = displacement_limit(update);
  return stage;
}

void Stepper::compute(const VerletStage& stage) {
  system_.compute_forces(stage.initial_integrate ? Tallies::none : stretch_.tallies, ForceUpdate::overwrite, stage);
}

void Stepper::clear_rebuild_flags() {
  system_.context().device().reserve(rebuild_flags_, flag_bytes);
  system_.context().device().fill(rebuild_flags_, 0, flag_bytes);
}

int Stepper::first_flagged_step(int last_in_batch) {
  const std::vector<int> rebuild_flags = system_.context().device().read<int>(rebuild_flags_, last_in_batch + 1);
  return static_cast<int>(std::find(rebuild_flags.begin(), rebuild_flags.end(), 1) - rebuild_flags.begin());
}

void Stepper::note_rebuild() {
  const NeighborSettings& settings = schedule.settings;
  if (settings.check && schedule.age == std::max(settings.every, settings.delay)) ++schedule.dangerous;
  expected_lifetime_ = schedule.age;
  schedule.age = 0;
}

ListUpdate Stepper::judge_lists() {
  const ListUpdate update = update_at_stake(schedule.age);
  if (update == ListUpdate::none) return update;
  const bool is_certain = update == ListUpdate::rebuild && !schedule.settings.check;
  if (!is_certain && system_.run(0, ops::find_displacement)[0] <= std::pow(displacement_limit(update), 2))
    return ListUpdate::none;
  if (update == ListUpdate::rebuild) note_rebuild();
  return update;
}

ListUpdate Stepper::age_lists() {
  if (const auto watch = watch_at(++schedule.age, system_.context().faults().step))
    system_.run(0, [&](Task& task) { ops::watch_displacement(task, *watch); });
  return judge_lists();
}

void Stepper::update_lists(int step) {
  const ListUpdate update = update_at_stake(schedule.age);
  if (update == ListUpdate::rebuild) note_rebuild();
  stretch_.update(update, step);
  clear_rebuild_flags();
}

void Stepper::advance(int steps, const Integration& integration, Tallies tallies, const UpdateLists& update) {
  if (steps <= 0) return;
  stretch_ = {steps, integration, tallies, update, system_.context().faults().step};
  if (schedule.settings.check && system_.packed().halo() != nullptr) {
    advance_in_lockstep();
  } else if (schedule.settings.check) {
    advance_with_checks();
  } else {
    advance_on_fixed_schedule();
  }
}

void Stepper::advance_on_fixed_schedule() {
  system_.integrate(stage_after(0, schedule.age + 1));
  for (int step = 1; step <= stretch_.steps; ++step) {
    ++schedule.age;
    if (const ListUpdate update = judge_lists(); update != ListUpdate::none) stretch_.update(update, step);
    compute(stage_after(step, schedule.age + 1));
  }
}

// With several ranks no step is queued ahead, since all must stop for a rebuild together. Every step uses flag 0, and
// flag 1 only reports.
void Stepper::advance_in_lockstep() {
  clear_rebuild_flags();
  system_.integrate(guarded_stage_after(0, 0, schedule.age + 1));
  for (int step = 1; step <= stretch_.steps; ++step) {
    if (update_at_stake(++schedule.age) != ListUpdate::none &&
        system_.context().ranks().any(first_flagged_step(1) == 1))
      update_lists(step);
    compute(guarded_stage_after(step, 0, schedule.age + 1));
  }
}

void Stepper::advance_with_checks() {
  // In the loop, step done + 1 has had its drift, `age` is the lists' age at that step, and flag 0 holds it back.
  int& age = schedule.age;
  clear_rebuild_flags();
  system_.integrate(guarded_stage_after(0, -1, ++age));
  int done = 0;
  while (true) {
    const int batch =
        std::min(stretch_.steps - done, std::clamp(std::abs(expected_lifetime_ - age), shortest_batch, longest_batch));
    for (int step_in_batch = 0; step_in_batch < batch; ++step_in_batch)
      compute(guarded_stage_after(done + step_in_batch + 1, step_in_batch, age + step_in_batch + 1));
    const int flagged = first_flagged_step(batch);
    done += std::min(flagged, batch);
    age += std::min(flagged, batch);
    if (done == stretch_.steps) break;
    if (flagged <= batch) update_lists(done + 1);
  }
  --age;
}

}  // namespace mdaccel
