#include "lib/neighbor/neighbor_list.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "lib/core/error.h"
#include "lib/core/temporarily.h"
#include "lib/neighbor/list_estimate.h"
#include "lib/neighbor/list_settings.h"

namespace mdaccel {
namespace {

// From this length on, a row of bins holds enough atoms to keep a warp busy.
constexpr int shortest_long_list = 256;
// From this length on, two threads that take an atom's neighbors in turns gain more by reading PosTypes side by side
// than it costs to build the list so.
constexpr int shortest_dealt_list = 128;
// From this length on, each of eight threads gets a word of the list.
constexpr int shortest_shared_list = 32;

// Short lists come from so few rows of bins that a large team would be half idle.
constexpr int smallest_team = 4;
constexpr int shortest_list_for_large_teams = 64;

// So many atoms' neighbors are counted first, if they are a small share of all.
constexpr int sample_size = 256;
constexpr int least_sample_stride = 16;

constexpr std::size_t most_import_bytes = std::size_t{1} << 28;

constexpr const char* purpose = "a neighbor list";

}  // namespace

void NeighborList::set_rules(ListRules rules) {
  check_order(atoms_.generation() > 0, "a list's rules are set after the atoms are loaded");
  rules_ = std::move(rules);
  const auto [shortest, longest] = std::minmax_element(rules_.cutoffs.begin(), rules_.cutoffs.end());
  // What other cutoffs needed says nothing of these.
  if (std::exchange(longest_cutoff_, *longest) != *longest) capacity_ = 0;
  generation_of_sizes_.reset();
  const double usual_cutoff = small_cutoff().value_or(longest_cutoff_);
  expected_length_ = 1.2 * estimate_longest_list({{1.0 * atoms_.planned(), usual_cutoff}}, packed_.domain());
  cutoff_is_uniform_ = *shortest == *longest && *longest > 0;
  context_.device().assign(cutoffs_squared_, squared_cutoffs(rules_, context_.format()));
  context_.device().assign(exclusions_, rules_.exclusions);
  const bool is_plain = !rules_.host_list && rules_.exclusions.empty() && !rules_.skin_around_radii;
  if (is_plain && (cutoff_is_uniform_ || !context_.is_rehearsing())) refuse_by_density();
}

std::optional<double> NeighborList::small_cutoff() {
  if (!rules_.cutoffs.empty() && std::exchange(generation_of_sizes_, atoms_.generation()) != atoms_.generation())
    sizes_.choose(rules_);
  return sizes_.small_cutoff();
}

std::size_t NeighborList::shortfall(double entries) const {
  double bytes = entries * sizeof(int) * atoms_.owned();
  for (const Buffer& piece : pieces_) bytes -= static_cast<double>(piece.bytes());
  return bytes > 0 ? static_cast<std::size_t>(std::min(bytes, 0x1p62)) : 0;
}

void NeighborList::refuse_by_density() {
  geryon::Device& device = context_.device();
  double longest = estimate_longest_list({{1.0 * atoms_.owned(), longest_cutoff_}}, packed_.domain());
  if (!cutoff_is_uniform_ && !device.has_room(shortfall(longest))) {
    const std::size_t types = atoms_.type_count();
    std::vector<Population> populations(types);
    for (std::size_t type = 0; type < types; ++type) populations[type].cutoff = rules_.cutoffs[type * (types + 1)];
    for (const int type : device.read<int>(atoms_.types.on_device(Access::read), atoms_.owned()))
      ++populations[type - 1].atoms;
    longest = estimate_longest_list(populations, packed_.domain());
  }
  device.require_room(shortfall(longest), purpose);
}

bool NeighborList::has_special_weights() const {
  return rules_.host_list || (atoms_.special_stride() > 0 && std::any_of(rules_.special.begin(), rules_.special.end(),
                                                                         std::mem_fn(&SpecialRule::is_weighted)));
}

bool NeighborList::may_count_padding() const {
  return rules_.counted_cutoffs.empty() && !rules_.skin_around_radii && fixed_threads_ == 0;
}

bool NeighborList::is_long() const {
  if (!may_count_padding() || sizes_.small_cutoff() || packed_.bins().is_refined()) return false;
  return capacity_ >= shortest_long_list && allows_teams();
}

bool NeighborList::allows_teams() const {
  return context_.has_warps() && !sizes_.is_graded() && !packed_.bins().grid().is_folded();
}

bool NeighborList::is_dealt_to_two() const {
  return expected_length_ >= shortest_dealt_list && allows_teams() && may_count_padding();
}

int NeighborList::team_size() const {
  if (is_long() || !allows_teams()) return 0;
  // A team takes more instructions than a lone thread. It gains where those would leave the device waiting, or where
  // the pair loop wins that time back.
  const long atoms = atoms_.planned();
  if (atoms > 2 * context_.busy_threads() && !is_dealt_to_two()) return 0;
  const long wanted_threads = (expected_length_ < shortest_list_for_large_teams ? 1 : 2) * context_.busy_threads();
  int size = smallest_team;
  while (size < WARP_SIZE && atoms * size < wanted_threads) size *= 2;
  return size;
}

void NeighborList::build(Haste haste) {
  check_order(!rules_.cutoffs.empty() && packed_.is_freshly_sorted(),
              "a list is built after its rules are set and the atoms are sorted, before they move");
  // The capacity may come from an earlier and smaller system.
  if (!context_.device().has_room(shortfall(capacity_))) capacity_ = 0;
  try {
    rules_.host_list ? import(rules_.host_list()) : search_until_it_fits(haste);
  } catch (...) {
    // The caller may go on with a smaller one.
    capacity_ = 0;
    pieces_ = std::vector<Buffer>(1);
    throw;
  }
}

void NeighborList::shape_like(const NeighborList& source) {
  threads_per_atom_ = source.threads_per_atom_;
  rows_ = source.rows_;
  make_room();
  context_.device().reserve(counts_, threads() * sizeof(int));
}

void NeighborList::grow_capacity(int longest) {
  // Room for the spread of counts that appears when a crystal warms up or melts, unless that crowds out all else.
  const int ample = longest + longest / 8 + 4;
  capacity_ = context_.device().has_room(shortfall(1.125 * ample)) ? ample : longest;
}

void NeighborList::lay_out() {
  // A large atom's thread would hold up the launch, so its list is shared if the small atoms' are long enough for that.
  const bool is_shared = is_long() || (sizes_.small_cutoff() && expected_length_ >= shortest_shared_list);
  const int least = is_shared ? Context::usual_threads_per_atom : is_dealt_to_two() ? 2 : 1;
  threads_per_atom_ =
      fixed_threads_ > 0 ? fixed_threads_ : context_.threads_per_atom(atoms_.planned(), expected_length_, least);
  if (threads() >= std::size_t{1} << 31) throw Error("atoms times threads per atom must stay below 2^31");
  const int entries_per_row = threads_per_atom_ * ENTRIES_PER_WORD;
  rows_ = (capacity_ + entries_per_row - 1) / entries_per_row;
  make_room();
}

void NeighborList::make_room() {
  geryon::Device& device = context_.device();
  device.reserve(counts_, atoms_.owned() * sizeof(int));
  device.require_room(shortfall(capacity()), purpose);
  const std::size_t all_threads = (threads() + LIST_TILE - 1) / LIST_TILE * LIST_TILE;
  const std::size_t thread_bytes = sizeof(int) * ENTRIES_PER_WORD * rows_;
  // Pieces come in few sizes, since each size has kernels of its own.
  std::size_t each = 0;
  if (all_threads * thread_bytes > device.buffer_limit()) {
    each = std::lcm(context_.block_size(), int{LIST_TILE});
    while (2 * each * thread_bytes <= device.buffer_limit()) each *= 2;
  }
  if (std::exchange(piece_threads_, static_cast<int>(each)) != static_cast<int>(each)) pieces_.clear();
  pieces_.resize(each == 0 ? 1 : (all_threads + each - 1) / each);
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    device.reserve(pieces_[piece],
                   (each == 0 ? all_threads : std::min(each, all_threads - piece * each)) * thread_bytes);
  }
}

