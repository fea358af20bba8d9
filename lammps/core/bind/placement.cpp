#include "lammps/core/bind/placement.h"

#include <algorithm>

#include "integrate.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/replay.h"
#include "lammps/core/host/scale_factors.h"
#include "min.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

constexpr int dynamics_hooks = every_step_hooks | rebuild_hooks | END_OF_STEP;

// LAMMPS evaluates the scale factors in mid-step, where only its own steps leave atoms and computes as those expect.
std::string offload_reason_of_scale_factors(LAMMPS* lmp, const DataMaskSurvey& survey) {
  for (const std::string& word : scale_variables(lmp)) {
    DataMask needed;
    const bool has_computes = !survey.computes_behind([&] { needed = survey.of_references({word}); }).empty();
    if (has_computes || needed.reads != 0)
      return "the scale factor " + word + " of pair hybrid/scaled reads atoms or a compute there";
  }
  return "";
}

}  // namespace

bool has_only_pair_forces(LAMMPS* lmp) { return ForcePlacement(lmp).has_only_device_pairs(); }

Placement::Placement(LAMMPS* lmp, const std::shared_ptr<Session>& session, std::string offload_reason)
    : lmp_(lmp),
      minimizes_(lmp->update->whichflag == 2),
      survey_(lmp),
      force_styles_(lmp),
      offload_reason_(std::move(offload_reason)) {
  const LAMMPS_NS::Modify& modify = *lmp->modify;
  for (int k = 0; k < modify.nfix; ++k) fixes_.push_back(place(*modify.fix[k], modify.fmask[k], session));
  std::stable_partition(fixes_.begin(), fixes_.end(),
                        [](const PlacedFix& placed) { return is_dynamic_group(*placed.fix); });
  const auto adds_early_forces = [&](const PlacedFix& placed) {
    return (placed.hooks & PRE_FORCE) != 0 && !has_trait(lmp, *placed.fix, FixTrait::adds_no_early_forces);
  };
  has_early_forces_ = std::any_of(fixes_.begin(), fixes_.end(), adds_early_forces);
  // Those forces start on one side only, and other code before or in the pair style may read them.
  const bool starts_on_host =
      has_host_forces() || std::any_of(fixes_.begin(), fixes_.end(), [&](const PlacedFix& placed) {
        return (placed.hooks & PRE_FORCE) != 0 &&
               (placed.on_device == nullptr || !adds_early_forces(placed) || placed.data_mask.copies_atoms());
      });
  for (PlacedFix& placed : fixes_) {
    if (!starts_on_host || placed.on_device == nullptr || !adds_early_forces(placed)) continue;
    placed.on_device = nullptr;
    placed.unsupported_reason = "fld beside other code that may read its forces";
    placed.data_mask = survey_.of_fix(*placed.fix);
  }
  if (lmp->atom->firstgroupname != nullptr) offload_reason_ = "atom_modify first keeps a group in front";
  if (lmp->modify->get_fix_by_id("package_omp") != nullptr) offload_reason_ = "package omp clears the forces there";
  if (!session->options().builds_lists) offload_reason_ = "package gpu neigh no builds the lists there";
  if (offload_reason_.empty()) offload_reason_ = force_styles_.offload_reason();
  if (offload_reason_.empty()) offload_reason_ = offload_reason_of_scale_factors(lmp, survey_);
  // LAMMPS then follows some switches and not others.
  if (offload_reason_.empty() && force_styles_ != session->force_styles_at_setup)
    offload_reason_ = "a force style was replaced or switched after the last set-up";
  if (offload_reason_.empty()) offload_reason_ = fix_offload_reason();
  if (is_resident()) ranks_ = choose_arrangement(lmp, *session, *this);
}

