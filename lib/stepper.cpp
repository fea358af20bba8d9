#include "lib/stepper.h"

#include <algorithm>

#include "lib/ops/sums.h"

namespace mdaccel {
namespace {

// A halted step still costs its launches, and a look at the flags costs a wait. So a batch runs to where the last lists
// expired, and after that grows with the overrun.
constexpr int shortest_batch = 2;
constexpr int longest_batch = 62;
constexpr std::size_t halt_bytes = (longest_batch + 2) * sizeof(int);

}  // namespace

VerletStage Stepper::guarded_stage(const Integration& integration, int slot, int next_age) const {
  VerletStage stage{integration};
  stage.halts = &halts_;
  stage.slot = slot;
  if (checks_at(next_age)) stage.displacement_limit = schedule.allowed_displacement();
  return stage;
}

void Stepper::clear_halts() {
  system_.context().device().reserve(halts_, halt_bytes);
  system_.context().device().fill(halts_, 0, halt_bytes);
}

int Stepper::first_halted_slot(int last_slot) {
  const std::vector<int> halts = system_.context().device().read<int>(halts_, last_slot + 1);
  return static_cast<int>(std::find(halts.begin(), halts.end(), 1) - halts.begin());
}

void Stepper::note_rebuild() {
  const NeighborSettings& settings = schedule.settings;
  if (settings.check && schedule.age == std::max(settings.every, settings.delay)) ++schedule.dangerous;
  expected_lifetime_ = schedule.age;
  schedule.age = 0;
}

bool Stepper::step_needs_rebuild() {
  if (!schedule.allows_rebuild_at(++schedule.age)) return false;
  if (schedule.settings.check) {
    if (!(system_.run(0, ops::find_displacement)[0] > std::pow(schedule.allowed_displacement(), 2))) return false;
  }
  note_rebuild();
  return true;
}

void Stepper::advance(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild) {
  if (steps <= 0) return;
  if (schedule.settings.check && system_.sites().halo() != nullptr) {
    advance_in_lockstep(steps, integration, tallies, rebuild);
  } else if (schedule.settings.check) {
    advance_with_checks(steps, integration, tallies, rebuild);
  } else {
    advance_on_fixed_schedule(steps, integration, tallies, rebuild);
  }
}

void Stepper::advance_on_fixed_schedule(int steps, const Integration& integration, Tallies tallies,
                                        const Rebuild& rebuild) {
  system_.integrate({integration, false, true});
  for (int step = 1; step <= steps; ++step) {
    if (step_needs_rebuild()) rebuild(step);
    system_.compute_forces(step == steps ? tallies : Tallies::none, false, {integration, true, step < steps});
  }
}

// With several ranks no step is queued ahead, since all must halt together. The flag after slot 0 only reports.
void Stepper::advance_in_lockstep(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild) {
  clear_halts();
  VerletStage stage = guarded_stage(integration, 0, schedule.age + 1);
  stage.opens = true;
  system_.integrate(stage);
  for (int step = 1; step <= steps; ++step) {
    if (checks_at(++schedule.age) && system_.context().ranks().any(first_halted_slot(1) == 1)) {
      note_rebuild();
      rebuild(step);
      clear_halts();
    }
    stage = guarded_stage(integration, 0, schedule.age + 1);
    stage.closes = true;
    stage.opens = step < steps;
    system_.compute_forces(stage.opens ? Tallies::none : tallies, false, stage);
  }
}

void Stepper::advance_with_checks(int steps, const Integration& integration, Tallies tallies, const Rebuild& rebuild) {
  // In the loop, step done + 1 has had its drift, `age` is the lists' age at that step, and slot 0 says if it may run.
  int& age = schedule.age;
  clear_halts();
  VerletStage opening = guarded_stage(integration, -1, ++age);
  opening.opens = true;
  system_.integrate(opening);

  int done = 0;
  while (true) {
    const int batch =
        std::min(steps - done, std::clamp(std::abs(expected_lifetime_ - age), shortest_batch, longest_batch));
    for (int slot = 0; slot < batch; ++slot) {
      VerletStage stage = guarded_stage(integration, slot, age + slot + 1);
      stage.closes = true;
      stage.opens = done + slot + 1 < steps;
      system_.compute_forces(stage.opens ? Tallies::none : tallies, false, stage);
    }
    const int halted = first_halted_slot(batch);
    done += std::min(halted, batch);
    age += std::min(halted, batch);
    if (done == steps) break;
    if (halted <= batch) {
      note_rebuild();
      rebuild(done + 1);
      clear_halts();
    }
  }
  --age;
}

}  // namespace mdaccel
