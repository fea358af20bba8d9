// The network of bonds that find_bonds leaves for the other kernels, on each step. It covers the ghosts too.
//
// A bond is any pair with a weight w above 0, and appears under both its atoms. A pair that the lists leave out is no
// bond, but LAMMPS lets it end a path between two other atoms. Such hidden bonds follow an atom's others.
#pragma once

#include "kernels/core/refined_root.h"
#include "kernels/neighbor/list_filter.h"
#include "kernels/neighbor/list_layout.h"
#include "potentials/airebo/parameters.cl"

typedef struct __attribute__((aligned(16))) {
  // This unit vector points to the partner.
  real3 direction;
  Length length;
  Dual weight;
  // This is a packed atom, with its element from bit SPECIAL_SHIFT up.
  uint partner;
} Bond;

typedef struct __attribute__((aligned(16))) {
  // These are the coordination numbers N^C and N^H, which are sums of weights.
  real carbons, hydrogens;
  // This has a bit for each bond whose energy the atom's threads compute.
  uint own_bonds;
  unsigned char count, count_with_hidden, element;
} Site;

typedef struct {
  GLOBAL const AireboParameters* p;
  GLOBAL const real4* knots;
  GLOBAL const Site* sites;
  // This has a row of `stride` atoms for each slot.
  GLOBAL const Bond* bonds;
  int stride;
} Network;

DEVICE Bond bond_at(const Network net, const int atom, const int slot) {
  return net.bonds[(int64)slot * net.stride + atom];
}
DEVICE int partner_of(const Bond bond) { return atom_of_entry(bond.partner); }
DEVICE int element_of(const Bond bond) { return bond.partner >> SPECIAL_SHIFT; }
DEVICE real3 arm_of(const Bond bond) { return real3_times(bond.length.value, bond.direction); }

// The array of bare partners has four of an atom's slots in a word. An atom's first word is padded with NO_PARTNER. Its
// first entry has the bit IRREGULAR, unless the word has all the atom's bonds, and they are whole and not hidden.
#define NO_PARTNER ((1u << SPECIAL_SHIFT) - 1)
#define IRREGULAR (1u << SPECIAL_SHIFT)

// Returns the index of a slot in that array.
DEVICE int64 place_of_partner(const int atom, const int slot, const int stride) {
  return ((int64)(slot / ENTRIES_PER_WORD) * stride + atom) * ENTRIES_PER_WORD + slot % ENTRIES_PER_WORD;
}

// Holds what decides whether a pair counts, and for which of its atoms. The atoms' arrays are in packed order, and as
// they were at the last rebuild.
typedef struct {
  GLOBAL const PosType* postypes;
  // This goes by type, and `listed_types` by pair of types.
  GLOBAL const int *elements, *listed_types;
  GLOBAL const int *rules, *groups, *molecules, *ids;
} Roster;

// Returns whether the lists take the pair of packed atoms i and j.
DEVICE bool is_listed(const Roster roster, const AireboLaunch launch, const int i, const int j) {
  if (!launch.has_exclusions) return true;
  if (!roster.listed_types[type_of(roster.postypes[i]) * launch.types + type_of(roster.postypes[j])]) return false;
  return launch.rule_count == 0 || !is_excluded(i, j, launch.rule_count, roster.rules, roster.groups, roster.molecules);
}

// Returns whether a pair falls to the first of its atoms, from which `arm` points to the other. This must be LAMMPS's
// choice, since hidden bonds count only at the other's end of a path.
DEVICE bool falls_to_first(const int first_id, const int other_id, const real3 arm) {
  if (first_id != other_id) return (first_id > other_id) == (((first_id ^ other_id) & 1) != 0);
  return (arm.z != 0 ? arm.z : arm.y != 0 ? arm.y : arm.x) > 0;
}