Placement::PlacedFix Placement::place(Fix& fix, int mask, const std::shared_ptr<Session>& session) const {
  PlacedFix placed{&fix, mask & (minimizes_ ? minimizer_hooks : dynamics_hooks), 0, nullptr, "", {}};
  placed.rare_hooks = placed.hooks & END_OF_STEP;
  if (is_dynamic_group(fix) && !minimizes_) placed.hooks = placed.rare_hooks = POST_FORCE;
  find_steps(placed);
  if (placed.acts_at_forced_rebuilds) placed.data_mask = survey_.of_fix(fix);
  if (placed.hooks == 0) return placed;
  if (auto* device_fix = dynamic_cast<DeviceFix*>(&fix); device_fix != nullptr && device_fix->attach(session)) {
    placed.unsupported_reason = device_fix->unsupported_reason(survey_);
    if (placed.unsupported_reason.empty() && device_fix->data_mask(survey_).writes != 0)
      placed.unsupported_reason = "a python variable";
    if (placed.unsupported_reason.empty()) placed.on_device = device_fix;
  }
  placed.data_mask = placed.on_device != nullptr ? placed.on_device->data_mask(survey_) : survey_.of_fix(fix);
  placed.batched = dynamic_cast<BatchedFix*>(&fix);
  if (dynamic_cast<NamedAtomsFix*>(&fix) != nullptr) placed.data_mask = {id_map, 0};
  return placed;
}

void Placement::find_steps(PlacedFix& placed) const {
  Fix& fix = *placed.fix;
  const bool has_interval = has_trait(lmp_, fix, FixTrait::acts_every_nevery_steps);
  if (has_interval && fix.nevery > 1) placed.rare_hooks = placed.hooks;
  if (minimizes_) return;
  const auto* ordered = dynamic_cast<const MayGoByOrder*>(&fix);
  placed.picks_atoms_by_order =
      ordered != nullptr ? ordered->goes_by_order : has_trait(lmp_, fix, FixTrait::picks_atoms_by_order);
  placed.acts_at_forced_rebuilds = has_trait(lmp_, fix, FixTrait::acts_at_forced_rebuilds) && fix.force_reneighbor != 0;
  if (placed.acts_at_forced_rebuilds || (has_interval && fix.nevery == 0)) placed.hooks = placed.rare_hooks = 0;
  for (Fix* leader : fixes_of(*lmp_->modify)) {
    auto* schedule = dynamic_cast<ScheduledFix*>(leader);
    if (schedule == nullptr || (leader != &fix && !(is_dynamic_group(fix) && schedule->alone_changes(fix)))) continue;
    if (const int rare = placed.hooks & schedule->rare_hooks(); rare != 0) {
      placed.schedule = schedule;
      placed.rare_hooks = rare;
    }
  }
}

std::string Placement::fix_offload_reason() const {
  bool device_has_work = force_styles_.has(ForcePlacement::Side::device);
  for (const PlacedFix& placed : fixes_) {
    device_has_work = device_has_work || placed.on_device != nullptr;
    if (placed.on_device != nullptr || placed.hooks == 0) continue;
    const std::string style = plain_name(placed.fix->style);
    const auto it = [&](const char* acts) {
      return fmt::format("fix {} {} there (ID {})", style, acts, placed.fix->id);
    };
    if (has_trait(lmp_, *placed.fix, FixTrait::changes_force_field)) return it("changes the force field");
    if ((placed.fix->box_change & ~Fix::BOX_CHANGE_DOMAIN) != 0) return it("changes the box");
    if (minimizes_ && (placed.hooks != MIN_POST_FORCE || (placed.data_mask.writes & attributes) != 0))
      return it("runs");
  }
  return device_has_work ? "" : "no force style or fix runs on the device";
}

const Fix* Placement::fix_that_needs_host_rebuilds() const {
  const auto found = std::find_if(fixes_.begin(), fixes_.end(), [](const PlacedFix& placed) {
    // If the host needs ghosts on every step, its rebuild cannot be deferred anyway.
    return placed.on_device == nullptr &&
           ((placed.hooks & rebuild_hooks) != 0 ||
            ((placed.hooks & ~placed.rare_hooks) != 0 && (placed.data_mask.reads & neighbors) != 0));
  });
  return found != fixes_.end() ? found->fix : nullptr;
}

bool Placement::keeps_step() const {
  return has_host_forces() || fix_that_needs_host_rebuilds() != nullptr || lmp_->timer->has_sync();
}

const Placement* RunDriver::present_placement(LAMMPS* lmp) {
  const LAMMPS_NS::Update& update = *lmp->update;
  const auto* driver =
      update.whichflag == 2 ? dynamic_cast<RunDriver*>(update.minimize) : dynamic_cast<RunDriver*>(update.integrate);
  return driver != nullptr ? driver->placement() : nullptr;
}

}  // namespace mdaccel::lammps
