#include "lammps/core/run/rehearsal.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/dumps/background_dump.h"
#include "lammps/core/bind/sampling/replay.h"
#include "lammps/core/run/early_forces.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

// Among so many multiples of an interval, some are seldom a multiple of any other.
constexpr int multiples_tried = 6;
constexpr std::size_t most_intervals = 32;

bool is_multiple(bigint step, bigint interval) { return interval > 0 && step % interval == 0; }

bool is_multiple_of_any(bigint step, const std::vector<bigint>& intervals) {
  return std::any_of(intervals.begin(), intervals.end(), [&](bigint interval) { return is_multiple(step, interval); });
}

// In these two lists, an interval that is not a fixed number of steps is 0.
std::vector<bigint> dump_intervals(const LAMMPS_NS::Output& output) {
  std::vector<bigint> intervals(output.ndump);
  for (int k = 0; k < output.ndump; ++k) intervals[k] = output.mode_dump[k] == 0 ? output.every_dump[k] : 0;
  return intervals;
}

std::vector<bigint> restart_intervals(const LAMMPS_NS::Output& output) {
  return {output.restart_flag_single != 0 ? output.restart_every_single : 0,
          output.restart_flag_double != 0 ? output.restart_every_double : 0};
}

void add_tallies_of(const Compute& compute, TallyFlags& flags) {
  if (compute.peflag != 0) flags.energy |= LAMMPS_NS::ENERGY_GLOBAL;
  if (compute.pressflag != 0) flags.virial |= LAMMPS_NS::VIRIAL_PAIR;
}

}  // namespace

Rehearsal::Rehearsal(LAMMPS* lmp, Session& session, const RunPlan& plan, HostMirror& mirror, int steps)
    : lmp_(lmp),
      session_(session),
      plan_(plan),
      mirror_(mirror),
      first_step_(lmp->update->ntimestep + 1),
      last_step_(lmp->update->ntimestep + steps) {
  const DataMaskSurvey& survey = plan.survey();
  of_thermo_ = survey.computes_behind([&] { survey.of_thermo(); });
  for (const RunPlan::PlacedFix& placed : plan.fixes()) {
    of_fixes_.push_back(survey.computes_behind([&] {
      if (placed.hooks != 0 && placed.on_device == nullptr) survey.of_fix(*placed.fix);
    }));
    if (placed.on_device == nullptr) continue;
    fixes_can_rehearse_ = fixes_can_rehearse_ && placed.on_device->can_rehearse();
    has_barostat_ = has_barostat_ || placed.on_device->reads_pressure();
  }
  find_kinds();
}

Rehearsal::Kind Rehearsal::kind_of(bigint step) const {
  const LAMMPS_NS::Output& output = *lmp_->output;
  const DueOutput due{step == last_step_ || step == output.next_thermo || is_multiple(step, output.thermo_every),
                      {},
                      is_multiple_of_any(step, restart_intervals(output))};
  Kind kind{step, due, {due.thermo ? 't' : '-', due.restart ? 'r' : '-'}};
  const std::vector<bigint> intervals = dump_intervals(output);
  for (int k = 0; k < output.ndump; ++k) {
    const bool is_due = step == output.next_dump[k] || is_multiple(step, intervals[k]);
    if (is_due) kind.output.dumps.push_back(&plan_.dumps().at(k));
    kind.name += is_due ? 'd' : '-';
  }
  for (const RunPlan::PlacedFix& placed : plan_.fixes())
    kind.name += is_multiple(step, placed.fix->nevery) && placed.acts_at(placed.hooks, step) ? '+' : '-';
  return kind;
}

void Rehearsal::find_kinds() {
  const LAMMPS_NS::Output& output = *lmp_->output;
  std::vector<bigint> given = dump_intervals(output);
  for (const bigint interval : restart_intervals(output)) given.push_back(interval);
  given.push_back(output.thermo_every);
  for (const RunPlan::PlacedFix& placed : plan_.fixes()) {
    given.push_back(placed.hooks != 0 ? placed.fix->nevery : 0);
    // An average samples at least on the steps of its output.
    if (placed.schedule != nullptr) given.insert(given.end(), {placed.fix->global_freq, placed.fix->peratom_freq});
  }
  // Events coincide at the common multiples of their intervals.
  std::set<bigint> intervals{1};
  for (const bigint interval : given) {
    for (const bigint known : std::set(intervals)) {
      if (interval > 0 && known <= MAXSMALLINT && intervals.size() < most_intervals)
        intervals.insert(std::lcm(known, interval));
    }
  }
  std::set<bigint> steps{output.next_thermo};
  steps.insert(output.next_dump, output.next_dump + output.ndump);
  for (const bigint interval : intervals) {
    bigint step = (first_step_ - 1) / interval * interval;
    for (int k = 0; k < multiples_tried && last_step_ - step > interval; ++k) steps.insert(step += interval);
  }
  std::map<std::string, Kind> by_name;
  for (const bigint step : steps) {
    const Kind kind = kind_of(step);
    if (step >= first_step_ && step < last_step_) by_name.emplace(kind.name, kind);
  }
  for (const auto& [name, kind] : by_name) kinds_.push_back(kind);
  kinds_.push_back(kind_of(last_step_));
}