void NeighborList::measure() {
  const std::vector<int> counts = context_.device().read<int>(counts_, atoms_.owned());
  entry_bytes_ = sizeof(int) * std::accumulate(counts.begin(), counts.end(), 0.0);
}

void NeighborList::search_until_it_fits(Haste haste) {
  small_cutoff();
  sizes_.follow_sort();
  if (haste == Haste::without_waiting && capacity_ > 0) {
    lay_out();
    return launch_search(1, Buffer());
  }
  if (capacity_ == 0) pieces_.clear();
  if (const int stride = atoms_.owned() / sample_size; capacity_ == 0 && stride >= least_sample_stride) {
    // If there is no room for what a few atoms need, it shows before all the others' neighbors have been counted.
    lay_out();
    capacity_ = search(stride);
    lay_out();
    capacity_ = 0;
  }
  while (true) {
    lay_out();
    const int longest = search(1);
    if (context_.is_rehearsing() && capacity_ == 0) return rehearse_long_list();
    if (longest == 0) return;
    grow_capacity(longest);
  }
}

// A long list has kernels of its own, and in a rehearsal only the density tells whether this will be one.
void NeighborList::rehearse_long_list() {
  if (expected_length_ < shortest_long_list || !context_.device().has_room(shortfall(2 * shortest_long_list))) return;
  const Temporarily guess(capacity_, shortest_long_list);
  if (!is_long()) return;
  lay_out();
  search(1);
}

