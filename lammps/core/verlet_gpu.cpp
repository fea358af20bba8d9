#include "lammps/core/verlet_gpu.h"

#include <algorithm>
#include <utility>

#include "lammps/core/session.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;
using LAMMPS_NS::Timer;

// How long the host may go without noticing a time limit, or a request to stop from another thread.
constexpr int longest_stretch = 1000;
constexpr int longest_stretch_under_time_limit = 10;

}  // namespace

VerletGpu::Resident::Resident(LAMMPS* lmp, Session& session) : mirror(lmp, session), stepper(session.system()) {}

void VerletGpu::init() {
  Verlet::init();
  resident_.reset();
  plan_.reset();
}

void VerletGpu::make_plan() {
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  if (session != session_) resident_.reset();
  session_ = session;
  plan_.reset();
  if (session_) plan_.emplace(lmp, *session_, torqueflag == 0 && extraflag == 0 && external_force_clear == 0);
}

void VerletGpu::setup(int print_output) {
  make_plan();
  Verlet::setup(print_output);
  resident_.reset();
  follows_setup_ = plan_ && plan_->is_resident();
  if (follows_setup_) guarded(lmp, [&] { start_resident_run(); });
}

void VerletGpu::start_resident_run() {
  if (resident_) {
    // Between runs the user may have edited anything.
    resident_->mirror.resume();
    resident_->mirror.bring({0, everything.writes});
  } else {
    resident_.emplace(lmp, *session_).mirror.adopt_host_build();
  }
  resident_->mirror.positions_moved();
  session_->system().atoms().forces.on_device(Access::read);
  resident_->stepper.schedule = {{neighbor->skin, neighbor->every, neighbor->delay, neighbor->dist_check != 0},
                                 neighbor->build_once != 0,
                                 neighbor->ago,
                                 neighbor->ndanger};
}

void VerletGpu::run(int steps) {
  const bool is_started = std::exchange(follows_setup_, false);
  if (!is_started) make_plan();
  if (session_) session_->report().begin();
  // Without set-up, a resident run can only continue an earlier one: the host's lists are of unknown age.
  if (!plan_ || !plan_->is_resident() || (!resident_ && neighbor->ago != 0)) {
    resident_.reset();
    return Verlet::run(steps);
  }
  guarded(lmp, [&] {
    try {
      if (!is_started) start_resident_run();
      take_steps(steps);
      resident_->mirror.bring({motion, 0});
    } catch (...) {
      salvage();
      throw;
    }
  });
}

// A library caller may go on after an error, and should find the atoms where the run stopped.
void VerletGpu::salvage() noexcept {
  try {
    if (session_->holds_resident_atoms()) resident_->mirror.bring({motion, 0});
  } catch (const std::exception&) {
    // The device has failed, and the error on its way says so.
  }
  session_->system().atoms().forget();
  session_->styles_changed();
  resident_.reset();
}

void VerletGpu::cleanup() {
  // Commands between runs expect the ghosts and lists of a CPU run.
  if (resident_ && session_->holds_resident_atoms()) guarded(lmp, [&] { resident_->mirror.bring({neighbors, 0}); });
  Verlet::cleanup();
}

void VerletGpu::take_steps(int steps) {
  for (int done = 0; done < steps;) {
    if (timer->check_timeout(done) != 0) {
      update->nsteps = done;
      return;
    }
    timer->stamp();
    const std::optional<Integration> integration = plan_->fused_integration();
    const int quiet = integration ? quiet_steps(done, steps) : 0;
    if (quiet > 0) {
      take_quiet_steps(quiet, *integration);
    } else {
      take_step_with_hooks();
    }
    end_step();
    done += std::max(quiet, 1);
  }
}

int VerletGpu::quiet_steps(int done, int steps) {
  const bigint now = update->ntimestep;
  const int longest = timer->get_timeout_remain() > 0 ? longest_stretch_under_time_limit : longest_stretch;
  const auto count = static_cast<int>(std::min<bigint>(
      {steps - done, longest, plan_->next_host_step(now) - now, plan_->next_forced_rebuild(now) - now - 1}));
  // The timer must see every step. Once it has run out it stays so, and the caller's next check ends the run.
  for (int k = 1; k < count; ++k) {
    if (timer->check_timeout(done + k) != 0) return k;
  }
  return count;
}

Tallies VerletGpu::tallies() const {
  constexpr int per_atom_virial = LAMMPS_NS::VIRIAL_ATOM | LAMMPS_NS::VIRIAL_CENTROID;
  if ((eflag & LAMMPS_NS::ENERGY_ATOM) != 0 || (vflag & per_atom_virial) != 0) return Tallies::per_atom;
  return eflag != 0 || vflag != 0 ? Tallies::totals : Tallies::none;
}

