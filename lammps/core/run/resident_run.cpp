#include "lammps/core/run/resident_run.h"

#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/run/host_forces.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;
using LAMMPS_NS::Timer;

void call_hook(Fix& fix, int hook, int vflag) {
  switch (hook) {
    case INITIAL_INTEGRATE:
      return fix.initial_integrate(vflag);
    case POST_INTEGRATE:
      return fix.post_integrate();
    case POST_FORCE:
      return fix.post_force(vflag);
    case MIN_POST_FORCE:
      return fix.min_post_force(vflag);
    case FINAL_INTEGRATE:
      return fix.final_integrate();
    default:
      return fix.end_of_step();
  }
}

}  // namespace

TallyFlags TallyFlags::totals_only() const {
  return {energy & ~LAMMPS_NS::ENERGY_ATOM, virial & ~(LAMMPS_NS::VIRIAL_ATOM | LAMMPS_NS::VIRIAL_CENTROID)};
}

Tallies TallyFlags::tallies() const {
  if (totals_only().energy != energy || totals_only().virial != virial) return Tallies::per_atom;
  return energy != 0 || virial != 0 ? Tallies::totals : Tallies::none;
}

ResidentRun::ResidentRun(LAMMPS* lmp, Session& session)
    : lmp_(lmp), session_(session), mirror_(lmp, session), stepper_(session.system()) {
  check_order(lmp->neighbor->ago == 0, "a resident run starts on lists that the host has just built");
  mirror_.adopt_host_build();
  stepper_.can_promote_to_double = session_.context().has_double();
  session_.system().atoms().forces.on_device(Access::read);
}

void ResidentRun::prepare(const RunPlan& plan) {
  session_.prepare_terms();
  for (const RunPlan::PlacedFix& placed : plan.fixes()) {
    if (placed.on_device != nullptr) placed.on_device->run_on_device([] {});
  }
}

void ResidentRun::take_edits() {
  mirror_.resume();
  mirror_.sync_to_host({0, everything.writes});
}

void ResidentRun::sync_neighbors_to_host() {
  if (session_.holds_resident_atoms()) mirror_.sync_to_host({neighbors, 0});
}

void ResidentRun::carry_out(const RunPlan& plan, const std::function<void()>& work) {
  plan_ = &plan;
  const LAMMPS_NS::Neighbor& neighbor = *lmp_->neighbor;
  stepper_.schedule = {{neighbor.skin, neighbor.every, neighbor.delay, neighbor.dist_check != 0},
                       neighbor.build_once != 0,
                       neighbor.ago,
                       neighbor.ndanger};
  try {
    session_.report().start_steps();
    work();
    session_.report().finish_steps();
    sync_to_host({motion | atom_tallies, 0});
    return_fix_data();
  } catch (...) {
    salvage();
    throw;
  }
}

// A library caller may go on after an error, and should find the atoms where the run stopped.
void ResidentRun::salvage() noexcept {
  try {
    if (session_.holds_resident_atoms()) mirror_.sync_to_host({motion, 0});
    return_fix_data();
    session_.context().faults().take();
  } catch (const std::exception&) {
    // The device has failed, and the error on its way says so.
  }
  session_.host_lacks_atom_tallies = false;
  session_.system().atoms().forget();
  session_.styles_changed();
}

void ResidentRun::return_fix_data() {
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if (placed.on_device != nullptr) placed.on_device->return_to_host();
  }
  before_host_takes_over();
}

void ResidentRun::sync_to_host(const DataMask& data_mask) {
  session_.system().check_faults();
  if ((data_mask.reads & atom_tallies) != 0 && std::exchange(session_.host_lacks_atom_tallies, false)) {
    // The host's tallies are sized and zeroed for the ghosts too, so those must not change afterwards.
    mirror_.sync_to_host({neighbors, 0});
    session_.collect_results(flags_.energy, flags_.virial, HostGhosts::current);
  }
  // Only code that has ghosts can call the pair style or rebuild.
  if ((data_mask.reads & neighbors) != 0) return_fix_data();
  mirror_.sync_to_host(data_mask);
}

void ResidentRun::on_host(const DataMask& data_mask, const std::function<void()>& code) {
  sync_to_host(data_mask);
  code();
  // A compute may have copied an array to the device before the code changed it.
  if (session_.holds_resident_atoms()) mirror_.sync_to_host({0, data_mask.writes});
  if ((data_mask.writes & attributes) != 0) plan_->groups_may_have_changed();
  mirror_.resume();
  stepper_.schedule.age = lmp_->neighbor->ago;
}

void ResidentRun::run_hooks(int hook, int vflag) {
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if (!placed.acts_at(hook, lmp_->update->ntimestep)) continue;
    const auto call = [&] { call_hook(*placed.fix, hook, vflag); };
    if (placed.on_device == nullptr) {
      session_.stamp(Timer::MODIFY);
      on_host(placed.data_mask, [&] {
        // LAMMPS's timing breakdown then shows the wait for the atoms apart from the fix's own work.
        session_.stamp(Timer::COMM);
        call();
        session_.stamp(Timer::MODIFY);
      });
      continue;
    }
    if (placed.data_mask.reads != 0) sync_to_host({placed.data_mask.reads, 0});
    placed.on_device->run_on_device(call);
  }
  session_.stamp(Timer::MODIFY);
}

