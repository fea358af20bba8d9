#include "lib/neighbor_list.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lib/error.h"

namespace mdaccel {
namespace {

// From here on, a row of cells holds enough sites to keep a warp busy.
constexpr int shortest_long_list = 256;

}  // namespace

void NeighborList::set_rules(ListRules rules) {
  rules_ = std::move(rules);
  const auto [shortest, longest] = std::minmax_element(rules_.cutoffs.begin(), rules_.cutoffs.end());
  longest_cutoff_ = *longest;
  cutoff_is_uniform_ = *shortest == *longest && *longest > 0;
  std::vector<double> squared(rules_.cutoffs.size());
  std::transform(rules_.cutoffs.begin(), rules_.cutoffs.end(), squared.begin(),
                 [&](double cutoff) { return cutoff > 0 ? std::pow(cutoff / context_.format().length_unit, 2) : -1; });
  context_.device().assign(cutoffs_squared_, context_.format().reals(squared));
  context_.device().assign(exclusions_, rules_.exclusions);
}

bool NeighborList::has_special_weights() const {
  return rules_.host_list || (atoms_.special_stride() > 0 && std::any_of(rules_.special.begin(), rules_.special.end(),
                                                                         std::mem_fn(&SpecialRule::is_weighted)));
}

bool NeighborList::is_long() const {
  return capacity_ >= shortest_long_list && fixed_threads_ == 0 && context_.has_warps() && !sites_.grid().is_folded();
}

void NeighborList::build() {
  if (rules_.host_list) {
    import(rules_.host_list());
  } else {
    fill_until_it_fits([this] { search(); });
  }
}

void NeighborList::shape_like(const NeighborList& source) {
  threads_per_atom_ = source.threads_per_atom_;
  rows_ = source.rows_;
  make_room();
}

void NeighborList::make_room() {
  const std::size_t tiles = (threads() + LIST_TILE - 1) / LIST_TILE;
  context_.device().reserve(counts_, atoms_.owned() * sizeof(int));
  context_.device().reserve(words_, tiles * LIST_TILE * rows_ * ENTRIES_PER_WORD * sizeof(int));
}

void NeighborList::measure() {
  const std::vector<int> counts = context_.device().read<int>(counts_, atoms_.owned());
  entry_bytes_ = sizeof(int) * std::accumulate(counts.begin(), counts.end(), 0.0);
}

void NeighborList::fill_until_it_fits(const std::function<void()>& fill) {
  geryon::Device& device = context_.device();
  device.reserve(longest_, sizeof(int));
  while (true) {
    threads_per_atom_ = fixed_threads_ > 0 ? fixed_threads_ : context_.threads_per_atom(atoms_.owned(), is_long());
    if (threads() >= std::size_t{1} << 31) throw Error("atoms times threads per atom must stay below 2^31");
    const int entries_per_row = threads_per_atom_ * ENTRIES_PER_WORD;
    rows_ = (capacity_ + entries_per_row - 1) / entries_per_row;
    make_room();
    device.fill(longest_, 0, sizeof(int));
    fill();
    const int longest = device.read<int>(longest_, 1).front();
    if (longest == 0) return;
    // Room for the spread of counts that appears when a crystal warms up or melts.
    capacity_ = longest + longest / 8 + 4;
  }
}

void NeighborList::search() {
  const NumberFormat& format = context_.format();
  const Region& region = sites_.region();
  const auto& special = rules_.special;
  const bool has_rules = !rules_.exclusions.empty();
  const bool has_special_bonds =
      atoms_.special_stride() > 0 && std::any_of(special.begin(), special.end(), [](const SpecialRule& rule) {
        return !rule.is_listed || rule.is_weighted();
      });
  const Record settings = format.record<ListSettings>([&](auto& s) {
    s.cutoff_squared = std::pow(longest_cutoff_ / format.length_unit, 2);
    s.atoms = atoms_.owned();
    s.types = atoms_.type_count();
    s.rows = rows_;
    s.rule_count = static_cast<int>(rules_.exclusions.size());
    s.special_stride = atoms_.special_stride();
    for (int k = 0; k < 3; ++k) {
      s.half_box[k] = (region.box.periodic[k] ? region.length(k) / 2 : 2 * region.cutoff) / format.length_unit;
      s.special_level[k] = !special[k].is_listed ? -1 : special[k].is_weighted() ? k + 1 : 0;
    }
  });
  const Buffer none;
  const auto only_if = [&](bool needed, AtomArray& array) -> const Buffer& {
    return needed ? array.on_device(Access::read) : none;
  };
  const Buffer& groups = has_rules ? atoms_.groups.with_foreign() : none;
  const Buffer& molecules = has_rules && atoms_.has_molecules() ? atoms_.molecules.with_foreign() : none;
  if (has_special_bonds) {
    context_.gather_rows(sites_.count(), sizeof(int), atoms_.order.host_index, atoms_.ids.with_foreign(), site_ids_);
  }
  context_.kernel("build_list", {"kernels/list_build.cl"},
                  {{"THREADS_PER_ATOM", threads_per_atom_},
                   {"FOLDED_GRID", sites_.grid().is_folded()},
                   {"UNIFORM_CUTOFF", cutoff_is_uniform_},
                   {"IN_WARPS", is_long()},
                   {"HAS_RULES", has_rules},
                   {"HAS_SPECIAL_BONDS", has_special_bonds}})(
      {static_cast<std::size_t>(atoms_.owned()) * (is_long() ? WARP_SIZE : 1), entry_bytes_ + 44.0 * atoms_.owned()},
      settings, sites_.grid().record(format), atoms_.positions.on_device(Access::read), sites_.current(),
      sites_.cell_starts(), sites_.true_cells(), cutoffs_squared_, atoms_.order.host_index, exclusions_, groups,
      molecules, site_ids_, only_if(has_special_bonds, atoms_.special_counts),
      only_if(has_special_bonds, atoms_.special_ids), words_, counts_, longest_);
}

void NeighborList::import(const HostList& list) {
  geryon::Device& device = context_.device();
  Buffer starts;
  Buffer entries;
  device.assign(starts, list.starts);
  device.assign(entries, list.entries);
  fill_until_it_fits([&] {
    context_.kernel("import_list", {"kernels/list_import.cl"}, {{"THREADS_PER_ATOM", threads_per_atom_}})(
        {static_cast<std::size_t>(atoms_.owned())}, atoms_.owned(), rows_, atoms_.order.host_index,
        sites_.device_index(), starts, entries, words_, counts_, longest_);
  });
}

}  // namespace mdaccel
