// The first pass of a step, which finds the bonds and coordination numbers of all packed atoms:
//   w_ij = S'(t_c(r_ij)),  N_i^C = sum of w_ij over carbons j,  N_i^H = the same over hydrogens
#include "kernels/atoms/full_positions.h"
#include "kernels/core/accum3.h"
#include "kernels/core/faults.h"
#include "potentials/airebo/network.cl"

// Returns a bit for each entry of a word that is within a bond's cutoff. Their loads are all in flight together.
DEVICE uint bonded_among(const uint4 word, const int i, const PosType center, const int element, const Roster roster,
                         GLOBAL const AireboParameters* p) {
  uint bonded = 0;
#pragma unroll
  for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
    const PosType other = roster.postypes[entry_in(word, k)];
    const real limit = p->pairs[element + roster.elements[type_of(other)]].bond_cutoff_squared;
    bonded |= (uint)((squared_distance(separation(other, center)) < limit) & (entry_in(word, k) != (uint)i)) << k;
  }
  return bonded;
}

// A PosType is too coarse for a bond. One that is just past the start of its switch meets a wall of dispersion, which
// is a hundred times as stiff as the bond itself.
DEVICE Bond bond_between(const coord3 center, const int element, const coord3 other, const int other_element,
                         GLOBAL const AireboParameters* p) {
  const accum3 arm = scaled(1 / LENGTH_UNIT, displacement(center, other));
  const accum r_squared = squared_length(arm), inverse = refined_reciprocal_root(r_squared), r = r_squared * inverse;
  const SwitchRange from_start = {0, p->pairs[element + other_element].weight.inverse_width};
  Bond bond;
  bond.direction = make_real3(inverse * arm.x, inverse * arm.y, inverse * arm.z);
  bond.length.value = r, bond.length.remainder = r - bond.length.value;
  bond.weight = cosine_switch(from_start, r - p->bonds[element + other_element].start_of_switch);
  bond.partner = (uint)other_element << SPECIAL_SHIFT;
  return bond;
}

// Fills in `sites`, `bonds` and, unless that is null, `partners`. `list` has the candidates of each packed atom.
// If the pair loop has no list, `pair_counts` gets zeros for it.
KERNEL find_bonds(const AireboLaunch launch, GLOBAL const AireboParameters* p, GLOBAL const coord3* positions,
                  GLOBAL const int2* periodic_ghosts, GLOBAL const PosType* postypes, GLOBAL const int* elements,
                  GLOBAL const int* listed_types, GLOBAL const int* rules, GLOBAL const int* groups,
                  GLOBAL const int* molecules, GLOBAL const int* ids, GLOBAL const uint4* list,
                  GLOBAL const int* counts, GLOBAL Site* sites, GLOBAL Bond* bonds, GLOBAL uint* partners,
                  GLOBAL int* pair_counts, GLOBAL Status* status) {
  const int i = thread_index();
  // Spare ghosts have no PosType.
  if (i >= status->packed_count || is_halted(status, launch.slot)) return;
  const Roster roster = {postypes, elements, listed_types, rules, groups, molecules, ids};
  const FullPositions full = {positions, launch.atoms, periodic_ghosts, status};
  const PosType center = postypes[i];
  const coord3 position = position_of(full, i);
  const int element = elements[type_of(center)], rows = words_for(counts[i]);
  GLOBAL const uint4* words = list + first_word_of_thread(i, launch.rows);
  Site site = {0, 0, 0, 0, 0, (unsigned char)element};
  int slot = 0;
  bool is_regular = true;
  for (int hidden = 0; hidden <= launch.has_exclusions; ++hidden) {
    for (int row = 0; row < rows; ++row) {
      const uint4 word = words[row * LIST_TILE];
      for (uint left = bonded_among(word, i, center, element, roster, p); left != 0; left &= left - 1) {
        const int j = entry_in(word, first_of(left));
        if (is_listed(roster, launch, i, j) == (hidden != 0)) continue;
        if (slot == launch.bond_rows) {
          raise_fault(fault_source(status, launch.slot, i, -1), FAULT_IN_FORMULA, launch.message);
          continue;
        }
        Bond bond = bond_between(position, element, position_of(full, j), elements[type_of(postypes[j])], p);
        bond.partner |= j;
        bonds[(int64)slot * launch.packed + i] = bond;
        if (partners) partners[place_of_partner(i, slot, launch.packed)] = j;
        is_regular &= !hidden && slot < ENTRIES_PER_WORD && bond.weight.value == 1 && bond.weight.slope == 0;
        if (!hidden) {
          site.carbons += element_of(bond) == CARBON ? bond.weight.value : 0;
          site.hydrogens += element_of(bond) == CARBON ? 0 : bond.weight.value;
          // A hydrogen takes its bond to a carbon, which has enough to do.
          const bool is_own =
              i < launch.owned &&
              (element_of(bond) != element ? element == HYDROGEN : falls_to_first(ids[i], ids[j], bond.direction));
          site.own_bonds |= (uint)is_own << slot;
        }
        ++slot;
      }
    }
    if (!hidden) site.count = slot;
  }
  site.count_with_hidden = slot;
  sites[i] = site;
  if (pair_counts && i < launch.owned) pair_counts[i] = 0;
  if (!partners) return;
  for (; slot < ENTRIES_PER_WORD; ++slot) partners[place_of_partner(i, slot, launch.packed)] = NO_PARTNER;
  if (!is_regular) partners[place_of_partner(i, 0, launch.packed)] |= IRREGULAR;
}
