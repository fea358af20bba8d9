#include "lammps/core/run/resident_run.h"

#include "exceptions.h"
#include "kspace.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/formulas/probe_server.h"
#include "lammps/core/bind/sampling/averaging_schedule.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/bind/sampling/tallying_fix.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "lammps/core/host/scale_factors.h"
#include "lammps/core/run/host_forces.h"
#include "lammps/core/run/payers.h"
#include "lammps/core/run/rehearsal.h"
#include "lammps/core/run/run_dumps.h"
#include "timer.h"

namespace mdaccel::lammps {

using namespace LAMMPS_NS::FixConst;
using LAMMPS_NS::Timer;
using Charge = HostCosts::Charge;

namespace {

// It is called while an exception is being handled.
bool is_error_of_all_ranks() {
  try {
    throw;
  } catch (const LAMMPS_NS::LAMMPSAbortException&) {
    return false;
  } catch (const LAMMPS_NS::LAMMPSException&) {
    return true;
  } catch (const SharedError&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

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

ResidentRun::ResidentRun(LAMMPS* lmp, Session& session, const Placement& placement)
    : lmp_(lmp), session_(session), mirror_(lmp, session) {
  check_order(lmp->neighbor->ago == 0, "a resident run starts on lists that the host has just built");
  mirror_.arrange(placement.ranks().arrangement);
  load();
}

void ResidentRun::arrange(Arrangement arrangement) {
  // Like LAMMPS, which does so in post_run, this leaves the histories of contacts until the steps are over.
  session_.system().return_to_host();
  if (session_.arrangement() == arrangement) return;
  sync_neighbors_to_host();
  mirror_.arrange(arrangement);
}

void ResidentRun::load() {
  mirror_.adopt_host_build();
  session_.system().atoms().forces.on_device(Access::read);
}

StepProgram& ResidentRun::program() { return session_.system().program(); }

void ResidentRun::rehearse(const RunPlan& plan, int steps) {
  if (steps == 0) return;
  Rehearsal rehearsal(lmp_, session_, plan, mirror_, steps);
  if (!session_.needs_rehearsal(rehearsal.signature())) return;
  session_.context().device().without_counting([&] {
    follow_atoms(plan);
    Sampler sampler(lmp_, session_, plan.survey(), {[&] { rehearsal.catch_up(); }, [] { return false; }});
    session_.rehearse([&] {
      rehearsal.take_steps();
      ProbeServer(lmp_, plan.survey().formulas()).rehearse();
    });
    load();
  });
}

void ResidentRun::prepare(const RunPlan& plan) { follow_atoms(plan); }

void ResidentRun::follow_atoms(const RunPlan& plan) {
  session_.other_terms();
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
  RebuildSchedule& schedule = program().schedule;
  schedule.settings = {neighbor.skin, neighbor.every, neighbor.delay, neighbor.dist_check != 0};
  schedule.never = neighbor.build_once != 0;
  schedule.can_promote_to_double = session_.context().has_double();
  schedule.age = neighbor.ago;
  schedule.dangerous = neighbor.ndanger;
  program().in_lockstep = plan.keeps_step();
  const Temporarily<StepProgram::UpdateLists> serves_halts(
      program().update_lists, [this](ListUpdate update, bigint step, Haste haste) { serve_halt(update, step, haste); });
  session_.context().status().step = lmp_->update->ntimestep;
  host_has_taken_over_ = false;
  scale_factors_wait_ = !depends_on_time_alone(lmp_, scale_variables(lmp_));
  session_.system().take_step_of_failure();
  for (const RunPlan::PlacedFix& placed : plan.fixes()) {
    if (placed.on_device != nullptr) placed.on_device->plan(plan);
  }
  Sampler sampler(lmp_, session_, plan.survey(),
                  {[this] { sync_to_host({}); }, [this] { return mirror_.has_neighbors(); }});
  RunDumps dumps(lmp_, session_, plan.dumps());
  const Temporarily writes_dumps(dumps_, &dumps);
  try {
    const ProbeServer probes(lmp_, plan.survey().formulas());
    session_.report().start_steps();
    {
      const Temporarily in_steps(program().goes_on, true);
      work();
    }
    sync_to_host({});
    session_.report().finish_steps();
    sync_to_host({motion | atom_tallies, 0});
    return_fix_data();
    session_.system().forget_sums();
    lmp_->timer->stamp();
    dumps.queue().close();
    lmp_->timer->stamp(Timer::OUTPUT);
  } catch (...) {
    dumps.queue().close_after_error();
    salvage();
    mirror_.abandon_arrangement(is_error_of_all_ranks());
    throw;
  }
}

// A library caller may go on after an error, and should find the atoms where the run stopped.
void ResidentRun::salvage() noexcept {
  const auto attempt = [](const std::function<void()>& step) {
    try {
      step();
    } catch (const std::exception&) {
      // The device or the numbers have failed, and the error on its way says so.
    }
  };
  attempt([&] { program().flush(); });
  styles_lack_totals_ = false;
  attempt([&] {
    const Temporarily keeps_samples(holds_samples_back_, true);
    catch_up();
  });
  attempt([&] { session_.sampler->batch().salvage(); });
  attempt([&] {
    if (session_.holds_resident_atoms()) mirror_.sync_to_host({motion, 0});
    return_style_data();
    session_.context().faults().take();
  });
  session_.system().forget_sums();
  session_.system().packed().box_is_on_device = false;
  session_.host_lacks_atom_tallies = false;
  session_.system().atoms().forget();
  session_.styles_changed();
}

void ResidentRun::return_fix_data() {
  mirror_.sync_to_host({fix_arrays, 0});
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if (placed.on_device != nullptr) placed.on_device->return_to_host();
  }
}

void ResidentRun::return_style_data() {
  return_fix_data();
  session_.system().return_to_host();
}

void ResidentRun::take_box() {
  if (PackedAtoms& packed = session_.system().packed(); packed.box_is_on_device) set_host_box(lmp_, packed.fetch_box());
}

void ResidentRun::catch_up() {
  session_.system().fetch_sums();
  lmp_->neighbor->ago = program().schedule.age;
  lmp_->neighbor->ndanger = program().schedule.dangerous;
  take_box();
  if (std::exchange(session_.system().packed().box_is_on_device, false) && lmp_->force->kspace != nullptr)
    lmp_->force->kspace->setup();
  if (std::exchange(styles_lack_totals_, false))
    session_.collect_results(flags_.totals_only().energy, flags_.totals_only().virial, HostGhosts::stale);
  // Fixes may share a compute, which keeps the result of the last one to act.
  for (const int late : {0, int{END_OF_STEP}}) {
    for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
      if (placed.on_device != nullptr && (placed.hooks & END_OF_STEP) == late) placed.on_device->take_results();
    }
  }
  if (!holds_samples_back_ && session_.sampler != nullptr) session_.sampler->batch().replay();
}

void ResidentRun::sync_to_host(const DataMask& data_mask) {
  {
    // The steps that are launched here would have been launched anyway.
    const Charge nobodys(session_.report().costs(), {});
    session_.system().fetch_sums();
    session_.system().check_faults();
  }
  catch_up();
  if ((data_mask.reads & atom_tallies) != 0 && std::exchange(session_.host_lacks_atom_tallies, false)) {
    // The host's tallies are sized and zeroed for the ghosts too, so those must not change afterwards.
    mirror_.sync_to_host({neighbors, 0});
    session_.collect_results(flags_.energy, flags_.virial, HostGhosts::current);
  }
  if ((data_mask.reads & atom_tallies) != 0) hand_fix_tallies_to_host(lmp_);
  // Only code that has ghosts can call the pair style or rebuild.
  if ((data_mask.reads & neighbors) != 0) return_style_data();
  mirror_.sync_to_host(data_mask);
}

void ResidentRun::on_host(const DataMask& data_mask, const std::function<void()>& code) {
  sync_to_host(data_mask);
  code();
  if (host_has_taken_over_) return;
  // A compute may have copied an array to the device before the code changed it.
  if (session_.holds_resident_atoms()) mirror_.sync_to_host({0, data_mask.writes});
  if ((data_mask.writes & attributes) != 0) plan_->groups_may_have_changed();
  mirror_.resume();
  follow_box();
  program().schedule.age = lmp_->neighbor->ago;
  if (data_mask.writes != 0) session_.report().costs().charge_uploads();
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

void ResidentRun::follow_box() {
  PackedAtoms& packed = session_.system().packed();
  if (packed.box_is_on_device) return;
  // Some fixes change the box without saying so, as fix pimd/langevin does.
  packed.move_box(view_box(lmp_));
  if (lmp_->domain->box_change != 0) packed.set_edge_rates(view_edge_rates(lmp_));
}

void ResidentRun::promote_to_double(const std::string& reason) {
  on_host({motion | neighbors, 0}, [&] { session_.promote_to_double(reason); });
}

void ResidentRun::rebuild_on_host(HostLists lists) {
  const Charge charge(session_.report().costs(), causes_of_host_rebuild(lmp_, *plan_));
  return_style_data();
  mirror_.rebuild_on_host(plan_->rebuilds_on_host() ? HostLists::at_once : lists);
  plan_->groups_may_have_changed();
}

void ResidentRun::force_rebuild() {
  if (!std::exchange(host_has_taken_over_, false)) sync_to_host({});
  rebuild_on_host(HostLists::on_demand);
  program().schedule.age = 0;
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if (placed.schedule != nullptr) placed.schedule->last_forced_rebuild = lmp_->update->ntimestep;
  }
  session_.stamp(Timer::NEIGH);
}

void ResidentRun::serve_halt(ListUpdate update, bigint step, Haste haste) {
  const Charge nobodys(session_.report().costs(), {});
  // After an error the step stays where the device has stopped.
  const bigint recorded_step = std::exchange(lmp_->update->ntimestep, step);
  const Temporarily keeps_samples(holds_samples_back_, true);
  session_.stamp(Timer::PAIR);
  // Faults name atoms by their present places.
  session_.system().check_faults();
  // A host fix's hooks may read what the other fixes hold on the device.
  plan_->fix_that_needs_host_rebuilds() != nullptr ? catch_up() : take_box();
  mirror_.atoms_moved();
  ArrivalWatch watch;
  watch.look(session_.system().atoms());
  if (update == ListUpdate::finish_rebuild) --lmp_->neighbor->ncalls;
  if (update == ListUpdate::promote_to_double) {
    promote_to_double(Session::lists_are_outrun);
  } else if (const Fix* picker = plan_->rebuilds_on_host() ? nullptr : plan_->fix_that_needs_sort(step)) {
    session_.report().note_host_rebuild("a sort of the atoms for " + Reader::of(*picker).name);
    rebuild_on_host(HostLists::on_demand);
  } else if (plan_->rebuilds_on_host() || !mirror_.rebuild_on_device(haste)) {
    rebuild_on_host(HostLists::at_once);
  }
  // The halted turns have been recorded already, so the styles would learn of new atoms too late.
  if (watch.look(session_.system().atoms())) follow_atoms(*plan_);
  if (recorded_step != step) mirror_.atoms_moved();
  lmp_->update->ntimestep = recorded_step;
  session_.stamp(Timer::NEIGH);
}

void ResidentRun::integrate(Half half, int vflag) {
  if (half == Half::initial) fused_ = plan_->fused_integration();
  fused_ ? session_.system().integrate(*fused_, half)
         : run_hooks(half == Half::initial ? INITIAL_INTEGRATE : FINAL_INTEGRATE, vflag);
  if (half == Half::initial) run_hooks(POST_INTEGRATE, vflag);
}

void ResidentRun::update_lists() {
  const bigint step = lmp_->update->ntimestep;
  session_.host_lacks_atom_tallies = false;
  // The ghosts' rows may belong to new atoms by now.
  if (!host_has_taken_over_) mirror_.atoms_moved();
  if (plan_->next_forced_rebuild(step - 1) == step) return force_rebuild();
  if (styles_lack_totals_ && plan_->reads_earlier_tallies()) catch_up();
  styles_lack_totals_ = false;
  program().end_turn(step);
  session_.report().costs().end_uploads();
  if (lmp_->timer->has_sync()) session_.stamp(Timer::NEIGH);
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
