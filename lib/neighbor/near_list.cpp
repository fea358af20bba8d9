#include "lib/neighbor/near_list.h"

#include <algorithm>

#include "lib/core/error.h"
#include "lib/neighbor/list_settings.h"

namespace mdaccel {

void NearList::set_cutoffs(const std::vector<double>& cutoffs, double skin, double longest) {
  const auto send = [&](double margin, Buffer& squared) {
    rules_.cutoffs = cutoffs;
    for (double& cutoff : rules_.cutoffs) cutoff = cutoff > 0 ? std::min(cutoff + margin, longest) : 0;
    context_.device().assign(squared, squared_cutoffs(rules_, context_.format()));
  };
  // This margin covers the rounding of floats.
  send(longest * 1e-5, bare_cutoffs_squared_);
  send(skin, cutoffs_squared_);
  crowding_message_ = context_.faults().index_of(
      "atoms have crowded together faster than the lists are rebuilt; use neigh_modify every 1 delay 0 check yes");
}

void NearList::mend(const Buffer& largest_displacement) { launch_search(Buffer(), largest_displacement); }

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

void NearList::launch_search(const Buffer& longest, const Buffer& largest_displacement) {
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
  const bool mends = largest_displacement.bytes() > 0;
  const double cutoff = *std::max_element(rules_.cutoffs.begin(), rules_.cutoffs.end());
  const double radius = mends ? cutoff + context_.format().longest_safe_displacement() : cutoff;
  // Whatever may exchange comes before the launch, whose arguments have no order.
  const Buffer& positions = mends ? packed_.positions() : atoms_.positions.on_device(Access::read);
  const Buffer& postypes = packed_.current();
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
      bins.grid().params(context_.format()), atoms_.owned(), atoms_.total(), positions,
      packed_.periodic_ghosts().links(), postypes, bins.starts(), bins.true_bins(),
      mends ? bare_cutoffs_squared_ : cutoffs_squared_, words_, counts_, longest, largest_displacement,
      crowding_message_, longest.bytes() == 0 ? status.for_writing() : status.for_reading(), status.slot());
}

}  // namespace mdaccel
