#include "lib/atoms/atom_map.h"

namespace mdaccel {

AtomMap::View AtomMap::view() {
  const Buffer& ids = atoms_.ids.with_remote();
  if (bits_ == 0) {
    for (bits_ = 4; std::size_t{1} << bits_ < 2 * static_cast<std::size_t>(atoms_.total());) ++bits_;
    context_.device().reserve(table_, sizeof(int) << bits_);
    context_.device().fill(table_, 0xff, sizeof(int) << bits_);
    context_.integer_kernel("map_ids", "kernels/atoms/topology.cl")({static_cast<std::size_t>(atoms_.total())},
                                                                    atoms_.total(), bits_, ids, table_);
  }
  return {bits_, table_, ids};
}

}  // namespace mdaccel
