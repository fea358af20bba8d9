#include "lammps/core/run/descent_ahead.h"

#include <algorithm>
#include <cmath>

#include "kspace.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/scale_factors.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::FixConst::MIN_POST_FORCE;
using LAMMPS_NS::FixConst::MIN_PRE_FORCE;

// The host's clock tells of a time limit, so the device must not get far without it.
constexpr long most_evaluations_under_time_limit = 20;
// Two orders of summation give energies that differ by less than this fraction.
constexpr double summation_error = 1e-12;

// The host does not know the step of an evaluation when it records that, so a fix must do the same on every step.
bool is_same_on_every_step(const RunPlan::PlacedFix& placed) {
  if ((placed.hooks & (MIN_PRE_FORCE | MIN_POST_FORCE)) == 0) return true;
  return placed.on_device != nullptr && placed.on_device->runs_ahead() && !placed.on_device->has_references() &&
         placed.data_mask.reads == 0 && placed.fix->nevery == 1;
}

bool has_energy_on_host(const RunPlan::PlacedFix& placed) {
  return placed.fix->energy_global_flag != 0 && placed.fix->thermo_energy != 0 &&
         (placed.on_device == nullptr || !placed.on_device->tallies_its_energy());
}

// These are the energies of fixes, that of fix box/relax among them, the slab correction, and the tail correction of a
// box that is shrink-wrapped.
bool host_adds_varying_energy(LAMMPS* lmp, const RunPlan& plan) {
  const LAMMPS_NS::Force& force = *lmp->force;
  return std::any_of(plan.fixes().begin(), plan.fixes().end(), has_energy_on_host) || lmp->modify->n_min_energy > 0 ||
         (force.kspace != nullptr && force.kspace->slabflag != 0) ||
         (force.pair != nullptr && force.pair->tail_flag != 0 && lmp->domain->box_change != 0);
}

}  // namespace

DescentAhead::DescentAhead(LAMMPS* lmp, Session& session, const RunPlan& plan, ResidentRun& run, Minimizer& method)
    : lmp_(lmp),
      session_(session),
      plan_(plan),
      run_(run),
      method_(method),
      is_possible_(can_advance_scalars(session) && !session.system().program().in_lockstep &&
                   !session.system().has_dissipative_term() && scale_variables(lmp).empty() &&
                   !host_adds_varying_energy(lmp, plan) &&
                   std::all_of(plan.fixes().begin(), plan.fixes().end(), is_same_on_every_step)) {}

void DescentAhead::compare_energy(double energy) {
  if (!is_possible_) return;
  const double summed = method_.summed_energy();
  double& offset = method_.descent().energy_offset;
  if (energies_compared_++ == 0) offset = energy - summed;
  is_possible_ = method_.can_sum_energy() &&
                 std::abs(energy - summed - offset) <= summation_error * (std::abs(summed) + std::abs(offset));
}

// The lists of an iteration's first evaluation are updated before the pause, and so a forced rebuild needs the host
// one iteration earlier.
int DescentAhead::iteration_for_host(int max_iterations) {
  const bigint step = lmp_->update->ntimestep;
  const bigint next = std::min(lmp_->output->next, plan_.next_forced_rebuild(step - 1) - 1);
  const int present = method_.descent().iterations;
  return present + static_cast<int>(std::clamp<bigint>(next - step, 0, max_iterations - present));
}

void DescentAhead::record(long evaluations) {
  for (long k = 0; k < evaluations && !session_.system().program().is_paused(); ++k) {
    run_.run_hooks(MIN_PRE_FORCE, 0);
    session_.compute_resident(Tallies::totals, ForceUpdate::overwrite);
    run_.run_hooks(MIN_POST_FORCE, 0);
    method_.record_decisions();
    run_.update_lists();
  }
}

void DescentAhead::go_on(int max_iterations, const std::function<void()>& take_counters) {
  HostDescent& descent = method_.descent();
  descent.iteration_for_host = iteration_for_host(max_iterations);
  if (!is_possible_ || energies_compared_ < 2 || descent.iteration_for_host <= descent.iterations) return;

  StepProgram& program = session_.system().program();
  StatusMirror& status = session_.context().status();
  const auto take_state = [&] {
    method_.fetch_state();
    take_counters();
    // Faults name their step, which here does not follow from the turn.
    status.step += lmp_->update->ntimestep - status.step_of(status.launched_turn);
  };
  const StepProgram::UpdateLists serve_halt = program.update_lists;
  const Temporarily<StepProgram::UpdateLists> knows_step(program.update_lists,
                                                         [&](ListUpdate update, bigint /*step*/, Haste haste) {
                                                           take_state();
                                                           serve_halt(update, lmp_->update->ntimestep, haste);
                                                         });
  const Temporarily may_pause(program.may_pause, true);
  method_.send_state();
  do {
    // Turns behind a pause still cost their launches, so the host looks when it expects one.
    const double pace = std::max(1.0, static_cast<double>(descent.evaluations) / descent.iterations);
    const long expected = std::lround(pace * (descent.iteration_for_host - descent.iterations)) + 1;
    record(lmp_->timer->has_timeout() ? std::min(expected, most_evaluations_under_time_limit) : expected);
    program.flush();
    take_state();
  } while (!program.is_paused() && !lmp_->timer->has_timeout());
  program.resume();
  status.step = lmp_->update->ntimestep;
}

}  // namespace mdaccel::lammps
