// Returns the sums on remote ghosts to their owners, as LAMMPS's reverse communication does. The numbers are accums, or
// 64-bit fixed point.
#include "kernels/core/marks.h"
#include "kernels/domain/records.h"

// Returns the index of one number in a table of sums.
DEVICE int64 place_in(const SumLayout layout, const int row, const int column) {
  return (int64)row * layout.row_stride + (int64)column * layout.column_stride;
}

// Moves `count` rows from `first` on into `packed`, and leaves zeros.
KERNEL take_sums(const int first, const int count, const SumLayout layout, GLOBAL uint* sums, GLOBAL uint* packed) {
  const int k = thread_index();
  if (k >= count) return;
  const int words = (layout.is_fixed_point ? sizeof(int64) : sizeof(accum)) / sizeof(uint);
  for (int column = 0; column < layout.columns; ++column) {
    for (int word = 0; word < words; ++word) {
      GLOBAL uint* source = sums + place_in(layout, first + k, column) * words + word;
      packed[((int64)k * layout.columns + column) * words + word] = *source;
      *source = 0;
    }
  }
}

// Adds to each owned atom what the neighbor ranks return for it, one rank after the other. Threads follow the host's
// order, and `device_index` is null if the sums are in that order too.
KERNEL add_returned_sums(const int atoms, const int neighbor_ranks, const SumLayout layout, GLOBAL const int* bits,
                         GLOBAL const int* starts, GLOBAL const int* device_index, GLOBAL const uint* packed,
                         GLOBAL uint* sums) {
  const int atom = thread_index();
  if (atom >= atoms) return;
  for (int neighbor_rank = 0; neighbor_rank < neighbor_ranks; ++neighbor_rank) {
    const int place = place_of_mark(neighbor_rank, atom, atoms, bits, starts);
    for (int column = 0; column < layout.columns && place >= 0; ++column) {
      const int64 from = (int64)place * layout.columns + column;
      const int64 to = place_in(layout, device_index ? device_index[atom] : atom, column);
      if (layout.is_fixed_point) {
        ((GLOBAL int64*)sums)[to] += ((GLOBAL const int64*)packed)[from];
      } else {
        ((GLOBAL accum*)sums)[to] += ((GLOBAL const accum*)packed)[from];
      }
    }
  }
}
