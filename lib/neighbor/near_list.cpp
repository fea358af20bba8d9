#include "lib/neighbor/near_list.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"
#include "lib/neighbor/list_settings.h"

namespace mdaccel {

void NearList::set_cutoffs(std::vector<double> cutoffs) {
  rules_.cutoffs = std::move(cutoffs);
  context_.device().assign(cutoffs_squared_, squared_cutoffs(rules_, context_.format()));
}

void NearList::build(Haste haste) {
  check_order(!rules_.cutoffs.empty() && packed_.is_freshly_sorted(),
              "a list is built after its cutoffs are set and the atoms are sorted, before they move");
  if (haste == Haste::without_waiting) return launch_search(Buffer());
  geryon::Device& device = context_.device();
  device.reserve(longest_, sizeof(int));
  while (true) {
    device.fill(longest_, 0, sizeof(int));
    launch_search(longest_);
    const int longest = device.read<int>(longest_, 1).front();
    if (longest == 0) return;
    // Short lists spread widely as a crystal warms up.
    rows_ = (longest + longest / 4) / ENTRIES_PER_WORD + 2;
  }
}

void NearList::launch_search(const Buffer& longest) {
  geryon::Device& device = context_.device();
  StatusMirror& status = context_.status();
  const int centers = centers_ == Centers::owned ? atoms_.owned() : packed_.count();
  const std::size_t tiles = (centers + LIST_TILE - 1) / LIST_TILE;
  const std::size_t bytes = tiles * LIST_TILE * rows_ * ENTRIES_PER_WORD * sizeof(int);
  if (bytes > device.buffer_limit()) {
    rows_ = 1;
    throw Error("a list of close atoms does not fit into one buffer of this device; use more ranks or a smaller skin");
  }
  device.reserve(words_, bytes);
  device.reserve(counts_, centers * sizeof(int));
  const double radius = *std::max_element(rules_.cutoffs.begin(), rules_.cutoffs.end());
  const Bins& bins = packed_.bins();
  context_.kernel("build_near_list", {"kernels/neighbor/list_near.cl"},
                  {{"THREADS_PER_ATOM", 1},
                   {"FOLDED_BINS", bins.grid().is_folded()},
                   {"UNIFORM_CUTOFF", 0},
                   {"BY_RADII", 0},
                   {"GRADED", 0},
                   {"HAS_RULES", 0},
                   {"HAS_SPECIAL_BONDS", 0}})(
      {static_cast<std::size_t>(centers), 44.0 * centers},
      list_settings(rules_, atoms_, packed_.domain(), context_.format(), {radius, centers, rows_}),
      bins.grid().params(context_.format()), atoms_.owned(), atoms_.total(), atoms_.positions.on_device(Access::read),
      packed_.periodic_ghosts().links(), packed_.current(), bins.starts(), bins.true_bins(), cutoffs_squared_, words_,
      counts_, longest, longest.bytes() == 0 ? status.for_writing() : status.for_reading(), status.slot());
}

}  // namespace mdaccel
