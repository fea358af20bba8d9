// The pieces of a ResidentRun's step: the fixes' hooks, the forces and the output.
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/host/scale_factors.h"
#include "lammps/core/run/host_forces.h"
#include "lammps/core/run/payers.h"
#include "lammps/core/run/resident_run.h"
#include "lammps/core/run/run_dumps.h"
#include "timer.h"

namespace mdaccel::lammps {

using namespace LAMMPS_NS::FixConst;
using LAMMPS_NS::Timer;
using Charge = HostCosts::Charge;

void call_hook(Fix& fix, int hook, int vflag) {
  switch (hook) {
    case INITIAL_INTEGRATE:
      return fix.initial_integrate(vflag);
    case POST_INTEGRATE:
      return fix.post_integrate();
    case PRE_FORCE:
      return fix.pre_force(vflag);
    case POST_FORCE:
      return fix.post_force(vflag);
    case MIN_PRE_FORCE:
      return fix.min_pre_force(vflag);
    case MIN_POST_FORCE:
      return fix.min_post_force(vflag);
    case FINAL_INTEGRATE:
      return fix.final_integrate();
    default:
      return fix.end_of_step();
  }
}

TallyFlags TallyFlags::totals_only() const {
  return {energy & ~LAMMPS_NS::ENERGY_ATOM, virial & ~(LAMMPS_NS::VIRIAL_ATOM | LAMMPS_NS::VIRIAL_CENTROID)};
}

Tallies TallyFlags::tallies() const {
  if (totals_only().energy != energy || totals_only().virial != virial) return Tallies::per_atom;
  return energy != 0 || virial != 0 ? Tallies::totals : Tallies::none;
}

void ResidentRun::run_hook_on_host(const RunPlan::PlacedFix& placed, int hook, int vflag) {
  session_.stamp(Timer::MODIFY);
  const Charge charge(session_.report().costs(), {{"fix", placed.fix->id}});
  on_host(placed.data_mask, [&] {
    // LAMMPS's timing breakdown then shows the wait for the atoms apart from the fix's own work.
    session_.stamp(Timer::COMM);
    call_hook(*placed.fix, hook, vflag);
    session_.stamp(Timer::MODIFY);
    const bigint step = lmp_->update->ntimestep;
    host_has_taken_over_ =
        hook == POST_INTEGRATE && plan_->next_forced_rebuild(step - 1) == step && mirror_.atoms_have_changed();
  });
}

void ResidentRun::run_hooks(int hook, int vflag) {
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if (!placed.acts_at(hook, lmp_->update->ntimestep)) {
      if (placed.schedule != nullptr && (placed.hooks & hook) != 0) placed.schedule->pass(hook);
      continue;
    }
    const auto call = [&] { call_hook(*placed.fix, hook, vflag); };
    if (!host_has_taken_over_ && placed.batched != nullptr && placed.batched->defer(*session_.sampler)) {
      if (session_.sampler->batch().is_full()) sync_to_host({});
      continue;
    }
    if (host_has_taken_over_ || placed.on_device == nullptr) {
      host_has_taken_over_ ? call() : run_hook_on_host(placed, hook, vflag);
      continue;
    }
    std::optional<Charge> charge;
    if (placed.data_mask.copies_atoms()) charge.emplace(session_.report().costs(), Payers{{"fix", placed.fix->id}});
    if (!placed.on_device->runs_ahead()) placed.on_device->fetch_sums();
    if (placed.data_mask.reads != 0) sync_to_host({placed.data_mask.reads, 0});
    if (plan_->catches_up_before(placed, hook, flags_.energy)) catch_up();
    placed.on_device->run_on_device(call);
    if (!placed.on_device->runs_ahead()) follow_box();
  }
  session_.stamp(Timer::MODIFY);
}

