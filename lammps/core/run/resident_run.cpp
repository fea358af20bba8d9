#include "lammps/core/run/resident_run.h"

#include "exceptions.h"
#include "kspace.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/formulas/probe_server.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/bind/sampling/tallying_fix.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "lammps/core/host/scale_factors.h"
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

void ResidentRun::follow_box() {
  PackedAtoms& packed = session_.system().packed();
  if (packed.box_is_on_device) return;
  // Some fixes change the box without saying so, as fix pimd/langevin does.
  packed.move_box(view_box(lmp_));
  if (lmp_->domain->box_change != 0) packed.set_edge_rates(view_edge_rates(lmp_));
}

}  // namespace mdaccel::lammps
