#include "lammps/core/run_plan.h"

#include <algorithm>

#include "lammps/core/session.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

std::string force_obstacle(LAMMPS* lmp) {
  const LAMMPS_NS::Force& force = *lmp->force;
  if (force.pair == nullptr) return "there is no pair style";
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (device_style(slot) == nullptr) return "pair " + slot.name + " runs there";
    if (slot.pair->compute_flag == 0 || force.pair->compute_flag == 0) return "a pair style is switched off";
  }
  const std::string style = plain_name(force.pair_style);
  if (style.rfind("hybrid/", 0) == 0 && style != "hybrid/overlay") return "pair " + style + " combines forces there";
  if (force.bond || force.angle || force.dihedral || force.improper) return "bonded terms run there";
  return force.kspace != nullptr ? "the long-range solver runs there" : "";
}

std::string fix_obstacle(const std::vector<RunPlan::PlacedFix>& fixes) {
  for (const auto& placed : fixes) {
    const std::string name = "fix " + plain_name(placed.fix->style);
    if (placed.fix->box_change != 0) return name + " changes the box there";
  }
  const bool integrates = std::any_of(fixes.begin(), fixes.end(), [](const auto& placed) { return placed.on_device; });
  return integrates ? "" : "no integrator runs on the device";
}

bigint sooner(bigint best, bigint candidate, bigint now) { return candidate > now ? std::min(best, candidate) : best; }

}  // namespace

RunPlan::RunPlan(LAMMPS* lmp, const Session& session, bool has_only_plain_forces)
    : lmp_(lmp), survey_(lmp), thermo_(survey_.of_thermo()), dumps_(survey_.of_dumps()) {
  const LAMMPS_NS::Modify& modify = *lmp->modify;
  for (int k = 0; k < modify.nfix; ++k) {
    Fix* fix = modify.fix[k];
    fixes_.push_back({fix, modify.fmask[k], dynamic_cast<FixNveGpu*>(fix), survey_.of_fix(*fix)});
  }
  obstacle_ = force_obstacle(lmp);
  if (obstacle_.empty()) obstacle_ = fix_obstacle(fixes_);
  if (!has_only_plain_forces) obstacle_ = "the atom style has torques or other sums beside forces";
  if (lmp->atom->firstgroupname != nullptr) obstacle_ = "atom_modify first keeps a group in front";
  if (!session.options().builds_lists) obstacle_ = "package gpu neigh no builds the lists there";
  if (lmp->comm->nprocs > 1) obstacle_ = "the run has several MPI ranks";
}

bool RunPlan::runs_on_device(const Fix& fix) const {
  return is_resident() && std::any_of(fixes_.begin(), fixes_.end(),
                                      [&](const PlacedFix& placed) { return placed.fix == &fix && placed.on_device; });
}

bool RunPlan::has_host_hook(int hooks) const {
  return std::any_of(fixes_.begin(), fixes_.end(),
                     [&](const PlacedFix& placed) { return !placed.on_device && (placed.hooks & hooks) != 0; });
}

Needs RunPlan::needs_of_hooks(int hooks) const {
  Needs needs;
  for (const PlacedFix& placed : fixes_) {
    if (!placed.on_device && (placed.hooks & hooks) != 0) needs |= placed.needs;
  }
  return needs;
}

Needs RunPlan::needs_at_end_of_step(bigint step) const {
  Needs needs;
  for (const PlacedFix& placed : fixes_) {
    if ((placed.hooks & END_OF_STEP) != 0 && step % placed.fix->nevery == 0) needs |= placed.needs;
  }
  return needs;
}

Needs RunPlan::needs_of_output(bigint step) const {
  const LAMMPS_NS::Output& output = *lmp_->output;
  Needs needs;
  if (step != output.next) return needs;
  if (step == output.next_thermo) needs |= thermo_;
  if (step == output.next_dump_any) needs |= dumps_;
  if (step == output.next_restart) needs |= Needs{everything.reads, 0};
  return needs;
}

std::optional<Integration> RunPlan::fused_integration() const {
  if (has_host_hook(every_step_hooks | rebuild_hooks)) return std::nullopt;
  std::optional<Integration> fused;
  for (const PlacedFix& placed : fixes_) {
    if (!placed.on_device) continue;
    const Integration own = placed.on_device->integration();
    if (fused) {
      const int* masks = lmp_->atom->mask;
      const auto is_in_both = [&](int mask) { return (mask & fused->group_bits) != 0 && (mask & own.group_bits) != 0; };
      if (fused->group_bits == 0 || own.group_bits == 0 || std::any_of(masks, masks + lmp_->atom->nlocal, is_in_both)) {
        return std::nullopt;
      }
      fused->group_bits |= own.group_bits;
    } else {
      fused = own;
    }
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

bool RunPlan::rebuilds_on_host() const {
  // If the host needs ghosts on every step, its rebuild cannot be deferred anyway.
  return lmp_->domain->box_change != 0 || has_host_hook(rebuild_hooks) ||
         (needs_of_hooks(every_step_hooks).reads & neighbors) != 0;
}

}  // namespace mdaccel::lammps