std::string Rehearsal::signature() const {
  std::string text = "steps";
  const auto add_computes = [&](const Computes& computes) {
    for (const Compute* compute : computes) text += fmt::format(" {} {}", compute->style, compute->igroup);
  };
  for (const Kind& kind : kinds_) text += ' ' + kind.name;
  add_computes(of_thermo_);
  for (const PlannedDump& planned : plan_.dumps()) {
    add_computes(planned.computes);
    if (!planned.takes_snapshots) continue;
    text += fmt::format(", dump {}", planned.dump->igroup);
    for (const std::string& word : dynamic_cast<const BackgroundDump&>(*planned.dump).request().words())
      text += ' ' + word;
  }
  for (std::size_t k = 0; k < of_fixes_.size(); ++k) {
    const RunPlan::PlacedFix& placed = plan_.fixes()[k];
    text += fmt::format(", {} {} {} {}", placed.fix->style, placed.fix->igroup, placed.data_mask.reads,
                        placed.on_device != nullptr);
    add_computes(of_fixes_[k]);
  }
  return text;
}

TallyFlags Rehearsal::least_tallies(const Kind& kind) const {
  TallyFlags flags{0, has_barostat_ ? int{LAMMPS_NS::VIRIAL_PAIR} : 0};
  if (!kind.output.thermo) return flags;
  for (const Compute* compute : of_thermo_) add_tallies_of(*compute, flags);
  return flags;
}

// Which steps LAMMPS will tally on shows only as its computes are invoked.
TallyFlags Rehearsal::most_tallies(const Kind& kind) const {
  TallyFlags flags = least_tallies(kind);
  for (const Computes& computes : of_fixes_) {
    for (const Compute* compute : computes) add_tallies_of(*compute, flags);
  }
  for (const Compute* compute : computes_of(*lmp_->modify)) {
    if (compute->peatomflag != 0) flags.energy |= LAMMPS_NS::ENERGY_ATOM;
    if (compute->pressatomflag != 0) flags.virial |= LAMMPS_NS::VIRIAL_ATOM;
  }
  return flags;
}

void Rehearsal::take_steps() {
  const Temporarily keeps_step(lmp_->update->ntimestep, lmp_->update->ntimestep);
  const Temporarily keeps_tallies(session_.host_lacks_atom_tallies, false);
  catch_up();
  for (const Kind& kind : kinds_) take_step(kind, most_tallies(kind));
  for (const Kind& kind : kinds_) {
    // Host code in a step's first half cuts short the kernel that the step before it begins.
    if (plan_.data_mask_at(POST_INTEGRATE, kind.step).reads != 0) {
      const Kind before = kind_of(kind.step - 1);
      take_step(before, least_tallies(before));
    }
    take_step(kind, least_tallies(kind));
  }
  rebuild();
}

void Rehearsal::take_step(const Kind& kind, TallyFlags flags) {
  System& system = session_.system();
  lmp_->update->ntimestep = kind.step;
  session_.host_lacks_atom_tallies = false;
  const std::optional<Integration> fused = plan_.fused_integration();
  fused ? system.integrate(*fused, Half::initial) : run_hooks(INITIAL_INTEGRATE, flags);
  run_hooks(POST_INTEGRATE, flags);
  if (plan_.reads_earlier_tallies()) catch_up();
  system.program().end_turn(kind.step);
  compute_forces(kind, flags);
  run_hooks(POST_FORCE, flags);
  fused ? system.integrate(*fused, Half::final) : run_hooks(FINAL_INTEGRATE, flags);
  run_hooks(END_OF_STEP, flags);
  write_output(kind);
}

