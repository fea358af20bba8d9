#include "lammps/core/run_plan.h"

#include <algorithm>

#include "integrate.h"
#include "kspace.h"
#include "lammps/core/device_fix.h"
#include "min.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

constexpr int dynamics_hooks = every_step_hooks | rebuild_hooks | END_OF_STEP;

bigint sooner(bigint best, bigint candidate, bigint now) { return candidate > now ? std::min(best, candidate) : best; }

// It changes with the step, which the fused loop does not count.
bool draws_pair_noise(LAMMPS* lmp) {
  const std::vector<PairSlot> slots = LAMMPS_NS::FixGPU::pair_slots(lmp);
  return std::any_of(slots.begin(), slots.end(),
                     [](const PairSlot& slot) { return device_style(slot) != nullptr && device_style(slot)->noise(); });
}

}  // namespace

std::string force_obstacle(LAMMPS* lmp) {
  const LAMMPS_NS::Force& force = *lmp->force;
  if (force.pair == nullptr) return "there is no pair style";
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (device_style(slot) == nullptr) return "pair " + slot.name + " runs there";
    if (slot.pair->compute_flag == 0 || force.pair->compute_flag == 0) return "a pair style is switched off";
  }
  const std::string style = plain_name(force.pair_style);
  if (style.rfind("hybrid/", 0) == 0 && style != "hybrid/overlay") return "pair " + style + " combines forces there";
  for (const TermSlot& slot : term_slots(lmp)) {
    if (!slot.is_on_device() && !slot.is_idle) return slot.name + " runs there";
  }
  return force.kspace != nullptr && force.kspace->compute_flag == 0 ? "the long-range solver is switched off" : "";
}

bool has_only_pair_forces(LAMMPS* lmp) {
  const std::vector<TermSlot> slots = term_slots(lmp);
  return std::all_of(slots.begin(), slots.end(), [](const TermSlot& slot) { return slot.is_idle; });
}

RunPlan::RunPlan(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string obstacle)
    : lmp_(lmp),
      ranks_(session->context().ranks()),
      minimizes_(lmp->update->whichflag == 2),
      forces_can_integrate_(has_only_pair_forces(lmp) && !draws_pair_noise(lmp)),
      survey_(lmp),
      thermo_(survey_.of_thermo()),
      dumps_(survey_.of_dumps()),
      obstacle_(std::move(obstacle)) {
  const LAMMPS_NS::Modify& modify = *lmp->modify;
  for (int k = 0; k < modify.nfix; ++k) fixes_.push_back(place(*modify.fix[k], modify.fmask[k], session));
  std::stable_partition(fixes_.begin(), fixes_.end(),
                        [](const PlacedFix& placed) { return is_dynamic_group(*placed.fix); });
  if (lmp->atom->firstgroupname != nullptr) obstacle_ = "atom_modify first keeps a group in front";
  if (!session->options().builds_lists) obstacle_ = "package gpu neigh no builds the lists there";
  if (obstacle_.empty()) obstacle_ = force_obstacle(lmp);
  if (obstacle_.empty()) obstacle_ = fix_obstacle();
}

RunPlan::PlacedFix RunPlan::place(Fix& fix, int mask, const std::shared_ptr<Session>& session) const {
  PlacedFix placed{&fix, mask & (minimizes_ ? minimizer_hooks : dynamics_hooks), 0, nullptr, "", {}};
  placed.rare_hooks = placed.hooks & END_OF_STEP;
  if (is_dynamic_group(fix) && !minimizes_) placed.hooks = placed.rare_hooks = POST_FORCE;
  if (plain_name(fix.style) == "halt") placed.rare_hooks = placed.hooks;
  // It acts only at the rebuilds that it forces, and those are on the host.
  if (plain_name(fix.style) == "balance" && fix.force_reneighbor != 0) placed.hooks = 0;
  if (placed.hooks == 0) return placed;
  if (auto* device_fix = dynamic_cast<DeviceFix*>(&fix); device_fix != nullptr && device_fix->attach(session)) {
    placed.obstacle = device_fix->obstacle(survey_);
    if (placed.obstacle.empty() && device_fix->needs(survey_).writes != 0) placed.obstacle = "a python variable";
    if (placed.obstacle.empty()) placed.on_device = device_fix;
  }
  placed.needs = placed.on_device != nullptr ? placed.on_device->needs(survey_) : survey_.of_fix(fix);
  return placed;
}

std::string RunPlan::fix_obstacle() const {
  bool integrates = minimizes_;
  std::string host_integrators;
  for (const PlacedFix& placed : fixes_) {
    integrates = integrates || (placed.on_device != nullptr && placed.fix->time_integrate != 0);
    if (placed.on_device != nullptr || placed.hooks == 0) continue;
    const std::string style = plain_name(placed.fix->style);
    const auto it = [&](const char* acts) {
      return fmt::format("fix {} {} there (ID {})", style, acts, placed.fix->id);
    };
    if (style == "tune/kspace") return it("changes the force field");
    if ((placed.fix->box_change & ~Fix::BOX_CHANGE_DOMAIN) != 0) return it("changes the box");
    if (minimizes_ && (placed.hooks != MIN_POST_FORCE || (placed.needs.writes & attributes) != 0)) return it("runs");
    if (placed.fix->time_integrate != 0) host_integrators += "; " + it("runs");
  }
  return integrates ? "" : "no integrator runs on the device" + host_integrators;
}

