// Builds full neighbor lists, one thread per atom. For each row of cells it searches only the stretch that the cutoff
// sphere crosses.
#include "kernels/box.h"
#include "kernels/list_filter.h"
#include "kernels/list_layout.h"

// Where in its cell a coordinate lies, from 0 to 1.
DEVICE float cell_fraction(const coord c, const int cell, const int axis, const CellGrid grid) {
  return (float)(to_length(c - grid.origin[axis] - cell * grid.size[axis]) * (1 / LENGTH_UNIT)) /
         grid.scaled_size[axis];
}

// The cells within `distance` along one axis.
DEVICE Span cells_within(const float distance, const int cell, const float fraction, const int axis,
                         const CellGrid grid) {
  const float cells = distance * (1 / grid.scaled_size[axis]);
  const Span span = {max(cell + (int)floor(fraction - cells), 0),
                     min(cell + (int)floor(fraction + cells), grid.count[axis] - 1)};
  return span;
}

DEVICE float squared_gap(const int cells_away, const float fraction, const int axis, const CellGrid grid) {
  const float gap = fmax(fmax(cells_away - fraction, fraction - cells_away - 1), 0.0f) * grid.scaled_size[axis];
  return gap * gap;
}

// `cutoffs_squared` is negative for type pairs that are left out.
KERNEL build_list(const ListSettings settings, const CellGrid grid, GLOBAL const Point* positions,
                  GLOBAL const Site* sites, GLOBAL const int* cell_starts, GLOBAL const Cell* true_cells,
                  GLOBAL const real* cutoffs_squared, GLOBAL const int* host_index, GLOBAL const int* rules,
                  GLOBAL const int* groups, GLOBAL const int* molecules, GLOBAL const int* ids,
                  GLOBAL const int* special_counts, GLOBAL const int* special_ids, GLOBAL uint4* list,
                  GLOBAL int* counts, GLOBAL int* longest) {
  const int i = thread_index();
  if (i >= settings.atoms) return;
  const Site center = sites[i];
  const Point position = positions[i];
  const Cell home = cell_of(position, grid);
  const float fraction_x = cell_fraction(position.x, home.x, 0, grid);
  const float fraction_y = cell_fraction(position.y, home.y, 1, grid);
  const float fraction_z = cell_fraction(position.z, home.z, 2, grid);
  // The margin covers the rounding of the float geometry here.
  const float reach_squared = (float)settings.cutoff_squared * 1.0001f;
  const Span layers = cells_within(sqrt(reach_squared), home.z, fraction_z, 2, grid);
  const Span rows = cells_within(sqrt(reach_squared), home.y, fraction_y, 1, grid);

  ListWriter writer = start_list(list, i, settings.rows);
  Cell cell;
  for (cell.z = layers.first; cell.z <= layers.last; ++cell.z) {
    const float left_in_layer = reach_squared - squared_gap(cell.z - home.z, fraction_z, 2, grid);
    for (cell.y = rows.first; cell.y <= rows.last; ++cell.y) {
      const float left_in_row = left_in_layer - squared_gap(cell.y - home.y, fraction_y, 1, grid);
      if (left_in_row < 0) continue;
      const Span stretch = cells_within(sqrt(left_in_row), home.x, fraction_x, 0, grid);
      // A folded row is not contiguous in memory, so it goes cell by cell.
      const int cells_at_once = FOLDED_GRID ? 1 : stretch.last - stretch.first + 1;
      for (cell.x = stretch.first; cell.x <= stretch.last; cell.x += cells_at_once) {
        for (int ghost = 0; ghost < 2; ++ghost) {
          const int key = cell_key(cell, ghost, grid);
          const int end = cell_starts[key + cells_at_once];
          for (int j = cell_starts[key]; j < end; ++j) {
            const Site neighbor = sites[j];
            const Separation d = separation(center, neighbor);
#if UNIFORM_CUTOFF
            const real limit = settings.cutoff_squared;
#else
            const real limit = cutoffs_squared[type_of(center) * settings.types + type_of(neighbor)];
#endif
            if (squared_distance(d) > limit || j == i) continue;
#if FOLDED_GRID
            const Cell found = true_cells[j];
            if (found.x != cell.x || found.y != cell.y || found.z != cell.z) continue;
#endif
#if HAS_RULES
            if (is_excluded(host_index[i], host_index[j], settings.rule_count, rules, groups, molecules)) continue;
#endif
#if HAS_SPECIAL_BONDS
            const int level =
                special_level(host_index[i], ids[host_index[j]], d, settings, special_counts, special_ids);
            if (level >= 0) append(&writer, j | (uint)level << SPECIAL_SHIFT);
#else
            append(&writer, j);
#endif
          }
        }
      }
    }
  }
  finish_list(&writer, i, counts, longest);
}