int NeighborList::search(int stride) {
  geryon::Device& device = context_.device();
  device.reserve(longest_, sizeof(int));
  device.fill(longest_, 0, sizeof(int));
  launch_search(stride, longest_);
  return device.read<int>(longest_, 1).front();
}

void NeighborList::launch_search(int stride, const Buffer& longest) {
  StatusMirror& status = context_.status();
  const int atoms = atoms_.owned() / stride;
  const NumberFormat& format = context_.format();
  const bool has_rules = !rules_.exclusions.empty();
  const bool has_special_bonds = tells_partners_apart(rules_, atoms_);
  const KernelParams settings =
      list_settings(rules_, atoms_, packed_.domain(), format, {longest_cutoff_, atoms, rows_});
  const Buffer none;
  const auto only_if = [&](bool needed, AtomArray& array) -> const Buffer& {
    return needed ? array.on_device(Access::read) : none;
  };
  const Buffer& groups = has_rules ? atoms_.groups.with_remote() : none;
  const Buffer& molecules = has_rules && atoms_.has_molecules() ? atoms_.molecules.with_remote() : none;
  if (has_special_bonds) {
    context_.gather_rows(packed_.count(), sizeof(int), atoms_.order.host_index, atoms_.ids.with_remote(), packed_ids_);
  }
  geryon::Kernel& kernel =
      context_.kernel("build_list", {"kernels/neighbor/list_build.cl"},
                      {{"THREADS_PER_ATOM", threads_per_atom_},
                       {"PIECE_THREADS", piece_threads_},
                       {"FOLDED_BINS", packed_.bins().grid().is_folded()},
                       {"UNIFORM_CUTOFF", cutoff_is_uniform_},
                       {"IN_WARPS", is_long() || team_size() > 0},
                       {"TEAM_SIZE", team_size()},
                       {"PADS_ROWS", team_size() > 0 && threads_per_atom_ > 1 && may_count_padding()},
                       {"BY_RADII", rules_.skin_around_radii.has_value()},
                       {"GRADED", sizes_.is_graded()},
                       {"HAS_RULES", has_rules},
                       {"HAS_SPECIAL_BONDS", has_special_bonds}});
  const geryon::Launch launch{static_cast<std::size_t>(atoms) * (is_long() ? WARP_SIZE : std::max(team_size(), 1)),
                              (entry_bytes_ + 44.0 * atoms) / piece_count()};
  for (int piece = 0; piece < piece_count(); ++piece) {
    kernel(launch, settings, packed_.bins().grid().params(format), atoms_.positions.on_device(Access::read),
           packed_.current(), packed_.bins().starts(), packed_.bins().true_bins(), cutoffs_squared_,
           atoms_.order.host_index, exclusions_, groups, molecules, packed_ids_,
           only_if(has_special_bonds, atoms_.special_counts), only_if(has_special_bonds, atoms_.special_ids),
           pieces_[piece], counts_, longest, stride, piece,
           longest.bytes() == 0 ? status.for_writing() : status.for_reading(), status.slot(), sizes_.settings(),
           sizes_.radii(), sizes_.type_sizes(), sizes_.largest_radius(), sizes_.cell_starts(), sizes_.large_atoms());
  }
}

void NeighborList::import(const HostList& list) {
  geryon::Device& device = context_.device();
  const int atoms = atoms_.owned();
  std::int64_t longest = 0;
  for (int atom = 0; atom < atoms; ++atom) longest = std::max(longest, list.starts[atom + 1] - list.starts[atom]);
  if (longest > capacity_) grow_capacity(static_cast<int>(longest));
  lay_out();

  Buffer starts;
  Buffer entries;
  device.assign(starts, list.starts);
  geryon::Kernel& kernel =
      context_.kernel("import_list", {"kernels/neighbor/list_import.cl"},
                      {{"THREADS_PER_ATOM", threads_per_atom_}, {"PIECE_THREADS", piece_threads_}});
  // The host's lists pass through a buffer of bounded size, so many whole ones at a time as it holds.
  const auto most_entries =
      std::max(static_cast<std::int64_t>(std::min(device.buffer_limit(), most_import_bytes) / sizeof(int)), longest);
  for (int first = 0, end = 0; first < atoms; first = end) {
    while (end < atoms && list.starts[end + 1] - list.starts[first] <= most_entries) ++end;
    const std::size_t bytes = (list.starts[end] - list.starts[first]) * sizeof(int);
    device.reserve(entries, bytes);
    device.upload(entries, list.entries.data() + list.starts[first], bytes);
    for (int piece = 0; piece < piece_count(); ++piece) {
      kernel({static_cast<std::size_t>(atoms)}, atoms, rows_, first, end, atoms_.order.host_index,
             packed_.device_index(), starts, entries, pieces_[piece], counts_, piece);
    }
  }
}

}  // namespace mdaccel
