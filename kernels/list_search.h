// What both list builders do: find the stretch of each row of cells that the cutoff sphere crosses, and judge the sites
// in it.
#pragma once

#include "kernels/box.h"
#include "kernels/list_filter.h"
#include "kernels/list_layout.h"

typedef struct {
  GLOBAL const Site* sites;
  // Negative for type pairs that are left out.
  GLOBAL const real* cutoffs_squared;
  GLOBAL const int *host_index, *rules, *groups, *molecules, *site_ids, *special_counts, *special_ids;
} SearchInputs;

typedef struct {
  int atom;
  Site site;
  Cell home;
  // Where in its cell the atom lies, from 0 to 1.
  float fraction[3];
  float reach_squared;
  Span layers, rows;
  IdSpan partners;
} Search;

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

DEVICE Search start_search(const int i, const Point position, const ListSettings settings, const CellGrid grid,
                           const SearchInputs in) {
  Search search;
  search.atom = i, search.site = in.sites[i], search.home = cell_of(position, grid);
  search.fraction[0] = cell_fraction(position.x, search.home.x, 0, grid);
  search.fraction[1] = cell_fraction(position.y, search.home.y, 1, grid);
  search.fraction[2] = cell_fraction(position.z, search.home.z, 2, grid);
  // The margin covers the rounding of the float geometry here.
  search.reach_squared = (float)settings.cutoff_squared * 1.0001f;
  search.layers = cells_within(sqrt(search.reach_squared), search.home.z, search.fraction[2], 2, grid);
  search.rows = cells_within(sqrt(search.reach_squared), search.home.y, search.fraction[1], 1, grid);
  search.partners.lowest = search.partners.width = 0;
  if (HAS_SPECIAL_BONDS)
    search.partners = span_of_partners(in.host_index[i], settings, in.special_counts, in.special_ids);
  return search;
}

// Its last comes before its first if the sphere misses the row.
DEVICE Span stretch_of_row(const Search search, const Cell row, const CellGrid grid) {
  const float left = search.reach_squared - squared_gap(row.z - search.home.z, search.fraction[2], 2, grid) -
                     squared_gap(row.y - search.home.y, search.fraction[1], 1, grid);
  const Span none = {0, -1};
  return left < 0 ? none : cells_within(sqrt(left), search.home.x, search.fraction[0], 0, grid);
}

DEVICE bool is_near(const Search search, const Site neighbor, const ListSettings settings, const SearchInputs in) {
  const real limit = UNIFORM_CUTOFF ? settings.cutoff_squared
                                    : in.cutoffs_squared[type_of(search.site) * settings.types + type_of(neighbor)];
  return !(squared_distance(separation(search.site, neighbor)) > limit);
}

// Of a site that is near: as special_level gives it, or -1 if a rule excludes it.
DEVICE int level_of(const Search search, const int j, const ListSettings settings, const SearchInputs in) {
  if (HAS_RULES && is_excluded(in.host_index[search.atom], in.host_index[j], settings.rule_count, in.rules, in.groups,
                               in.molecules)) {
    return -1;
  }
  if (!HAS_SPECIAL_BONDS || in.site_ids[j] - search.partners.lowest >= search.partners.width) return 0;
  return special_level(in.host_index[search.atom], in.site_ids[j], separation(search.site, in.sites[j]), settings,
                       in.special_counts, in.special_ids);
}