void VerletGpu::publish_schedule() {
  neighbor->ago = resident_->stepper.schedule.age;
  neighbor->ndanger = resident_->stepper.schedule.dangerous;
}

void VerletGpu::take_quiet_steps(int count, const Integration& integration) {
  const bigint start = update->ntimestep;
  ev_set(start + count);
  session_->update_parameters();
  resident_->stepper.advance(count, integration, tallies(), [&](int step) {
    update->ntimestep = start + step;
    timer->stamp(Timer::PAIR);
    rebuild(false);
  });
  update->ntimestep = start + count;
  publish_schedule();
  hand_results_to_host();
}

template <typename Hook>
void VerletGpu::on_host(const Needs& needs, const Hook& hook) {
  resident_->mirror.bring(needs);
  hook();
  if ((needs.writes & positions) != 0) resident_->mirror.positions_moved();
  resident_->mirror.resume();
  resident_->stepper.schedule.age = neighbor->ago;
}

void VerletGpu::integrate(int hook) {
  const bool opens = hook == INITIAL_INTEGRATE;
  for (const RunPlan::PlacedFix& placed : plan_->fixes()) {
    if ((placed.hooks & hook) == 0) continue;
    if (placed.on_device != nullptr) {
      session_->system().integrate({placed.on_device->integration(), !opens, opens});
    } else {
      on_host(placed.needs, [&] { opens ? placed.fix->initial_integrate(vflag) : placed.fix->final_integrate(); });
    }
  }
}

void VerletGpu::rebuild(bool forced) {
  HostMirror& mirror = resident_->mirror;
  if (forced || plan_->rebuilds_on_host() || !mirror.rebuild_on_device()) mirror.rebuild_on_host();
  resident_->stepper.schedule.age = 0;
  timer->stamp(Timer::NEIGH);
}

void VerletGpu::take_step_with_hooks() {
  const bigint step = ++update->ntimestep;
  ev_set(step);
  integrate(INITIAL_INTEGRATE);
  if (modify->n_post_integrate > 0) on_host(plan_->needs_of_hooks(POST_INTEGRATE), [&] { modify->post_integrate(); });
  timer->stamp(Timer::MODIFY);

  const bool forced = plan_->next_forced_rebuild(step - 1) == step;
  if (forced || resident_->stepper.step_needs_rebuild()) rebuild(forced);
  publish_schedule();

  compute_forces_after_hooks();
  hand_results_to_host();
  if (modify->n_pre_reverse > 0) {
    on_host(plan_->needs_of_hooks(PRE_REVERSE) | Needs{neighbors, forces}, [&] {
      std::fill_n(flat(atom->f) + 3 * static_cast<std::size_t>(atom->nlocal),
                  3 * static_cast<std::size_t>(atom->nghost), 0.0);
      modify->pre_reverse(eflag, vflag);
      if (force->newton != 0) comm->reverse_comm();
    });
  }
  if (modify->n_post_force_any > 0) on_host(plan_->needs_of_hooks(POST_FORCE), [&] { modify->post_force(vflag); });
  integrate(FINAL_INTEGRATE);
}

void VerletGpu::compute_forces_after_hooks() {
  const bool has_hooks = modify->n_pre_force > 0;
  if (has_hooks) {
    session_->system().atoms().forces.on_host(Access::overwrite);
    on_host(plan_->needs_of_hooks(PRE_FORCE) | Needs{neighbors, forces}, [&] {
      force_clear();
      modify->pre_force(vflag);
      if (force->newton != 0) comm->reverse_comm();
    });
    timer->stamp(Timer::MODIFY);
  }
  session_->update_parameters();
  session_->system().compute_forces(tallies(), has_hooks);
}

void VerletGpu::hand_results_to_host() {
  const bigint step = update->ntimestep;
  const Needs later = plan_->needs_of_hooks(PRE_REVERSE | POST_FORCE | FINAL_INTEGRATE) |
                      plan_->needs_at_end_of_step(step) | plan_->needs_of_output(step);
  // Per-atom tallies are sized and zeroed for the ghosts too, so those must not change afterwards.
  const bool with_ghosts = (later.reads & neighbors) != 0 || tallies() == Tallies::per_atom;
  if (with_ghosts) resident_->mirror.bring({neighbors, 0});
  if (with_ghosts || tallies() != Tallies::none) session_->collect_results(eflag, vflag, with_ghosts);
  timer->stamp(Timer::PAIR);
}

void VerletGpu::end_step() {
  const bigint step = update->ntimestep;
  if (modify->n_end_of_step > 0) on_host(plan_->needs_at_end_of_step(step), [&] { modify->end_of_step(); });
  timer->stamp(Timer::MODIFY);
  if (step != output->next) return;
  on_host(plan_->needs_of_output(step), [&] { output->write(step); });
  timer->stamp(Timer::OUTPUT);
}

}  // namespace mdaccel::lammps
