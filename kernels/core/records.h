// What the host and the kernels share about basic constants, and the log of faults.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

enum {
  // Of kernels that need NVIDIA's votes and shuffles.
  WARP_SIZE = 32,
  SCAN_SPAN = 8,
  // Of a subset's bits.
  MARKS_PER_WORD = 32,
  // The energy, then the virial as xx, yy, zz, xy, xz, yz.
  TALLY_COUNT = 7,
  // The pair and bonded loops' totals keep the energy of charged pairs apart, after the rest of the tally.
  TOTAL_COUNT = TALLY_COUNT + 1,
  // A list entry is a site's index, with the pair's special-bond level above it.
  SPECIAL_SHIFT = 30,
  // Threads whose list words lie side by side.
  LIST_TILE = 32,
};

// What a kernel can find wrong; see lib/core/faults.cpp. Of one step's faults the highest is reported, so causes come
// after their effects.
enum {
  FAULT_NONE,
  FAULT_LIST_OUTRUN,
  FAULT_FLOAT_OVERFLOW,
  FAULT_OFF_MESH,
  FAULT_HYDROGEN_MISSING,
  FAULT_FORCE_TOO_LARGE,
  FAULT_INSIDE_WALL,
  FAULT_BELOW_TABLE,
  FAULT_INSIDE_COLLOID,
  FAULT_COLLOIDS_OVERLAP,
  FAULT_SINGULAR_CLUSTER,
  FAULT_BROKEN_BOND,
  FAULT_NOT_A_NUMBER,
  FAULT_KINDS,
  // Of each kind.
  FAULTS_KEPT = 16,
};

enum { WARNING_LONG_BOND, WARNING_UNREACHABLE_LENGTH, WARNINGS_KEPT = 100 };

typedef struct {
  unsigned step;
  int atoms[2];
  float distance;
} KernelFault;

typedef struct {
  unsigned step;
  int kind;
  int ids[2];
  float length;
} KernelWarning;

// What kernels have reported since the host last looked, in the order in which they did.
typedef struct {
  int has_faults, warning_count;
  int fault_counts[FAULT_KINDS];
  KernelFault faults[FAULT_KINDS][FAULTS_KEPT];
  KernelWarning warnings[WARNINGS_KEPT];
} FaultLog;

SHARED_STRUCT(Scale) { accum factor; };

END_SHARED
