// Lists the large packed atoms cell by cell; see sizes.h.
#include "kernels/core/records.h"
#include "kernels/domain/box.h"
#include "kernels/neighbor/sizes.h"

// Counts each cell's large atoms and finds the largest radius or, given `cell_starts`, lists them in the bins' order.
// `cell_counts` ends with a zero.
KERNEL collect_large_atoms(const SizeSettings settings, const BinLayout grid, GLOBAL const PosType* postypes,
                           GLOBAL const accum* radii, GLOBAL const TypeSize* of_type, GLOBAL const int* bin_starts,
                           GLOBAL int* cell_counts, GLOBAL int* largest_radius, GLOBAL const int* cell_starts,
                           GLOBAL int* large_atoms, GLOBAL const Status* status) {
  const int cell = thread_index(), layer = settings.cells[0] * settings.cells[1];
  if (cell > layer * settings.cells[2] || status->sort_failed) return;
  const Sizes sizes = {settings, radii, of_type};
  const Bin first = {cell % settings.cells[0] * settings.bins_per_cell[0],
                     cell % layer / settings.cells[0] * settings.bins_per_cell[1],
                     cell / layer * settings.bins_per_cell[2]};
  const int width = min(settings.bins_per_cell[0], grid.count[0] - first.x);
  int count = 0;
  Bin bin = first;
  for (; bin.z < min(first.z + settings.bins_per_cell[2], grid.count[2]); ++bin.z) {
    for (bin.y = first.y; bin.y < min(first.y + settings.bins_per_cell[1], grid.count[1]); ++bin.y) {
      for (int ghost = 0; ghost < 2; ++ghost) {
        const int key = bin_key(bin, ghost, grid), end = bin_starts[key + width];
        for (int j = bin_starts[key]; j < end; ++j) {
          if (!is_large(sizes, j, postypes[j])) continue;
          if (cell_starts) large_atoms[cell_starts[cell] + count] = j;
          if (BY_RADII && !cell_starts) atomic_max(largest_radius, (int)(scaled_radius(sizes, j) * RADIUS_STEPS) + 1);
          ++count;
        }
      }
    }
  }
  if (!cell_starts) cell_counts[cell] = count;
}
