#include "lammps/core/run/verlet_gpu.h"

#include <algorithm>
#include <utility>

#include "lammps/core/bind/session.h"
#include "lammps/core/run/early_forces.h"
#include "lammps/core/run/payers.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

// The host's clock tells of a time limit, so it must not get far ahead of the device.
constexpr int longest_lead_under_time_limit = 10;

}  // namespace

void VerletGpu::end_residence() {
  if (resident_) guarded(lmp, [&] { resident_->arrange(Arrangement::subdomains); });
  resident_.reset();
}

void VerletGpu::init() {
  Verlet::init();
  end_residence();
  start_over(lmp);
}

void VerletGpu::make_plan(Start start) {
  if (LAMMPS_NS::FixGPU::find_session(lmp) != session_) end_residence();
  // Without set-up, a resident run can only continue an earlier one: the host's lists are of unknown age.
  const bool has_old_lists = start == Start::without_setup && !resident_ && neighbor->ago != 0;
  PlannedRun::make_plan(lmp, extraflag == 0,
                        has_old_lists ? "this run had no set-up, and no resident run to continue" : "");
}

void VerletGpu::setup(int print_output) {
  end_residence();
  make_plan(Start::with_setup);
  Verlet::setup(print_output);
  follows_setup_ = is_resident();
  // `run 0` has its forces by now. A run without set-up can still load the atoms, if LAMMPS keeps them as at the build.
  if (update->nsteps == 0 && neighbor->dist_check != 0) return;
  if (follows_setup_) guarded(lmp, [&] { start_resident(update->nsteps); });
}

void VerletGpu::start_resident(int steps) {
  ResidentRun& run = resident_.emplace(lmp, *session_, *plan_);
  run.rehearse(*plan_, steps);
  run.prepare(*plan_);
}

void VerletGpu::run(int steps) {
  const bool is_started = std::exchange(follows_setup_, false);
  if (session_ && !is_started) guarded(lmp, [&] { session_->check_edits_since_setup(); });
  if (!is_started) make_plan(Start::without_setup);
  if (session_) session_->report().begin();
  if (!is_resident() || (steps == 0 && !resident_)) {
    end_residence();
    return Verlet::run(steps);
  }
  try {
    guarded(lmp, [&] {
      if (!resident_) start_resident(steps);
      resident_->arrange(plan_->ranks().arrangement);
      resident_->carry_out(*plan_, [&] {
        if (!is_started) resident_->take_edits();
        take_steps(steps);
      });
    });
  } catch (...) {
    resident_.reset();
    throw;
  }
}

void VerletGpu::cleanup() {
  guarded(lmp, [&] {
    if (resident_) resident_->sync_neighbors_to_host();
    if (resident_) resident_->arrange(Arrangement::subdomains);
  });
  Verlet::cleanup();
}

void VerletGpu::take_steps(int steps) {
  for (int done = 0; done < steps; ++done) {
    if (timer->check_timeout(done) != 0) {
      update->nsteps = done;
      return;
    }
    timer->stamp();
    take_step();
    if (timer->has_timeout() && done % longest_lead_under_time_limit == 0) resident_->on_host({}, [] {});
  }
}

void VerletGpu::take_step() {
  ev_set(++update->ntimestep);
  session_->host_lacks_atom_tallies = false;
  resident_->integrate(Half::initial, vflag);
  resident_->update_lists();
  const bool starts_on_host = modify->n_pre_force > 0 && plan_->starts_forces_on_host(update->ntimestep);
  session_->moment_of_early_forces = {};
  const auto run_early_hooks = [&] { resident_->run_hooks(PRE_FORCE, vflag); };
  if (starts_on_host) {
    run_pre_force();
  } else if (plan_->has_early_forces()) {
    session_->moment_of_early_forces = add_early_forces(session_->system(), vflag, run_early_hooks);
  } else if (modify->n_pre_force > 0) {
    run_early_hooks();
  }
  resident_->compute_forces({eflag, vflag}, hooks_after_forces,
                            starts_on_host || plan_->has_early_forces() ? ForceUpdate::add : ForceUpdate::overwrite);
  if (plan_->has_on_host(PRE_REVERSE)) run_pre_reverse();
  resident_->run_hooks(POST_FORCE, vflag);
  resident_->integrate(Half::final, vflag);
  resident_->run_hooks(END_OF_STEP, vflag);
  resident_->write_output();
}

void VerletGpu::run_pre_force() {
  const HostCosts::Charge charge(session_->report().costs(),
                                 fixes_that_need(everything.reads, *plan_, PRE_FORCE, update->ntimestep));
  session_->system().atoms().forces.on_host(Access::overwrite);
  session_->system().atoms().torques.on_host(Access::overwrite);
  resident_->on_host(plan_->data_mask_at(PRE_FORCE, update->ntimestep) | DataMask{neighbors, forces}, [&] {
    force_clear();
    modify->pre_force(vflag);
    if (vflag != 0) session_->moment_of_early_forces = moment_of_forces(lmp);
    if (force->newton != 0) comm->reverse_comm();
  });
  timer->stamp(LAMMPS_NS::Timer::MODIFY);
}

void VerletGpu::run_pre_reverse() {
  const HostCosts::Charge charge(session_->report().costs(),
                                 fixes_that_need(everything.reads, *plan_, PRE_REVERSE, update->ntimestep));
  resident_->on_host(plan_->data_mask_at(PRE_REVERSE, update->ntimestep) | DataMask{neighbors, forces}, [&] {
    for (double** rows : {atom->f, atom->torque}) {
      if (rows != nullptr && atom->nghost > 0)
        std::fill_n(rows[atom->nlocal], 3 * static_cast<std::size_t>(atom->nghost), 0.0);
    }
    modify->pre_reverse(eflag, vflag);
    if (force->newton != 0) comm->reverse_comm();
  });
}

}  // namespace mdaccel::lammps
