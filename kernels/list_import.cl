// Converts the host's full lists, packed one after the other in the host's order, to the device's layout and order.
#include "kernels/list_layout.h"

KERNEL import_list(const int atoms, const int rows, GLOBAL const int* host_index, GLOBAL const int* device_index,
                   GLOBAL const int64* starts, GLOBAL const uint* entries, GLOBAL uint4* list, GLOBAL int* counts,
                   GLOBAL int* longest) {
  const int i = thread_index();
  if (i >= atoms) return;
  const uint index_mask = (1u << SPECIAL_SHIFT) - 1;
  ListWriter writer = start_list(list, i, rows);
  for (int64 k = starts[host_index[i]]; k < starts[host_index[i] + 1]; ++k) {
    append(&writer, device_index[entries[k] & index_mask] | (entries[k] & ~index_mask));
  }
  finish_list(&writer, i, counts, longest);
}
