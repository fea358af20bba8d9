// Tables whose intervals are only as short as their functions need; graded_splines.h makes them.
//
// The argument's range is cut into equal cells, and each cell into a power of two of equal intervals, the same for all
// functions. The tables begin with one real for each cell: its first interval, plus its count over GRADE_DIVISOR.
#pragma once

enum {
  // A cell spans this many of the file's intervals. In LAMMPS's files that is about 0.01 angstroms.
  INTERVALS_PER_CELL = 16,
  GRADE_DIVISOR = 2 * INTERVALS_PER_CELL,
};

// The distance r lies r cells_per_length + start cells into the tables, and they end after `cells`. From the cell
// `first_plain` on, each has one interval, and its entry is its own number plus `plain_entry`.
SHARED_STRUCT(GradedGrid) { real cells_per_length, start, cells, first_plain, plain_entry; };

#ifdef DEVICE
#include "kernels/forces/pair/cubic_table.h"

typedef struct {
  TablePlace place;
  // This turns a slope from look_up into one for each cell.
  real intervals_per_cell;
} GradedPlace;

// Returns the place of a distance. Beyond the tables' end, the last value and slope hold.
DEVICE GradedPlace graded_place(const GradedGrid grid, const real r, GLOBAL const real4* tables) {
  const real held = fmin(r * grid.cells_per_length + grid.start, grid.cells), cell = floor(held);
  real entry = cell + grid.plain_entry;
  if (cell < grid.first_plain) entry = ((GLOBAL const real*)tables)[(int)cell];
  const real first = floor(entry);
  const real count = (entry - first) * GRADE_DIVISOR, steps = (held - cell) * count, whole = floor(steps);
  const GradedPlace found = {{(int)(first + whole), steps - whole}, count};
  return found;
}
#endif
