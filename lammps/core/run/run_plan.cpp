#include "lammps/core/run/run_plan.h"

#include <algorithm>

#include "lammps/core/bind/device_fix.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

// Over more steps than this, rounding has parted a run from the CPU's anyway. It is also LAMMPS's default interval
// between sorts, so a fix gets at most one sort for each step on which it acts.
constexpr int longest_reach_of_a_sort = 1000;
// Among more atoms, the rounding of floats puts some into other bins than the CPU's, and so changes the order anyway.
constexpr bigint most_atoms_sorted_alike_in_floats = 8192;

bigint sooner(bigint best, bigint candidate, bigint now) { return candidate > now ? std::min(best, candidate) : best; }

}  // namespace

RunPlan::RunPlan(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string offload_reason)
    : Placement(lmp, session, std::move(offload_reason)),
      ranks_(session->context().ranks()),
      can_sort_as_cpu_(session->precision() == Precision::full ||
                       lmp->atom->natoms <= most_atoms_sorted_alike_in_floats),
      forces_can_integrate_(has_only_pair_forces(lmp)),
      thermo_(survey_.of_thermo()),
      dumps_(plan_dumps(lmp, *session, survey_)) {
  for (const PlacedFix& placed : fixes_) {
    if ((placed.hooks & PRE_FORCE) == 0) continue;
    const auto question = [&] {
      placed.on_device != nullptr ? placed.on_device->data_mask(survey_) : survey_.of_fix(*placed.fix);
    };
    for (const Compute* compute : survey_.computes_behind(question))
      reads_earlier_tallies_ = reads_earlier_tallies_ || compute->peflag != 0 || compute->pressflag != 0;
  }
}

DataMask RunPlan::data_mask_at(int hooks, bigint step) const {
  DataMask needed;
  for (const PlacedFix& placed : fixes_) {
    if (placed.acts_at(hooks, step)) needed |= placed.data_mask;
  }
  return needed;
}

bool RunPlan::has_on_host(int hooks) const {
  return std::any_of(fixes_.begin(), fixes_.end(), [&](const PlacedFix& placed) {
    return placed.on_device == nullptr && (placed.hooks & hooks) != 0;
  });
}

DataMask RunPlan::data_mask_of(const DueOutput& due) const {
  DataMask needed;
  if (due.thermo) needed |= thermo_;
  for (const PlannedDump* dump : due.dumps) needed |= dump->data_mask;
  if (due.restart) needed |= DataMask{everything.reads, 0} | survey_.of_sampling();
  return needed;
}

DataMask RunPlan::data_mask_of_output(bigint step) const {
  const LAMMPS_NS::Output& output = *lmp_->output;
  if (step != output.next) return {};
  DueOutput due{step == output.next_thermo, {}, step == output.next_restart};
  for (int k = 0; k < output.ndump; ++k) {
    if (step != output.next_dump[k]) continue;
    const auto planned =
        std::find_if(dumps_.begin(), dumps_.end(), [&](const PlannedDump& one) { return one.dump == output.dump[k]; });
    // Host code has made a dump in mid-run.
    if (planned == dumps_.end()) return everything;
    due.dumps.push_back(&*planned);
  }
  return data_mask_of(due);
}

DataMask RunPlan::data_mask_of_pre_exchange(bigint step) const {
  DataMask needed;
  for (const PlacedFix& placed : fixes_) {
    if (placed.acts_at_forced_rebuilds && placed.fix->next_reneighbor <= step) needed |= placed.data_mask;
    if ((placed.hooks & PRE_EXCHANGE) != 0) needed |= everything;
  }
  return needed;
}

bool RunPlan::starts_forces_on_host(bigint step) const {
  return (has_early_forces() && has_on_host(PRE_FORCE)) || (data_mask_at(PRE_FORCE, step).reads & forces) != 0;
}

bool RunPlan::catches_up_before(const PlacedFix& placed, int hook, int eflag) const {
  // The k-space energy must be finished with the volume that the forces have seen.
  const bool outdates_energy =
      hook == END_OF_STEP && placed.fix->box_change != 0 && eflag != 0 && lmp_->force->kspace != nullptr;
  return !placed.on_device->runs_ahead() || outdates_energy;
}

std::optional<Integration> RunPlan::fused_integration() const {
  // `timer sync` asks for the time of each part.
  if (!forces_can_integrate_ || lmp_->timer->has_sync()) return std::nullopt;
  std::vector<Integration> parts;
  for (const PlacedFix& placed : fixes_) {
    const auto own = placed.on_device != nullptr ? placed.on_device->integration() : std::nullopt;
    // The kernel leaves the atoms just where these two hooks expect them.
    const int harmless = (placed.rare_hooks & POST_INTEGRATE) | (has_early_forces() ? 0 : PRE_FORCE);
    const int in_mid_step = placed.on_device != nullptr ? every_step_hooks : every_step_hooks | rebuild_hooks;
    if (own) {
      parts.push_back(*own);
    } else if ((placed.hooks & in_mid_step & ~harmless) != 0) {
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

bigint RunPlan::next_forced_rebuild(bigint step) const {
  bigint next = lmp_->output->restart_flag != 0 ? sooner(MAXBIGINT, lmp_->output->next_restart, step) : MAXBIGINT;
  for (const PlacedFix& placed : fixes_) {
    if (placed.fix->force_reneighbor != 0) next = sooner(next, placed.fix->next_reneighbor, step);
  }
  return next;
}

const Fix* RunPlan::fix_that_flips_box() const {
  const auto found = std::find_if(fixes_.begin(), fixes_.end(), [](const PlacedFix& placed) {
    return placed.on_device != nullptr && (placed.hooks & rebuild_hooks) != 0 && placed.on_device->flips_box();
  });
  return found != fixes_.end() ? found->fix : nullptr;
}

const Fix* RunPlan::fix_that_needs_sort(bigint step) const {
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  if (!can_sort_as_cpu_ || atom.sortfreq == 0 || step < atom.nextsort) return nullptr;
  for (const PlacedFix& placed : fixes_) {
    if (!placed.picks_atoms_by_order) continue;
    const Fix& fix = *placed.fix;
    const bigint next = placed.acts_at_forced_rebuilds ? fix.next_reneighbor : (step / fix.nevery + 1) * fix.nevery;
    if (next > step && next - atom.nextsort < longest_reach_of_a_sort) return &fix;
  }
  return nullptr;
}

bool RunPlan::rebuilds_on_host() const {
  return has_host_forces() || fix_that_needs_host_rebuilds() != nullptr || fix_that_flips_box() != nullptr;
}

const RunPlan* PlannedRun::present_plan(LAMMPS* lmp) { return static_cast<const RunPlan*>(present_placement(lmp)); }

void PlannedRun::start_over(LAMMPS* lmp) {
  plan_.reset();
  if (const auto session = LAMMPS_NS::FixGPU::find_session(lmp)) session->report().drop_unfinished_run();
}

void PlannedRun::make_plan(LAMMPS* lmp, bool has_only_plain_forces, const std::string& offload_reason) {
  plan_.reset();
  session_ = LAMMPS_NS::FixGPU::find_session(lmp);
  if (!session_) return;
  plan_.emplace(lmp, session_, has_only_plain_forces ? offload_reason : "the atom style has other sums beside forces");
}

}  // namespace mdaccel::lammps