void Rehearsal::compute_forces(const Kind& kind, TallyFlags flags) {
  const bigint step = lmp_->update->ntimestep;
  const bool has_early_forces = plan_.starts_forces_on_host(step) || plan_.has_early_forces();
  if (plan_.starts_forces_on_host(step)) {
    on_host(plan_.data_mask_at(PRE_FORCE, step));
  } else if (has_early_forces) {
    add_early_forces(session_.system(), flags.virial, [&] { run_hooks(PRE_FORCE, flags); });
  } else {
    run_hooks(PRE_FORCE, flags);
  }
  if (session_.reads_host_box()) catch_up();
  session_.compute_resident(flags.tallies(), has_early_forces ? ForceUpdate::add : ForceUpdate::overwrite);
  if (plan_.has_host_forces()) on_host(plan_.force_styles().data_mask());
  session_.host_lacks_atom_tallies = flags.tallies() == Tallies::per_atom && !plan_.has_host_forces();
  if (((plan_.data_mask_at(hooks_after_forces, step) | plan_.data_mask_of(kind.output)).reads & neighbors) != 0)
    on_host({neighbors, 0});
  if (plan_.has_on_host(PRE_REVERSE)) on_host(plan_.data_mask_at(PRE_REVERSE, step));
}

void Rehearsal::run_hooks(int hook, TallyFlags flags) {
  for (std::size_t k = 0; k < of_fixes_.size(); ++k) {
    const RunPlan::PlacedFix& placed = plan_.fixes()[k];
    if (!placed.acts_at(hook, lmp_->update->ntimestep)) continue;
    if (placed.batched != nullptr && placed.batched->defer(*session_.sampler)) continue;
    if (placed.on_device == nullptr) {
      on_host(placed.data_mask, of_fixes_[k]);
    } else if (fixes_can_rehearse_) {
      if (!placed.on_device->runs_ahead()) placed.on_device->fetch_sums();
      if (placed.data_mask.reads != 0 || plan_.catches_up_before(placed, hook, flags.energy))
        on_host({placed.data_mask.reads, 0});
      placed.on_device->run_on_device([&] { call_hook(*placed.fix, hook, flags.virial); });
    }
  }
  session_.finish_if_timed();
}

void Rehearsal::write_output(const Kind& kind) {
  if (!kind.output.thermo && kind.output.dumps.empty() && !kind.output.restart) return;
  const DataMask data_mask = plan_.data_mask_of(kind.output);
  System& system = session_.system();
  if (kind.output.thermo && (data_mask.reads & velocities) == 0 && fixes_can_rehearse_)
    system.fetch_sums({system.group_reductions().request_kinetic_tensor(0)});
  on_host(data_mask, kind.output.thermo ? of_thermo_ : Computes{});
  for (const PlannedDump* planned : kind.output.dumps) {
    if (!planned->computes.empty()) on_host({}, planned->computes);
    if (planned->takes_snapshots) dynamic_cast<BackgroundDump&>(*planned->dump).rehearse(lmp_);
  }
}

void Rehearsal::catch_up() {
  session_.system().fetch_sums();
  session_.system().packed().box_is_on_device = false;
  for (const RunPlan::PlacedFix& placed : plan_.fixes()) {
    if (placed.on_device != nullptr) placed.on_device->plan(plan_);
  }
}

void Rehearsal::on_host(const DataMask& data_mask, const Computes& computes) {
  catch_up();
  if ((data_mask.reads & atom_tallies) != 0) session_.host_lacks_atom_tallies = false;
  // The host's ghosts and lists take no kernel.
  const unsigned reads = (data_mask.reads & ~neighbors) | ((data_mask.reads & neighbors) != 0 ? positions : 0U);
  mirror_.sync_to_host({reads, data_mask.writes});
  for (const Compute* compute : computes) rehearse_compute(lmp_, *lmp_->modify->get_compute_by_id(compute->id));
}

void Rehearsal::rebuild() {
  if (plan_.rebuilds_on_host() || lmp_->neighbor->build_once != 0) return;
  System& system = session_.system();
  if (lmp_->domain->nonperiodic == 2) find_extents(lmp_, system).on_this_rank(0);
  // Atoms that change ranks pass through LAMMPS's arrays, and the load has asked for the programs that move them.
  if (session_.context().ranks().drivers() > 1) return;
  for (const Haste haste : {Haste::without_waiting, Haste::none}) system.rebuild(Wrap::into_box, haste);
}

}  // namespace mdaccel::lammps
