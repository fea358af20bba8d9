#include "lammps/core/fixes/timestep_reset.h"

#include <algorithm>
#include <cmath>

#include "lammps/core/fixes/gauges.h"
#include "lammps/core/host/scale_factors.h"
#include "lib/ops/sums.h"

namespace mdaccel::lammps {
namespace {

// The CPU style takes this time step if no atom moves and there is no upper bound.
constexpr double unbounded_timestep = 1e20;

bool differ(const AdaptiveTimestep::Record& a, const AdaptiveTimestep::Record& b) {
  return a.timestep != b.timestep || a.time != b.time || a.step != b.step;
}

// The step of such a dump follows each change of the time step.
bool has_dump_by_time(const LAMMPS_NS::Output& output) {
  for (int k = 0; k < output.ndump; ++k) {
    if (output.mode_dump[k] != 0) return true;
  }
  return false;
}

}  // namespace

TimestepReset* TimestepReset::keeper_in(LAMMPS* lmp, Session& session, const Placement& placement) {
  if (!can_advance_scalars(session) || session.system().has_dissipative_term() || !scale_variables(lmp).empty() ||
      placement.has_host_forces() || placement.fix_that_needs_host_rebuilds() != nullptr ||
      has_dump_by_time(*lmp->output))
    return nullptr;
  TimestepReset* keeper = nullptr;
  for (const Placement::PlacedFix& placed : placement.fixes()) {
    if (placed.on_device == nullptr || placed.on_device->allows_timestep_on_device()) continue;
    if (keeper != nullptr) return nullptr;
    keeper = dynamic_cast<TimestepReset*>(placed.on_device);
    if (keeper == nullptr) return nullptr;
  }
  return keeper;
}

bool TimestepReset::plan_ahead(const Placement& placement) {
  adaptive_.reset();
  agreed_.reset();
  if (keeper_in(lmp, session(), placement) == this) adaptive_.emplace(system());
  return adaptive_.has_value();
}

AdaptiveTimestep::Record TimestepReset::host_clock() const {
  return {update->dt, update->dt / 2 * ftm2v, update->atime,
          static_cast<double>(update->atimestep - update->beginstep)};
}

const AdaptiveTimestep& TimestepReset::on_device_timestep() {
  // Only host code changes LAMMPS's clock, and the device has no work left when that runs.
  if (!agreed_ || differ(*agreed_, host_clock())) adaptive_.value().set_state(agreed_.emplace(host_clock()));
  return adaptive_.value();
}

ReductionResult TimestepReset::find_timestep() {
  const double energy = emax > 0 ? emax / std::sqrt(ftm2v * mvv2e) : 0;
  return for_each_atom([&](Task& task) { ops::find_timestep(task, xmax, energy, ftm2v); });
}

void TimestepReset::fetch_sums() {
  found_ = find_timestep();
  system().fetch_sums({found_.launch()});
}

void TimestepReset::end_of_step() {
  if (!on_device()) return FixDtReset::end_of_step();
  const double shortest = minbound != 0 ? tmin : 0;
  const double longest = maxbound != 0 ? tmax : unbounded_timestep;
  if (!adaptive_) return set_timestep(std::min(std::max(-std::exchange(found_, {})[0], shortest), longest));
  on_device_timestep();
  adaptive_.value().adapt(find_timestep(), {shortest, longest, ftm2v}, progress_of(lmp));
}

// Without atoms the CPU style takes its upper bound.
void TimestepReset::set_timestep(double timestep) {
  if (is_rehearsing()) return;
  const Temporarily no_atoms(atom->nlocal, 0);
  const Temporarily is_bounded(maxbound, 1);
  const Temporarily bound(tmax, timestep);
  FixDtReset::end_of_step();
}

void TimestepReset::take_results() {
  if (!agreed_) return;
  const AdaptiveTimestep::Record clock = adaptive_.value().state();
  if (!differ(clock, *agreed_)) return;
  agreed_ = clock;
  set_timestep(clock.timestep);
  update->dt_default = 0;
  update->atime = clock.time;
  laststep = update->atimestep = update->beginstep + std::llround(clock.step);
}

}  // namespace mdaccel::lammps