void ResidentRun::follow_box() {
  if (lmp_->domain->box_change == 0) return;
  session_.system().packed().move_box(view_box(lmp_));
  session_.system().packed().set_edge_rates(view_edge_rates(lmp_));
  stepper_.schedule.box_travel = box_travel(lmp_, mirror_.box_at_rebuild());
}

void ResidentRun::publish_schedule() {
  lmp_->neighbor->ago = stepper_.schedule.age;
  lmp_->neighbor->ndanger = stepper_.schedule.dangerous;
}

void ResidentRun::promote_to_double(const std::string& reason) {
  publish_schedule();
  on_host({motion | neighbors, 0}, [&] { session_.promote_to_double(reason); });
}

void ResidentRun::apply(ListUpdate update) {
  if (update == ListUpdate::rebuild) rebuild(RebuildCause::schedule);
  if (update == ListUpdate::promote_to_double) promote_to_double(Session::lists_are_outrun);
}

void ResidentRun::rebuild(RebuildCause cause) {
  // Faults name atoms by their present places. On one rank the sort itself looks for them.
  if (lmp_->comm->nprocs > 1) session_.system().check_faults();
  if (cause == RebuildCause::forced || plan_->rebuilds_on_host() || !mirror_.rebuild_on_device()) {
    session_.system().check_faults();
    return_fix_data();
    mirror_.rebuild_on_host();
    plan_->groups_may_have_changed();
  }
  stepper_.schedule.age = 0;
  stepper_.schedule.box_travel = 0;
  session_.stamp(Timer::NEIGH);
}

void ResidentRun::update_lists() {
  const bigint step = lmp_->update->ntimestep;
  session_.host_lacks_atom_tallies = false;
  session_.context().faults().step = step;
  mirror_.atoms_moved();
  follow_box();
  plan_->next_forced_rebuild(step - 1) == step ? rebuild(RebuildCause::forced) : apply(stepper_.age_lists());
  if (lmp_->timer->has_sync()) session_.stamp(Timer::NEIGH);
  publish_schedule();
}

void ResidentRun::compute_forces(TallyFlags flags, int later_hooks, ForceUpdate update) {
  session_.compute_resident(flags.tallies(), update);
  // The host is about to wait for the energy or the atoms, so here an overflow is seen in time to repeat the forces.
  if ((flags.energy != 0 || plan_->has_host_forces()) && update == ForceUpdate::overwrite &&
      session_.can_promote_to_double()) {
    if (const std::optional<Fault> fault = session_.system().take_fault()) {
      if (!fault->is_overflow() || fault->step != lmp_->update->ntimestep) throw SharedError(fault->message());
      promote_to_double(Session::force_overflows);
      session_.compute_resident(flags.tallies(), update);
    }
  }
  if (!plan_->has_host_forces()) return hand_results_to_host(flags, later_hooks);
  on_host(plan_->force_styles().data_mask(), [&] { add_host_forces(lmp_, session_, flags.energy, flags.virial); });
}

void ResidentRun::advance(int steps, const Integration& integration, TallyFlags flags, int later_hooks) {
  const bigint start = lmp_->update->ntimestep;
  session_.host_lacks_atom_tallies = false;
  session_.context().faults().step = start;
  session_.update_parameters();
  follow_box();
  stepper_.advance(steps, integration, flags.tallies(), [&](ListUpdate update, int step) {
    lmp_->update->ntimestep = start + step;
    session_.stamp(Timer::PAIR);
    mirror_.atoms_moved();
    apply(update);
  });
  lmp_->update->ntimestep = start + steps;
  mirror_.atoms_moved();
  publish_schedule();
  hand_results_to_host(flags, later_hooks);
}

void ResidentRun::hand_results_to_host(TallyFlags flags, int later_hooks) {
  const bigint step = lmp_->update->ntimestep;
  // Ghosts must show the atoms as the forces saw them, whatever the fixes then do.
  const bool with_ghosts =
      ((plan_->data_mask_at(later_hooks, step) | plan_->data_mask_of_output(step)).reads & neighbors) != 0;
  if (with_ghosts) mirror_.sync_to_host({neighbors, 0});
  const TallyFlags totals = flags.totals_only();
  if (with_ghosts || totals.tallies() != Tallies::none)
    session_.collect_results(totals.energy, totals.virial, with_ghosts ? HostGhosts::current : HostGhosts::stale);
  flags_ = flags;
  session_.host_lacks_atom_tallies = flags.tallies() == Tallies::per_atom;
  session_.stamp(Timer::PAIR);
}

void ResidentRun::write_output() {
  const bigint step = lmp_->update->ntimestep;
  if (step != lmp_->output->next) return;
  on_host(plan_->data_mask_of_output(step), [&] { lmp_->output->write(step); });
  session_.stamp(Timer::OUTPUT);
}

}  // namespace mdaccel::lammps
