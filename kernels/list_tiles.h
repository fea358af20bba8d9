// A cluster-pair list: each warp's worth of consecutive atoms shares one list, which holds most pairs once.
//
// An item is a bit for each of those atoms, and the entry of a site that is their neighbor. Owned sites are listed by
// the atoms before them, and come first. Ghosts are listed by all. Each part is padded with empty items to TILE_SITES.
#pragma once

#include "kernels/list_search.h"
#include "kernels/warp.h"

#if IN_WARPS

typedef struct {
  GLOBAL uint2* items;
  int count, capacity;
} ItemWriter;

// Past the capacity it only counts.
DEVICE void put_item(ItemWriter* writer, const uint atoms, const uint entry) {
  uint2 item;
  item.x = atoms, item.y = entry;
  if (lane_index() == 0 && writer->count < writer->capacity) writer->items[writer->count] = item;
  ++writer->count;
}

// The least that holds the spans of all lanes that `take_part`.
DEVICE Span joined(Span span, const bool takes_part) {
  if (!takes_part || span.last < span.first) span.first = 0x7fffffff, span.last = -1;
#pragma unroll
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    span.first = min(span.first, value_in_lane(span.first, lane_index() ^ distance));
    span.last = max(span.last, value_in_lane(span.last, lane_index() ^ distance));
  }
  return span;
}

// An atom takes the sites from `wanted` on.
DEVICE void list_stretch(ItemWriter* writer, const int begin, const int end, const int wanted, const Search search,
                         const ListSettings settings, const SearchInputs in) {
  for (int first = begin; first < end; first += TILE_SITES) {
    // The loads of a few sites overlap.
    bool are_near[TILE_SITES], need_a_look = false;
#pragma unroll
    for (int k = 0; k < TILE_SITES; ++k) {
      const int j = min(first + k, end - 1);
      are_near[k] = is_near(search, in.sites[j], settings, in) & (j >= wanted) & (first + k < end);
      need_a_look |= are_near[k] & (HAS_RULES || may_be_partner(search, j, in));
    }
    if (lanes_where(need_a_look) == 0) {
#pragma unroll
      for (int k = 0; k < TILE_SITES; ++k) {
        const uint atoms = lanes_where(are_near[k]);
        if (atoms != 0) put_item(writer, atoms, first + k);
      }
      continue;
    }
#pragma unroll
    for (int k = 0; k < TILE_SITES; ++k) {
      const int level = are_near[k] ? level_of(search, first + k, settings, in) : -1;
      for (uint rest = lanes_where(level >= 0); rest != 0;) {
        const int shared_level = value_in_lane(level, first_of(rest));
        const uint atoms = lanes_where(level == shared_level);
        put_item(writer, atoms, (first + k) | (uint)shared_level << SPECIAL_SHIFT);
        rest &= ~atoms;
      }
    }
  }
}

// `counts` gets the ends of the two parts. Lanes past the last atom must come with a search all the same.
DEVICE void list_tiles(const Search search, const bool is_atom, const ListSettings settings, const CellGrid grid,
                       const SearchInputs in, GLOBAL const int* cell_starts, GLOBAL uint2* items, GLOBAL int* counts,
                       GLOBAL int* longest) {
  const int own_list = warp_index();
  ItemWriter writer = {items + (int64)own_list * settings.rows, 0, settings.rows};
#pragma unroll 1
  for (int ghost = 0; ghost < 2; ++ghost) {
    // Atoms search together while they are in one row, and so near that sites cannot wrap around.
    for (uint waiting = lanes_where(is_atom); waiting != 0;) {
      const int leader = first_of(waiting);
      const int cells_away = search.home.x - value_in_lane(search.home.x, leader);
      const bool takes_part = (waiting >> lane_index() & 1) & (search.home.y == value_in_lane(search.home.y, leader)) &
                              (search.home.z == value_in_lane(search.home.z, leader)) &
                              (abs(cells_away) * grid.scaled_size[0] < 4);
      waiting &= ~lanes_where(takes_part);
      const Span layers = joined(search.layers, takes_part), rows = joined(search.rows, takes_part);
      const int earliest = ghost ? 0 : value_in_lane(search.atom, leader) + 1;
      Cell cell;
      for (cell.z = layers.first; cell.z <= layers.last; ++cell.z) {
        // Each lane looks whether one row has any site to offer; most have none.
        for (int first_row = rows.first; first_row <= rows.last; first_row += WARP_SIZE) {
          cell.x = 0, cell.y = min(first_row + lane_index(), rows.last);
          const int row_key = cell_key(cell, ghost, grid);
          const bool offers = max(cell_starts[row_key], earliest) < cell_starts[row_key + grid.stored[0]];
          for (uint rest = lanes_where(offers && first_row + lane_index() <= rows.last); rest != 0; rest &= rest - 1) {
            cell.y = first_row + first_of(rest);
            const Span stretch = joined(stretch_of_row(search, cell, grid), takes_part);
            if (stretch.last < stretch.first) continue;
            const int key = cell_key(cell, ghost, grid);
            list_stretch(&writer, max(cell_starts[key + stretch.first], earliest), cell_starts[key + stretch.last + 1],
                         takes_part ? search.atom + 1 : 0x7fffffff, search, settings, in);
          }
        }
      }
    }
    while (writer.count % TILE_SITES != 0) put_item(&writer, 0, 0);
    if (lane_index() == 0) counts[2 * own_list + ghost] = writer.count;
  }
  if (lane_index() == 0 && writer.count > writer.capacity) atomic_max(longest, writer.count);
}

#endif