Needs RunPlan::needs_at(int hooks, bigint step) const {
  Needs needs;
  for (const PlacedFix& placed : fixes_) {
    if (placed.acts_at(hooks, step)) needs |= placed.needs;
  }
  return needs;
}

Needs RunPlan::needs_of_output(bigint step) const {
  const LAMMPS_NS::Output& output = *lmp_->output;
  Needs needs;
  if (step != output.next) return needs;
  if (step == output.next_thermo) needs |= thermo_;
  if (step == output.next_dump_any) needs |= dumps_;
  if (step == output.next_restart) needs |= Needs{everything.reads, 0} | survey_.of_sampling();
  return needs;
}

std::optional<Integration> RunPlan::fused_integration() const {
  // `timer sync` asks for the time of each part.
  if (!forces_can_integrate_ || lmp_->timer->has_sync()) return std::nullopt;
  std::vector<Integration> parts;
  for (const PlacedFix& placed : fixes_) {
    const auto own = placed.on_device != nullptr ? placed.on_device->integration() : std::nullopt;
    if (own) {
      parts.push_back(*own);
    } else if ((placed.hooks & (placed.on_device != nullptr ? every_step_hooks : every_step_hooks | rebuild_hooks)) !=
               0) {
      return std::nullopt;
    }
  }
  if (parts.size() < 2) return parts.empty() ? std::nullopt : std::optional(parts.front());
  const auto is_moved_twice = [&](int mask) {
    const auto moves_it = [&](const Integration& part) {
      return part.group_bits == 0 || (part.group_bits & mask) != 0;
    };
    return std::count_if(parts.begin(), parts.end(), moves_it) > 1;
  };
  if (!groups_overlap_)
    groups_overlap_ = ranks_.any(std::any_of(lmp_->atom->mask, lmp_->atom->mask + lmp_->atom->nlocal, is_moved_twice));
  if (*groups_overlap_) return std::nullopt;
  Integration fused = parts.front();
  for (const Integration& part : parts) {
    fused.group_bits = fused.group_bits == 0 || part.group_bits == 0 ? 0 : fused.group_bits | part.group_bits;
  }
  return fused;
}

bigint RunPlan::next_host_step(bigint step) const {
  bigint next = sooner(MAXBIGINT, lmp_->output->next, step);
  for (const PlacedFix& placed : fixes_) {
    if ((placed.hooks & END_OF_STEP) != 0) next = std::min(next, (step / placed.fix->nevery + 1) * placed.fix->nevery);
  }
  // Steps on which a compute has asked for energy or virial.
  for (const Compute* compute : lmp_->modify->get_compute_list()) {
    for (int k = 0; k < compute->ntime; ++k) next = sooner(next, compute->tlist[k], step);
  }
  return next;
}

bigint RunPlan::next_forced_rebuild(bigint step) const {
  bigint next = lmp_->output->restart_flag != 0 ? sooner(MAXBIGINT, lmp_->output->next_restart, step) : MAXBIGINT;
  for (const PlacedFix& placed : fixes_) {
    if (placed.fix->force_reneighbor != 0) next = sooner(next, placed.fix->next_reneighbor, step);
  }
  return next;
}

const Fix* RunPlan::fix_that_needs_host_rebuilds() const {
  const auto found = std::find_if(fixes_.begin(), fixes_.end(), [](const PlacedFix& placed) {
    // If the host needs ghosts on every step, its rebuild cannot be deferred anyway.
    return placed.on_device == nullptr &&
           ((placed.hooks & rebuild_hooks) != 0 ||
            ((placed.hooks & ~placed.rare_hooks) != 0 && (placed.needs.reads & neighbors) != 0));
  });
  return found != fixes_.end() ? found->fix : nullptr;
}

const Fix* RunPlan::fix_that_flips_box() const {
  const auto found = std::find_if(fixes_.begin(), fixes_.end(), [](const PlacedFix& placed) {
    return placed.on_device != nullptr && (placed.hooks & rebuild_hooks) != 0 && placed.on_device->flips_box();
  });
  return found != fixes_.end() ? found->fix : nullptr;
}

bool RunPlan::rebuilds_on_host() const {
  return fix_that_needs_host_rebuilds() != nullptr || fix_that_flips_box() != nullptr;
}

const RunPlan* PlannedRun::present_plan(LAMMPS* lmp) {
  const LAMMPS_NS::Update& update = *lmp->update;
  const auto* driver =
      update.whichflag == 2 ? dynamic_cast<PlannedRun*>(update.minimize) : dynamic_cast<PlannedRun*>(update.integrate);
  return driver != nullptr && driver->plan_ ? &*driver->plan_ : nullptr;
}

void PlannedRun::make_plan(LAMMPS* lmp, bool has_only_plain_forces, const std::string& obstacle) {
  plan_.reset();
  session_ = LAMMPS_NS::FixGPU::find_session(lmp);
  if (!session_) return;
  plan_.emplace(lmp, session_, has_only_plain_forces ? obstacle : "the atom style has other sums beside forces");
}

}  // namespace mdaccel::lammps
