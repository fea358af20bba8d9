// The first two passes of a step, which find the bonds of all centers and correct their orders. LANES threads share a
// center's bonds.
#include "kernels/atoms/full_positions.h"
#include "kernels/neighbor/list_filter.h"
#include "kernels/neighbor/list_layout.h"
#include "potentials/reaxff/bond_orders.cl"
#include "potentials/reaxff/lone_pairs.cl"

// Returns the center that stands for a packed atom.
DEVICE int center_of(const ReaxLaunch launch, const int atom, GLOBAL const int2* periodic_ghosts) {
  const int source = atom < launch.atoms ? atom : periodic_ghosts[atom - launch.atoms].x;
  return source < launch.owned ? source : atom;
}

// Finds each center's bonds among the candidates in `list`, with their raw orders, and clears the scattered slopes.
// `groups` and `molecules` are in the host's order.
KERNEL find_raw_bonds(const ReaxLaunch launch, const Scale least_order, const ScatterFormat format,
                      GLOBAL const real* tables, GLOBAL const ReaxOrder* orders, GLOBAL const int* elements,
                      GLOBAL const PosType* postypes, GLOBAL const coord3* positions,
                      GLOBAL const int2* periodic_ghosts, GLOBAL const int* host_index, GLOBAL const int* rules,
                      GLOBAL const int* groups, GLOBAL const int* molecules, GLOBAL const uint4* list,
                      GLOBAL const int* counts, GLOBAL Bond* bonds, GLOBAL RawBond* raw_bonds,
                      GLOBAL RawSite* raw_sites, GLOBAL int64* bond_slopes, GLOBAL int64* site_slopes,
                      GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const int row = thread_index() / LANES, lane = thread_index() % LANES, i = atom_in_row(launch, row);
  const bool has_row = row < launch.centers && !is_halted(status, launch.slot);
  // Spare ghosts have no PosType.
  const bool is_center = has_row && i < status->packed_count && center_of(launch, i, periodic_ghosts) == i;
  const int element = is_center ? elements[type_of(postypes[i])] : NO_REAX_ELEMENT;
  accum total = 0;
  int count = 0;
  if (element != NO_REAX_ELEMENT) {
    const PosType center = postypes[i];
    GLOBAL const ReaxOrder* own_orders = orders + element * launch.elements;
    const int words = words_for(counts[i]);
    // Every lane goes through all candidates, and so knows each bond's slot.
#pragma unroll 2
    for (int n = 0; n < words; ++n) {
      const uint4 word = list[first_word_of_thread(i, launch.rows) + n * LIST_TILE];
      uint near = 0;
#pragma unroll
      for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
        const PosType other = postypes[entry_in(word, k)];
        const real r_squared = squared_distance(separation(other, center)) * (LENGTH_UNIT * LENGTH_UNIT);
        near |=
            (uint)((r_squared <= own_orders[elements[type_of(other)]].range_squared) & (entry_in(word, k) != (uint)i))
            << k;
      }
      for (; near != 0; near &= near - 1) {
        const int j = entry_in(word, first_of(near));
        if (launch.rule_count > 0 &&
            is_excluded(host_index[i], host_index[j], launch.rule_count, rules, groups, molecules))
          continue;
        if (count % LANES == lane) bonds[place_of(launch, row, count)].partner = j;
        ++count;
      }
    }
    // Where an atom just fills its valence, the force changes by 1e6 kcal/mol/A^2. A PosType is too coarse for that.
    const FullPositions full = {positions, launch.atoms, periodic_ghosts, status};
    const coord3 here = position_of(full, i);
    for (int slot = lane; slot < count; slot += LANES) {
      const int place = place_of(launch, row, slot), j = bonds[place].partner;
      const int other_element = elements[type_of(postypes[j])];
      const accum3 arm = displacement(here, position_of(full, j));
      const accum r_squared = squared_length(arm);
      const real length = sqrt((real)r_squared), inverse = 1 / length;
      const Bond bond = {real3_times(inverse, make_real3(arm.x, arm.y, arm.z)),
                         length,
                         0,
                         0,
                         0,
                         center_of(launch, j, periodic_ghosts) | (uint)other_element << PARTNER_BITS};
      RawBond raw;
      total += find_raw_orders(&raw, own_orders + other_element, r_squared, inverse, least_order.factor);
      bonds[place] = bond, raw_bonds[place] = raw;
      clear_sums(bond_slopes, with_length(format, launch.slots * launch.centers), BOND_SLOPES, place);
    }
  }
  total = lane_sum(total, LANES, scratch);
  if (!has_row || lane != 0) return;
  const RawSite site = {(real)(total - (element != NO_REAX_ELEMENT ? element_at(tables, element)->valence : 0)),
                        total != 0 ? count : 0};
  raw_sites[row] = site;
  clear_sums(site_slopes, with_length(format, launch.centers), SITE_SLOPES, row);
}

// Corrects the orders, and fills in `sites` and `strong`. The sigma order of `raw_bonds` is corrected in place. `ids`
// is in the host's order.
KERNEL correct_orders(const ReaxLaunch launch, const ReaxGeneral g, GLOBAL const real* tables,
                      GLOBAL const int* elements, GLOBAL const PosType* postypes, GLOBAL const int* host_index,
                      GLOBAL const int* ids, GLOBAL const RawSite* raw_sites, GLOBAL RawBond* raw_bonds,
                      GLOBAL Bond* bonds, GLOBAL Site* sites, GLOBAL int* strong, GLOBAL const Status* status) {
  if (may_leave(status, launch.slot)) return;
  const int row = thread_index() / LANES, lane = thread_index() % LANES, i = atom_in_row(launch, row);
  const bool has_row = row < launch.centers && !is_halted(status, launch.slot), exists = i < status->packed_count;
  Site site = {0, 0, {0, 0}, 0, 0, NO_REAX_ELEMENT, 0};
  if (has_row && exists) {
    site.count = raw_sites[row].count, site.element = elements[type_of(postypes[i])], site.id = ids[host_index[i]];
  }
  for (int slot = lane; slot < site.count; slot += LANES) {
    const int place = place_of(launch, row, slot);
    Bond bond = bonds[place];
    const RawBond raw = raw_bonds[place];
    const int ends[2] = {site.element, element_of(bond)};
    const real deltas[2] = {raw_sites[row].delta, raw_sites[row_of(launch, partner_of(bond))].delta};
    const Correction c = correction_of(raw.order, ends, deltas, g, launch, tables);
    const real factor = c.f1 * c.f45;
    bond.order = unless_negligible(raw.order * factor);
    bond.pi = unless_negligible(raw.pi * factor * c.f1);
    bond.double_pi = unless_negligible(raw.double_pi * factor * c.f1);
    bonds[place] = bond;
    raw_bonds[place].sigma = unless_negligible((raw.sigma + c.f1_shortfall * (raw.pi + raw.double_pi)) * factor);
  }
  if (LANES > 1) block_barrier_for_globals();
  if (!has_row || lane != 0) return;
  accum total = 0;
  for (int slot = 0; slot < site.count; ++slot) {
    const real order = bonds[place_of(launch, row, slot)].order;
    total += order;
    if (order > g.strong_order) strong[place_of(launch, row, site.strong_count++)] = slot;
  }
  if (site.element != NO_REAX_ELEMENT) {
    GLOBAL const ReaxElement* element = element_at(tables, site.element);
    site.total = total, site.delta = total - element->valence;
    site.missing_pairs = missing_lone_pairs(g, element, total);
  }
  sites[row] = site;
}
