#pragma once

#include "lib/atoms/atoms.h"

namespace mdaccel {

/// Makes `table` a hash table of the first `count` IDs, and returns the base-2 logarithm of its size.
int map_ids(Context& context, const Buffer& ids, int count, Buffer& table);

/// Keeps a hash table on the device from IDs to a rank's owned atoms and remote ghosts, in the host's order.
class AtomMap {
 public:
  /// Holds the arguments of atom_with_id in kernels/atoms/atom_map.h.
  struct View {
    int bits;
    const Buffer& table;
    const Buffer& ids;
  };

  AtomMap(Context& context, Atoms& atoms) : context_(context), atoms_(atoms) {}

  /// Declares that the atoms, or their order, have changed.
  void clear() { bits_ = 0; }
  /// Builds the table if it is stale. All ranks must call it together.
  View view();

 private:
  Context& context_;
  Atoms& atoms_;
  /// The table has 2^bits places. It is 0 while the table is stale.
  int bits_ = 0;
  Buffer table_;
};

}  // namespace mdaccel
