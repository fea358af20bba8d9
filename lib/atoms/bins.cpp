#include "lib/atoms/bins.h"

#include <algorithm>
#include <array>
#include <utility>

namespace mdaccel {

void Bins::lay_out(const Domain& domain) {
  domain.check_limits(atoms_.total(), context_.format());
  const int planned = atoms_.planned() + atoms_.total() - atoms_.owned();
  // Finer bins than this would only give the large atoms more rows to search.
  constexpr double finest = 1.0 / 8;
  double cutoff = is_refined() ? std::max(usual_cutoff_, finest * domain.cutoff) : domain.cutoff;
  for (;; cutoff *= 1.25) {
    grid_ = BinGrid(domain.bounds(), std::min(cutoff, domain.cutoff), planned, context_.requested_bin_size());
    if (!grid_.is_folded() || cutoff >= domain.cutoff) break;
  }
  grid_params_ = grid_.params(context_.format());
  geometry_ = domain.geometry(context_.format());
  lattice_ = domain.lattice(context_.format());
}

void Bins::refine_for(double cutoff, const Domain& domain) {
  if (std::exchange(usual_cutoff_, cutoff) != cutoff) lay_out(domain);
}

geryon::Kernel& Bins::sort_kernel(const char* name) {
  return context_.kernel(name, {"kernels/atoms/sort.cl"}, {{"FOLDED_BINS", grid_.is_folded()}});
}

void Bins::count_in_bins(const Domain& domain, Wrap wrap) {
  const bool wraps = wrap == Wrap::into_box;
  const int entries = tail_start() + tail_size;
  geryon::Device& device = context_.device();
  device.reserve(bin_counts_, entries * sizeof(int));
  device.fill(bin_counts_, 0, entries * sizeof(int));
  const WrappingBuffers wrapping(atoms_, wrap, domain.flowing_groups);
  sort_kernel("count_in_bins")({static_cast<std::size_t>(atoms_.total()), 28.0 * atoms_.total()}, atoms_.owned(),
                               atoms_.total(), int{wraps}, geometry_, lattice_, grid_params_,
                               domain.wrapping(context_.format(), atoms_.image_words()), wrapping.positions,
                               wrapping.velocities, atoms_.order.host_index, wrapping.groups, wrapping.image_flags,
                               bin_counts_, context_.status().for_reading());
  prefix_sum_(entries, bin_counts_, bin_starts_);
}

bool Bins::wait_for_count() {
  std::array<int, tail_size> tail{};
  tail.fill(atoms_.total());  // A rehearsal downloads nothing.
  context_.device().download(tail.data(), bin_starts_, sizeof(tail), tail_start() * sizeof(int));
  count_ = needed_ = tail.front();
  return tail.back() == count_;
}

// The room stays the same while it is about right, and so do the launches that follow.
void Bins::guess_count() {
  const int ghosts = std::max(needed_, context_.status().last_seen().packed_count) - atoms_.total();
  const int spare = count_ - atoms_.total() - ghosts;
  if (spare < ghosts / 32 + 16 || spare > ghosts / 4 + 64) count_ = atoms_.total() + ghosts + ghosts / 12 + 48;
  needed_ = atoms_.total();
}

void Bins::move_into_order(const Domain& domain, const Results& results) {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const auto atoms = static_cast<std::size_t>(atoms_.total());
  const auto packed = static_cast<std::size_t>(count_);
  // Sorting keeps the host's copies current, so the arrays are only read as far as their owners know.
  Buffer& positions = atoms_.positions.on_device(Access::read);
  const Buffer& types = atoms_.types.with_remote();
  Buffer none;
  Buffer& velocities = atoms_.has_velocities() ? atoms_.velocities.on_device(Access::read) : none;
  // Two buffers are idle during a sort, and lend their room.
  Buffer& placements = results.spare_postypes;
  Buffer& new_positions = atoms_.order.staging;

  device.reserve(placements, packed * format.postype_bytes());
  device.reserve(new_positions, atoms * NumberFormat::coord3_bytes);
  device.reserve(spare_velocities_, atoms_.has_velocities() ? atoms * 3 * format.accum_bytes() : 0);
  device.reserve(spare_host_index_, packed * sizeof(int));
  device.reserve(results.postypes, packed * format.postype_bytes());
  device.reserve(results.new_index, atoms * sizeof(int));
  const Buffer& links = ghosts_.resize(domain, atoms_.total(), count_ - atoms_.total());
  device.reserve(true_bins_, grid_.is_folded() ? packed * 3 * sizeof(int) : 0);

  sort_kernel("place_in_bins")({atoms, 24.0 * atoms_.total() + 20.0 * count_}, atoms_.owned(), atoms_.total(), count_,
                               geometry_, lattice_, grid_params_, positions, bin_counts_, bin_starts_, placements);
  sort_kernel("order_bins")({packed, 144.0 * atoms_.total() + 24.0 * count_}, atoms_.owned(), atoms_.total(), count_,
                            lattice_, grid_params_, placements, bin_starts_, types, positions, velocities,
                            atoms_.order.host_index, new_positions, atoms_.xhold.on_device(Access::overwrite),
                            atoms_.has_velocities() ? spare_velocities_ : none, spare_host_index_, results.postypes,
                            results.new_index, links, true_bins_, ghosts_.of_each_atom(),
                            context_.status().for_writing(), context_.status().slot());
  sort_kernel("link_ghosts")({packed - atoms, 44.0 * ghosts_.count()}, atoms_.total(), ghosts_.count(),
                             results.new_index, links, results.postypes, ghosts_.of_each_atom(),
                             context_.status().for_reading());
  positions.swap(new_positions);
  if (atoms_.has_velocities()) velocities.swap(spare_velocities_);
  atoms_.order.host_index.swap(spare_host_index_);
  atoms_.order.is_hosts = false;
}

bool Bins::sort(const Domain& domain, Wrap wrap, Haste haste, const Results& results) {
  count_in_bins(domain, wrap);
  if (haste == Haste::without_waiting && atoms_.total() > 0) {
    guess_count();
  } else if (!wait_for_count()) {
    return false;
  }
  move_into_order(domain, results);
  return true;
}

}  // namespace mdaccel
