// How a kernel reports an error or a warning without making the host wait; see lib/core/faults.h.
#pragma once

#include "kernels/core/status.h"

// Says where a fault is reported, and whom it concerns. `atoms` are indices of packed atoms, and -1 stands for none.
typedef struct {
  GLOBAL Status* status;
  int slot;
  int atoms[2];
} FaultSource;

DEVICE FaultSource fault_source(GLOBAL Status* status, const int slot, const int first, const int second) {
  const FaultSource source = {status, slot, {first, second}};
  return source;
}

// Returns the next free entry, or `room` if there is none. The count stops growing, so that it cannot wrap around.
DEVICE int claim_entry(GLOBAL int* count, const int room) {
  return *count < room ? min(atomic_add(count, 1), room) : room;
}

// Logs a fault of this turn's step or, if `steps_ahead` is 1, of the next. `kind` is one of the FAULT_* codes, and
// `distance` is in the host's length units. The host looks for faults before it shows any result.
DEVICE void raise_fault_ahead(const FaultSource source, const int steps_ahead, const int kind, const float distance) {
  GLOBAL Status* status = source.status;
  status->has_faults = 1;
  const int entry = claim_entry(status->fault_counts + kind, FAULTS_KEPT);
  const KernelFault fault = {status->turns[source.slot] + steps_ahead, {source.atoms[0], source.atoms[1]}, distance};
  if (entry < FAULTS_KEPT) status->faults[kind][entry] = fault;
}

// Logs a fault of this turn's step.
DEVICE void raise_fault(const FaultSource source, const int kind, const float distance) {
  raise_fault_ahead(source, 0, kind, distance);
}

// Logs a warning, unless the log is full.
DEVICE void raise_warning(GLOBAL Status* status, const KernelWarning warning) {
  const int entry = claim_entry(&status->warning_count, WARNINGS_KEPT);
  if (entry < WARNINGS_KEPT) status->warnings[entry] = warning;
}
