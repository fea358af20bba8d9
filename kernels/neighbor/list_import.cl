// Converts the host's full lists, packed one after the other in the host's order, to the device's layout and order.
#include "kernels/neighbor/list_layout.h"

// Imports the lists of the host's atoms from `first` to before `end`, which `entries` holds. There must be room for the
// longest.
KERNEL import_list(const int atoms, const int rows, const int first, const int end, GLOBAL const int* host_index,
                   GLOBAL const int* device_index, GLOBAL const int64* starts, GLOBAL const uint* entries,
                   GLOBAL uint4* list, GLOBAL int* counts, const int piece) {
  const int i = thread_index();
  if (i >= atoms || !is_in_piece(i * THREADS_PER_ATOM, piece)) return;
  const int on_host = host_index[i];
  if (on_host < first || on_host >= end) return;
  const uint index_mask = (1u << SPECIAL_SHIFT) - 1;
  ListWriter writer = start_list(list, i, rows);
  for (int64 k = starts[on_host] - starts[first]; k < starts[on_host + 1] - starts[first]; ++k) {
    append(&writer, device_index[entries[k] & index_mask] | (entries[k] & ~index_mask));
  }
  finish_list(&writer, i, counts, 0);
}
