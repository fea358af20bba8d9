#include "lammps/core/bind/device_pair.h"

#include <algorithm>

#include "lammps/core/bind/guests/guest_styles.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/declarations.h"
#include "lammps/core/host/scale_factors.h"
#include "neigh_request.h"
#include "pair_hybrid.h"
#include "respa.h"

namespace mdaccel::lammps {
namespace {

bool run_needs_cpu_pairs(LAMMPS* lmp) {
  const auto* respa = dynamic_cast<LAMMPS_NS::Respa*>(lmp->update->integrate);
  const bool splits_pairs_by_distance = lmp->update->whichflag == 1 && respa != nullptr && respa->level_inner >= 0;
  return splits_pairs_by_distance || watches_each_pair(lmp) || has_other_topology(lmp) || adapts_a_cutoff(lmp) ||
         plain_name(lmp->force->pair_style) == "hybrid/molecular" || !reason_to_scale_on_host(lmp).empty();
}

}  // namespace

void DevicePair::choose_placement(LAMMPS* lmp, bool device_can) {
  use_plain_names_in_run(lmp);
  session_ = LAMMPS_NS::FixGPU::require_session(lmp);
  session_->styles_changed();
  on_device_ = !leaves_forces_to_guest(lmp) && device_can && !run_needs_cpu_pairs(lmp);
}

void DevicePair::withdraw_list_request(LAMMPS* lmp, Pair& pair) {
  LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const bool serves_python = session_->options().builds_lists && session_->python_pair_lists.are_wanted();
  if (serves_python && pair.ghostneigh == 0)
    return neighbor.requests[neighbor.nrequest - 1]->apply_flags(LAMMPS_NS::NeighConst::REQ_OCCASIONAL);
  delete neighbor.requests[--neighbor.nrequest];
  neighbor.requests[neighbor.nrequest] = nullptr;
  if (serves_python) {
    // LAMMPS refuses an occasional list that has the ghosts' neighbors too.
    neighbor.add_request(&pair, LAMMPS_NS::NeighConst::REQ_FULL | LAMMPS_NS::NeighConst::REQ_OCCASIONAL);
  } else if (session_->options().builds_lists) {
    pair.list = nullptr;
  } else {
    // LAMMPS hands out the lists again only if the requests have changed, so the style keeps the one that it has.
    neighbor.add_request(&pair, LAMMPS_NS::NeighConst::REQ_FULL);
  }
}

PairForce& DevicePair::compute_on_device(Pair& pair, Tallies tallies) {
  const TallyTargets targets = TallyTargets::of(pair);
  std::vector<PairForce*> parts;
  session_->with_ghosts_folded(adds_forces_to_ghosts(), targets, [&] {
    parts = session_->compute(*this, tallies);
    for (PairForce* part : parts) targets.take_from(*part);
  });
  return *parts.front();
}

void keep_hybrids_own_virial(LAMMPS* lmp) {
  if (dynamic_cast<LAMMPS_NS::PairHybrid*>(lmp->force->pair) == nullptr) return;
  const bool is_scaled = has_scale_factors(lmp);
  bool has_cpu_style = false;
  bool all_allow_it = true;
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    const bool is_on_device = device_style(slot) != nullptr;
    has_cpu_style = has_cpu_style || !is_on_device;
    all_allow_it = all_allow_it && (is_on_device ? !is_scaled : slot.pair->no_virial_fdotr_compute == 0);
  }
  lmp->force->pair->no_virial_fdotr_compute = has_cpu_style && all_allow_it ? 0 : 1;
}

std::array<double, 6> moment_of_forces(LAMMPS* lmp) {
  std::array<double, 6> moment{};
  constexpr int place_axis[6] = {0, 1, 2, 0, 0, 1};
  constexpr int force_axis[6] = {0, 1, 2, 1, 2, 2};
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  for (int i = 0; i < atom.nlocal + (lmp->force->newton_pair != 0 ? atom.nghost : 0); ++i) {
    for (int k = 0; k < 6; ++k) moment[k] += atom.x[i][place_axis[k]] * atom.f[i][force_axis[k]];
  }
  return moment;
}

void add_moment_of_forces(LAMMPS* lmp, double sign, double* virial) {
  const std::array<double, 6> moment = moment_of_forces(lmp);
  for (int k = 0; k < 6; ++k) virial[k] += sign * moment[k];
}

void DevicePair::add_virial_of_early_forces(LAMMPS* lmp, Pair& pair) {
  const bool minimizes = lmp->update->whichflag == 2;
  if ((minimizes ? lmp->modify->n_min_pre_force : lmp->modify->n_pre_force) == 0 || lmp->force->newton_pair == 0)
    return;
  if (!minimizes && dynamic_cast<LAMMPS_NS::Respa*>(lmp->update->integrate) != nullptr) return;
  const std::vector<PairSlot> slots = LAMMPS_NS::FixGPU::pair_slots(lmp);
  const auto allows_it = [](const PairSlot& slot) {
    return device_style(slot) != nullptr && device_style(slot)->cpu_takes_virial_from_forces;
  };
  if (slots.front().pair != &pair || !std::all_of(slots.begin(), slots.end(), allows_it)) return;
  const std::array<double, 6> moment =
      session_->is_collecting() ? session_->moment_of_early_forces : moment_of_forces(lmp);
  for (int k = 0; k < 6; ++k) pair.virial[k] += moment[k];
}

void DevicePair::finish_run() {
  if (session_) session_->report().print_closing_line();
}

}  // namespace mdaccel::lammps
