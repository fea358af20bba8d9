#include "lib/output/structure/neighbor_walk.h"

#include <algorithm>
#include <utility>

#include "lib/forces/pair/three_body_pair_force.h"
#include "lib/neighbor/list_estimate.h"
#include "lib/neighbor/list_settings.h"

namespace mdaccel {
namespace {

// Cutoffs that are meant to be equal have been rounded in different ways, or widened to include their edge.
bool is_at_least(double length, double needed) { return length >= needed * (1 - 1e-5); }

}  // namespace

bool Neighborhood::has_short_pairs() const {
  return std::any_of(list.cutoffs.begin(), list.cutoffs.end(),
                     [&](double cutoff) { return cutoff > 0 && !is_at_least(cutoff, reach + skin); });
}

NeighborWalk::NeighborWalk(System& system, Neighborhood neighborhood, Analysis analysis)
    : system_(system), context_(system.context()), around_(std::move(neighborhood)), analysis_(analysis) {
  if (analysis.threads != Threads::several) return;
  const Domain& domain = system.packed().domain();
  const int atoms = system.atoms().planned();
  threads_per_atom_ = context_.threads_per_atom(atoms, estimate_longest_list({{1.0 * atoms, domain.cutoff}}, domain));
}

double NeighborWalk::search_radius() const {
  if (!around_.may_be_outrun) return around_.reach + around_.skin;
  const double cutoff = system_.packed().domain().cutoff;
  if (around_.listed_at == ListedAt::rebuild || analysis_.threads == Threads::nearest) return cutoff;
  // A late list also has pairs that have come in from beyond the cutoff, as far as LAMMPS's bins happen to reach.
  return std::max(cutoff, around_.reach + 2 * around_.skin);
}

bool NeighborWalk::can_serve(const NeighborList& list) const {
  const ListRules& found = list.rules();
  if (found.host_list || list.piece_threads() != 0) return false;
  if (found.skin_around_radii && !around_.list.skin_around_radii) return false;
  for (std::size_t level = 0; level < 3 && system_.atoms().special_stride() > 0; ++level) {
    const SpecialRule& rule = found.special[level];
    if (around_.list.special[level].is_listed ? !rule.is_listed : rule.is_listed && !rule.is_weighted()) return false;
  }
  const double radius = search_radius();
  const auto holds_the_same = [&](double wanted, double cutoff) {
    const bool is_equal = is_at_least(wanted, cutoff) && is_at_least(cutoff, wanted);
    if (wanted == 0 || (is_equal && around_.listed_at == ListedAt::rebuild)) return is_equal;
    return is_at_least(wanted, around_.reach + around_.skin) && is_at_least(cutoff, radius);
  };
  return std::equal(around_.list.cutoffs.begin(), around_.list.cutoffs.end(), found.cutoffs.begin(), holds_the_same);
}

const NeighborList* NeighborWalk::find_list() const {
  for (std::size_t k = 0; k < system_.term_count(); ++k) {
    // The pair loop of such a term may get only the pairs that its three-body loop has found.
    auto* three_body = dynamic_cast<ThreeBodyPairForce*>(&system_.term(k));
    const NeighborList& list = three_body != nullptr ? three_body->three_body().list() : system_.term(k).list();
    if (can_serve(list)) return &list;
  }
  return nullptr;
}

const Buffer& NeighborWalk::prepare_search(const Buffer& postypes, const Buffer& ids) {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  Atoms& atoms = system_.atoms();
  PackedAtoms& packed = system_.packed();
  if (std::exchange(precision_of_cutoffs_, format.precision) != format.precision) {
    device.assign(cutoffs_squared_, squared_cutoffs(around_.list, format));
    device.assign(exclusions_, around_.list.exclusions);
  }
  const bool is_from_rebuild = around_.listed_at == ListedAt::rebuild;
  const bool holds_positions = around_.has_short_pairs() || (is_from_rebuild && around_.may_be_outrun);
  const bool is_first_use = std::exchange(sorts_at_search_, packed.sorts()) != packed.sorts();
  if (is_first_use && tells_partners_apart(around_.list, atoms))
    context_.gather_rows(packed.count(), sizeof(int), atoms.order.host_index, ids, packed_ids_);
  if (is_first_use && holds_positions) {
    const Buffer none;
    const std::size_t bytes = packed.count() * format.postype_bytes();
    device.reserve(listed_postypes_, bytes);
    context_.kernel("hold_postypes", {"kernels/output/structure/listed_positions.cl"})(
        {static_cast<std::size_t>(packed.count()), 2.0 * static_cast<double>(bytes)}, atoms.total(), packed.count(),
        packed.domain_at_sort().lattice(format), postypes,
        is_from_rebuild || around_.was_used_at_rebuild() ? atoms.xhold.on_device(Access::read) : none,
        packed.periodic_ghosts().links(), listed_postypes_);
  }
  return holds_positions ? listed_postypes_ : postypes;
}

KernelParams NeighborWalk::launch_params(int center_groups, const NeighborList* list) const {
  return context_.format().params<WalkLaunch>([&](auto& launch) {
    launch.reach_squared = context_.format().squared(around_.reach);
    launch.center_groups = center_groups;
    launch.neighbor_groups = around_.neighbor_groups;
    launch.list_threads = list != nullptr ? list->threads_per_atom() : 1;
    launch.list_rows = list != nullptr ? list->rows() : 0;
    for (int level = 0; level < 3; ++level)
      launch.skipped_levels |= around_.list.special[level].is_listed ? 0 : 2 << level;
    launch.atoms = system_.atoms().owned();
    launch.types = system_.atoms().type_count();
    launch.slot = context_.status().slot();
  });
}

void NeighborWalk::launch(const KernelParams& parameters, const Arrays& arrays) {
  const NumberFormat& format = context_.format();
  Atoms& atoms = system_.atoms();
  PackedAtoms& packed = system_.packed();
  const Buffer none;
  // Ranks may differ in whether a list serves, so the exchanges come in either case.
  const bool has_rules = !around_.list.exclusions.empty();
  const bool has_partners = tells_partners_apart(around_.list, atoms);
  const Buffer& postypes = packed.with_ghosts_of_forces();
  const Buffer& groups =
      has_rules || (around_.center_groups | around_.neighbor_groups) != 0 ? atoms.groups.with_remote() : none;
  const Buffer& molecules = has_rules && atoms.has_molecules() ? atoms.molecules.with_remote() : none;
  const Buffer& ids = has_partners ? atoms.ids.with_remote() : none;

  const NeighborList* list = find_list();
  const bool searches = list == nullptr;
  const Buffer& listed_postypes = searches ? prepare_search(postypes, ids) : none;
  const auto special = [&](AtomArray& array) -> const Buffer& {
    return searches && has_partners ? array.on_device(Access::read) : none;
  };
  const Bins& bins = packed.bins();
  geryon::Kernel& kernel =
      context_.kernel("analyse_neighbors", {analysis_.file, "kernels/output/structure/walk_loop.cl"},
                      {{"THREADS_PER_ATOM", threads_per_atom_},
                       {"PIECE_THREADS", 0},
                       {"FROM_LIST", !searches},
                       {"FOLDED_BINS", searches && bins.grid().is_folded()},
                       {"UNIFORM_CUTOFF", 0},
                       {"HAS_RULES", searches && has_rules},
                       {"HAS_SPECIAL_BONDS", searches && has_partners},
                       {"COLUMNS", analysis_.columns},
                       {"NEAREST", analysis_.nearest},
                       {"HARMONICS", analysis_.harmonics}});
  const double bytes =
      (searches ? 0 : list->entry_bytes()) + static_cast<double>(format.postype_bytes()) * packed.count();
  kernel({static_cast<std::size_t>(atoms.owned()) * threads_per_atom_, bytes}, parameters,
         launch_params(around_.center_groups, list),
         list_settings(around_.list, atoms, packed.domain_at_sort(), format, {search_radius(), atoms.owned(), 0}),
         bins.grid().params(format), postypes, searches ? none : list->words(0), searches ? none : list->counts(),
         atoms.xhold.on_device(Access::read), listed_postypes, bins.starts(), bins.true_bins(), cutoffs_squared_,
         atoms.order.host_index, exclusions_, groups, molecules, packed_ids_, special(atoms.special_counts),
         special(atoms.special_ids), arrays.table, arrays.numbers, arrays.integers, arrays.results,
         context_.status().for_reading());
}

}  // namespace mdaccel
