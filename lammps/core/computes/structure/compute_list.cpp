#include "lammps/core/computes/structure/compute_list.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "group.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/force_placement.h"
#include "lammps/core/host/arguments.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/core/host/host_view.h"
#include "lib/forces/pair/scattering_pair_force.h"
#include "neigh_list.h"
#include "npair.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::NeighList;

template <typename Predicate>
bool any_list(LAMMPS* lmp, const Predicate& holds) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  return std::any_of(neighbor.lists, neighbor.lists + neighbor.nlist,
                     [&](const NeighList* list) { return holds(*list); });
}

// Returns the part of a Neighborhood that says how far the list reaches, if it has the pair style's cutoffs.
Neighborhood with_pair_cutoffs(LAMMPS* lmp, const ListUse& use) {
  const LAMMPS_NS::Force& force = *lmp->force;
  const auto types = static_cast<std::size_t>(lmp->atom->ntypes);
  const PairSlot whole{force.pair, "", std::vector<bool>(types * types, true), force.special_lj, force.special_coul};
  const auto cutoff_of = [&](int i, int j) { return std::sqrt(force.pair->cutsq[i + 1][j + 1]); };
  Neighborhood around;
  around.list = view_list_rules(lmp, whole, cutoff_of, /*weighs_special_bonds=*/false, /*has_charges=*/false);
  around.skin = lmp->neighbor->skin;
  around.reach = use.reach;
  return around;
}

// A sub-style of a hybrid that takes all types has a list with one cutoff for them all, unless that is the shortest.
// LAMMPS derives a half list from the first one that either is the longest or has the cutoffs of the whole hybrid.
bool hybrid_lends_a_uniform_list(LAMMPS* lmp) {
  if (differences::drops_longest_requested_cutoff(lmp)) return false;
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const int types = lmp->atom->ntypes;
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (std::find(slot.assigned.begin(), slot.assigned.end(), false) != slot.assigned.end()) continue;
    if (slot.pair == lmp->force->pair || slot.pair->trim_flag == 0) return false;
    double longest = 0;
    for (int k = 0; k < types * types; ++k) longest = std::max(longest, slot.pair->cutsq[k / types + 1][k % types + 1]);
    const double cutoff = std::sqrt(longest) + neighbor.skin;
    if (cutoff <= neighbor.cutneighmin) return false;
    if (cutoff >= neighbor.cutneighmax) return true;
  }
  return false;
}

// Of the device's pair styles, those with three-body terms have a full list on the CPU, and the others a half one.
bool pair_style_has_full_list(System& system) {
  for (std::size_t k = 0; k < system.term_count(); ++k) {
    if (dynamic_cast<ScatteringPairForce*>(&system.term(k)) != nullptr) return true;
  }
  return false;
}

}  // namespace

bool can_find_neighbors(LAMMPS* lmp, const ListUse& use) {
  const ForcePlacement styles(lmp);
  if (!styles.has_pair_on(ForcePlacement::Side::device) || styles.has_pair_on(ForcePlacement::Side::host)) return false;
  // The device's ghosts reach no further than the pair style needs.
  if (lmp->neighbor->includegroup != 0 || use.reach > lmp->force->pair->cutforce * (1 + 1e-12)) return false;
  const Neighborhood around = with_pair_cutoffs(lmp, use);
  // An exclusion goes by the groups as they were when the list was built.
  for (const ExclusionRule& rule : around.list.exclusions) {
    for (int group = 0; group < std::numeric_limits<unsigned>::digits; ++group) {
      if (lmp->group->dynamic[group] != 0 &&
          (lmp->group->bitmask[group] & (rule.first_groups | rule.second_groups)) != 0)
        return false;
    }
  }
  // LAMMPS may derive the compute's list from such a one, whose cutoffs are not known here.
  const auto is_kept_by_host_code = [](const NeighList& list) {
    return list.occasional == 0 && (list.requestor_type == NeighList::FIX || list.requestor_type == NeighList::COMPUTE);
  };
  return !around.has_short_pairs() || !any_list(lmp, is_kept_by_host_code);
}

Neighborhood view_neighborhood(LAMMPS* lmp, System& system, const Compute& compute, const ListUse& use) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const int types = lmp->atom->ntypes;
  Neighborhood around = with_pair_cutoffs(lmp, use);
  const auto list_all_types_within = [&](double cutoff) {
    for (int k = 0; k < types * types; ++k) {
      const bool is_excluded = neighbor.nex_type > 0 && neighbor.ex_type[k / types + 1][k % types + 1] != 0;
      around.list.cutoffs[k] = is_excluded ? 0 : cutoff;
    }
  };
  // LAMMPS drops a requested cutoff that the pair style's list covers for all types.
  const bool has_own_cutoff = use.requested_cutoff > neighbor.cutneighmin;
  // Where it can, it derives the list from one that it renews at each rebuild.
  if (pair_style_has_full_list(system) && use.requested_cutoff <= neighbor.cutneighmax) {
    around.listed_at = ListedAt::rebuild;
    for (double& cutoff : around.list.cutoffs)
      cutoff = has_own_cutoff ? std::min(cutoff, use.requested_cutoff) : cutoff;
  } else if (has_own_cutoff) {
    list_all_types_within(use.requested_cutoff);
  } else if (use.kind == ListUse::Kind::half) {
    around.listed_at = ListedAt::rebuild;
    if (hybrid_lends_a_uniform_list(lmp)) list_all_types_within(neighbor.cutneighmax);
  }
  for (int level = 0; level < 3 && use.weightless == ListUse::Weightless::skipped; ++level) {
    if (lmp->force->special_lj[level + 1] == 0 && lmp->force->special_coul[level + 1] == 0)
      around.list.special[level].is_listed = false;
  }
  around.was_used_at_rebuild = [lmp, &compute] {
    return any_list(lmp, [&](const NeighList& list) {
      return list.requestor == &compute && list.np != nullptr && list.np->last_build == lmp->neighbor->lastcall;
    });
  };
  around.may_be_outrun = neighbor.every > 1 || neighbor.delay > 1 || neighbor.build_once != 0;
  around.center_groups = group_bits_of(compute);
  around.neighbor_groups = use.neighbor_groups;
  return around;
}

}  // namespace mdaccel::lammps
