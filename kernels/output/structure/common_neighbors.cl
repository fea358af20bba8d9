// Common neighbor analysis. A bond's signature is the number of neighbors that its atoms have in common, the number of
// bonds among those, and the most and the fewest such bonds that one of them has.
// Faken, Jonsson, Comput Mater Sci, 2, 279 (1994).
//
// After its CNA_COUNTS, the table has a row with each owned atom's number of neighbors, and MOST_CNA_NEIGHBORS rows of
// their packed indices.
#include "kernels/atoms/postype.h"
#include "kernels/core/faults.h"
#include "kernels/output/structure/records.h"

// These are LAMMPS's codes.
enum { OUTSIDE_GROUP, FCC_PATTERN, HCP_PATTERN, BCC_PATTERN, ICOSAHEDRAL_PATTERN, OTHER_PATTERN };
// Only atoms with a first shell of 12 or 14 can have a pattern. LAMMPS warns of a bond with too many common neighbors.
enum { CLOSE_PACKED_SHELL = 12, BCC_SHELL = 14, MOST_COMMON_NEIGHBORS = 8 };

// Returns a signature with a byte for each of its numbers.
DEVICE uint signature(const int common, const int bonds, const int most, const int fewest) {
  return (uint)common << 24 | (uint)bonds << 16 | (uint)most << 8 | (uint)fewest;
}

// Returns the signature of a set of common neighbors. Sets have a bit for each atom of the shell, and `bonded` has the
// set that each is bonded to.
DEVICE uint signature_of(const uint common, const uint* bonded) {
  int ends = 0, most = 0, fewest = BCC_SHELL;
  for (uint left = common; left != 0; left &= left - 1) {
    const int bonds = popcount(bonded[first_of(left)] & common);
    ends += bonds, most = max(most, bonds), fewest = min(fewest, bonds);
  }
  return signature(popcount(common), ends / 2, most, fewest);
}

// Returns those of the `candidates` that the owned atom j has in its own list, from which exclusions keep some. As in
// LAMMPS, a ghost's neighbors go by distance alone, and so do those of an atom whose table is incomplete.
DEVICE uint listed_by(const int j, const uint candidates, const int* shell, const int atoms, GLOBAL const int* rows) {
  if (j >= atoms || rows[j] > MOST_CNA_NEIGHBORS) return candidates;
  uint listed = 0;
  for (int n = 1; n <= rows[j]; ++n) {
    const int other = rows[(int64)n * atoms + j];
#pragma unroll
    for (int k = 0; k < BCC_SHELL; ++k) listed |= (uint)(shell[k] == other) << k;
  }
  return listed;
}

DEVICE int pattern_of(const int i, const WalkLaunch launch, GLOBAL const PosType* postypes, GLOBAL int* table) {
  GLOBAL const int* rows = table + CNA_COUNTS;
  const int size = rows[i];
  if (size != CLOSE_PACKED_SHELL && size != BCC_SHELL) return OTHER_PATTERN;
  int shell[BCC_SHELL];
  uint bonded[BCC_SHELL];
#pragma unroll
  for (int k = 0; k < BCC_SHELL; ++k) shell[k] = k < size ? rows[(int64)(k + 1) * launch.atoms + i] : -1, bonded[k] = 0;
  for (int j = 1; j < size; ++j) {
    const PosType own = postypes[shell[j]];
    for (int k = 0; k < j; ++k) {
      if (squared_distance(separation(own, postypes[shell[k]])) < launch.reach_squared)
        bonded[j] |= 1u << k, bonded[k] |= 1u << j;
    }
  }

  int fcc = 0, hcp = 0, icosahedral = 0, bcc_near = 0, bcc_far = 0;
  for (int j = 0; j < size; ++j) {
    const uint common = listed_by(shell[j], bonded[j], shell, launch.atoms, rows), found = signature_of(common, bonded);
    if (popcount(common) > MOST_COMMON_NEIGHBORS) atomic_add(table + CROWDED_BONDS, 1);
    fcc += found == signature(4, 2, 1, 1), hcp += found == signature(4, 2, 2, 0);
    icosahedral += found == signature(5, 5, 2, 2);
    bcc_near += found == signature(6, 6, 2, 2), bcc_far += found == signature(4, 4, 2, 2);
  }
  if (size == BCC_SHELL) return bcc_near == 8 && bcc_far == 6 ? BCC_PATTERN : OTHER_PATTERN;
  if (fcc == 6 && hcp == 6) return HCP_PATTERN;
  return fcc == size ? FCC_PATTERN : icosahedral == size ? ICOSAHEDRAL_PATTERN : OTHER_PATTERN;
}

// Stores the pattern of each owned atom, in the host's order.
KERNEL classify_shells(const WalkLaunch launch, GLOBAL const PosType* postypes, GLOBAL const int* host_index,
                       GLOBAL const int* groups, GLOBAL int* table, GLOBAL accum* patterns,
                       GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= launch.atoms || is_halted(status, launch.slot)) return;
  const bool is_selected = launch.center_groups == 0 || (groups[host_index[i]] & launch.center_groups) != 0;
  patterns[host_index[i]] = is_selected ? pattern_of(i, launch, postypes, table) : OUTSIDE_GROUP;
}

// Raises a warning for each of the table's counts that is not 0.
KERNEL warn_of_crowding(GLOBAL const int* table, GLOBAL Status* status, const int slot) {
  const int k = thread_index();
  if (k >= CNA_COUNTS || table[k] == 0 || is_halted(status, slot)) return;
  const int kind = k == CROWDED_ATOMS ? WARNING_CROWDED_ATOMS : WARNING_CROWDED_BONDS;
  const KernelWarning warning = {status->turns[slot], kind, {table[k], 0}, 0};
  raise_warning(status, warning);
}
