// What the host and the kernels share about basic constants, and the status.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // Kernels that need NVIDIA's votes and shuffles work in groups of this many lanes.
  WARP_SIZE = 32,
  // Each thread of a prefix sum takes this many consecutive values.
  SCAN_SPAN = 8,
  // One word holds this many of a subset's bits; see marks.h.
  MARKS_PER_WORD = 32,
  // A tally is the energy, then the virial as xx, yy, zz, xy, xz, yz.
  TALLY_COUNT = 7,
  // The pair and bonded loops' totals keep the energy of charged pairs apart, after the rest of the tally.
  TOTAL_COUNT = TALLY_COUNT + 1,
  // A list entry is a packed atom's index, with the pair's special-bond level from this bit up.
  SPECIAL_SHIFT = 30,
  // The list words of this many threads lie side by side.
  LIST_TILE = 32,
};

// These codes say what a kernel can find wrong; see lib/core/faults.cpp. Of one step's faults the highest is reported,
// so causes come after their effects.
enum {
  FAULT_NONE,
  FAULT_PRESSURE_NOT_A_NUMBER,
  FAULT_TILTED_TOO_FAR,
  FAULT_HEAT_NEGATIVE,
  FAULT_HEAT_NO_ATOMS,
  FAULT_EHEX_NEGATIVE,
  FAULT_EHEX_TOO_LARGE,
  FAULT_EHEX_NO_ATOMS,
  FAULT_NOTHING_TO_RELAX,
  FAULT_NOTHING_TO_RESCALE,
  FAULT_ABOVE_STOPPING_TABLE,
  FAULT_LIST_OUTRUN,
  FAULT_FLOAT_OVERFLOW,
  FAULT_OFF_MESH,
  FAULT_HYDROGEN_MISSING,
  FAULT_FORCE_TOO_LARGE,
  FAULT_INSIDE_WALL,
  FAULT_INSIDE_TABLE_WALL,
  FAULT_BELOW_WALL_TABLE,
  FAULT_OUTSIDE_REGION,
  FAULT_BELOW_TABLE,
  FAULT_INSIDE_COLLOID,
  FAULT_COLLOIDS_OVERLAP,
  FAULT_SINGULAR_CLUSTER,
  FAULT_SINGULAR_RATTLE,
  FAULT_BROKEN_BOND,
  FAULT_BOND_BELOW_TABLE,
  FAULT_BOND_BEYOND_TABLE,
  FAULT_NOT_A_NUMBER,
  // Its distance is the index of its message.
  FAULT_IN_FORMULA,
  FAULT_KINDS,
  // The log keeps this many faults of each kind.
  FAULTS_KEPT = 16,
};

// These codes say what a kernel can warn of. The log keeps WARNINGS_KEPT warnings in all.
enum { WARNING_LONG_BOND, WARNING_UNREACHABLE_LENGTH, WARNINGS_KEPT = 100 };

// Describes one fault: its turn, its packed atoms or -1, and a distance in the host's length units.
typedef struct {
  unsigned turn;
  int atoms[2];
  float distance;
} KernelFault;

// Describes one warning. `kind` is one of the WARNING_* codes, and `ids` are atoms' IDs.
typedef struct {
  unsigned turn;
  int kind;
  int ids[2];
  float length;
} KernelWarning;

// These are the sizes of the room for scalars. The box's BoxState comes first in it.
enum { SCALAR_BYTES = 1 << 16, BOX_BYTES = 384 };

// This bit of a halt says that an operation on scalars has asked for the host. The lower ones concern the lists.
enum { HALT_FOR_PAUSE = 1 << 30 };

// Holds all that changes from step to step and is not per-atom, so that the arguments of launches need not change. The
// host fetches it in one copy, as far as the scalars are in use; see lib/core/status_mirror.h.
typedef struct {
  // These two say which turn is running and whether it is halted; see lib/step/step_program.h. A turn reads the slot of
  // its parity and writes the other, so that no launch sees its own changes.
  int halted[2];
  unsigned turns[2];
  // These are the results of the last sort, for a host that has not waited for them.
  int packed_count, sort_failed;
  int has_faults, warning_count;
  unsigned scalars[SCALAR_BYTES / 4];
  // These hold what kernels have reported since the host last looked, in the order in which they did.
  int fault_counts[FAULT_KINDS];
  KernelFault faults[FAULT_KINDS][FAULTS_KEPT];
  KernelWarning warnings[WARNINGS_KEPT];
} Status;

// Passes one number to a kernel, in the precision of sums.
SHARED_STRUCT(Scale) { accum factor; };

END_SHARED