void ResidentRun::integrate(Half half, int vflag) {
  if (half == Half::initial) fused_ = plan_->fused_integration();
  fused_ ? session_.system().integrate(*fused_, half)
         : run_hooks(half == Half::initial ? INITIAL_INTEGRATE : FINAL_INTEGRATE, vflag);
  if (half == Half::initial) run_hooks(POST_INTEGRATE, vflag);
}

bool ResidentRun::defers_samples(bigint step) const {
  return step != lmp_->output->next &&
         std::any_of(plan_->fixes().begin(), plan_->fixes().end(), [&](const auto& placed) {
           if (!placed.acts_at(END_OF_STEP, step)) return false;
           if (placed.batched != nullptr) return placed.batched->is_batched(*session_.sampler);
           // An average on the device, such as fix ave/chunk, adds its samples up there.
           return placed.on_device != nullptr && dynamic_cast<AveragingSchedule*>(placed.schedule) != nullptr;
         });
}

void ResidentRun::compute_forces(TallyFlags flags, int later_hooks, ForceUpdate update) {
  const bigint step = lmp_->update->ntimestep;
  System& system = session_.system();
  if (session_.reads_host_box() || scale_factors_wait_) catch_up();
  evaluate_scale_factors(lmp_);
  session_.compute_resident(flags.tallies(), update);
  session_.report().costs().end_uploads();
  // The host is going to wait anyway, so here an overflow is seen in time to repeat the step's forces.
  if (((flags.energy != 0 && !defers_samples(step)) || plan_->has_host_forces()) && !fused_ &&
      update == ForceUpdate::overwrite && session_.can_promote_to_double() && system.can_overflow()) {
    system.fetch_sums();
    if (const std::optional<Fault> fault = system.take_fault()) {
      if (!fault->is_overflow() || fault->step != step) system.fail(*fault);
      promote_to_double(Session::force_overflows);
      session_.compute_resident(flags.tallies(), update);
    }
  }
  if (plan_->has_host_forces()) {
    const Charge charge(session_.report().costs(), host_force_commands(*plan_));
    return on_host(plan_->force_styles().data_mask(),
                   [&] { add_host_forces(lmp_, session_, flags.energy, flags.virial); });
  }
  flags_ = flags;
  session_.host_lacks_atom_tallies = flags.tallies() == Tallies::per_atom;
  // Ghosts must show the atoms as the forces saw them, whatever the fixes then do.
  if (((plan_->data_mask_at(later_hooks, step) | plan_->data_mask_of_output(step)).reads & neighbors) != 0) {
    catch_up();
    Payers payers = outputs_that_need(neighbors, lmp_, *plan_);
    for (Payer& fix : fixes_that_need(neighbors, *plan_, later_hooks, step)) payers.push_back(std::move(fix));
    const Charge charge(session_.report().costs(), std::move(payers));
    mirror_.sync_to_host({neighbors, 0});
    session_.collect_results(flags.totals_only().energy, flags.totals_only().virial, HostGhosts::current);
  } else {
    styles_lack_totals_ = flags.totals_only().tallies() != Tallies::none;
  }
  session_.stamp(Timer::PAIR);
}

void ResidentRun::write_output() {
  const bigint step = lmp_->update->ntimestep;
  if (step != lmp_->output->next) return;
  const DataMask data_mask = plan_->data_mask_of_output(step);
  // Nearly every line of thermo output has the temperature, whose sum then comes with the same wait.
  if (step == lmp_->output->next_thermo && (data_mask.reads & velocities) == 0 && lmp_->update->whichflag == 1)
    session_.system().fetch_sums({session_.system().group_reductions().request_kinetic_tensor(0)});
  HostCosts& costs = session_.report().costs();
  const Charge copies(costs, outputs_that_need(everything.reads, lmp_, *plan_));
  on_host(data_mask, [&] {
    write_output_on_account(lmp_, costs, [&] {
      dumps_->before_output();
      lmp_->output->write(step);
    });
  });
  session_.stamp(Timer::OUTPUT);
}

}  // namespace mdaccel::lammps
