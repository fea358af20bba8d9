#include "lib/atoms/periodic_ghosts.h"

#include "kernels/atoms/records.h"

namespace mdaccel {

Buffer& PeriodicGhosts::resize(const Domain& domain, int atoms, int count) {
  // In a large system the launch costs less than reading the table would.
  constexpr int most_atoms = 1 << 17;
  follow_their_atoms_ = atoms <= most_atoms && !domain.is_split() && !domain.host_bounds;
  // With a margin for rounding, no atom is then near both faces of an axis.
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.has_ghosts(axis) && 2.001 * domain.shell(axis, domain.cutoff) > domain.length(axis))
      follow_their_atoms_ = false;
  }
  if (follow_their_atoms_) context_.device().reserve(of_each_atom_, (1 + MOST_OWN_GHOSTS) * sizeof(int) * atoms);
  atoms_ = atoms;
  count_ = count;
  context_.device().reserve(links_, 2 * sizeof(int) * count);
  return links_;
}

void PeriodicGhosts::move(const Buffer& postypes) {
  const double bytes = (8.0 + 2.0 * static_cast<double>(context_.format().postype_bytes())) * count_;
  context_.kernel("move_ghosts", {"kernels/atoms/ghosts.cl"})({static_cast<std::size_t>(count_), bytes}, atoms_, count_,
                                                              context_.status().for_reading(), links_, postypes);
}

void PeriodicGhosts::copy_values(const Buffer& values, int width) {
  context_.kernel("copy_to_ghosts", {"kernels/atoms/ghosts.cl"})(
      {static_cast<std::size_t>(count_) * width, (8.0 + 8 * width) * count_}, atoms_, count_, width, links_, values);
}

}  // namespace mdaccel
