#include "lib/atoms/atom_map.h"

namespace mdaccel {

int map_ids(Context& context, const Buffer& ids, int count, Buffer& table) {
  int bits = 4;
  while (std::size_t{1} << bits < 2 * static_cast<std::size_t>(count)) ++bits;
  context.device().reserve(table, sizeof(int) << bits);
  context.device().fill(table, 0xff, sizeof(int) << bits);
  context.integer_kernel("map_ids", "kernels/atoms/topology.cl")({static_cast<std::size_t>(count)}, count, bits, ids,
                                                                 table);
  return bits;
}

AtomMap::View AtomMap::view() {
  const Buffer& ids = atoms_.ids.with_remote();
  if (bits_ == 0) bits_ = map_ids(context_, ids, atoms_.total(), table_);
  return {bits_, table_, ids};
}

}  // namespace mdaccel
