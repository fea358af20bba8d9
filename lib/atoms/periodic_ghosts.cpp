#include "lib/atoms/periodic_ghosts.h"

namespace mdaccel {

Buffer& PeriodicGhosts::resize(int atoms, int count) {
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

void PeriodicGhosts::copy_values(const Buffer& values) {
  context_.kernel("copy_to_ghosts", {"kernels/atoms/ghosts.cl"})({static_cast<std::size_t>(count_), 16.0 * count_},
                                                                 atoms_, count_, links_, values);
}

}  // namespace mdaccel
