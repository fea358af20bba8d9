// How a kernel reports an error or a warning without making the host wait; see lib/core/faults.h.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/core/records.h"

// Says where a fault is reported, and whom it concerns. `atoms` are indices of packed atoms, and -1 stands for none.
typedef struct {
  GLOBAL FaultLog* log;
  uint step;
  int atoms[2];
} FaultSource;

DEVICE FaultSource fault_source(GLOBAL FaultLog* log, const uint step, const int first, const int second) {
  const FaultSource source = {log, step, {first, second}};
  return source;
}

// Returns the next free entry, or `room` if there is none. The count stops growing, so that it cannot wrap around.
DEVICE int claim_entry(GLOBAL int* count, const int room) {
  return *count < room ? min(atomic_add(count, 1), room) : room;
}

// Logs a fault. `kind` is one of the FAULT_* codes, and `distance` is in the host's length units. The host looks for
// faults before it shows any result.
DEVICE void raise_fault(const FaultSource source, const int kind, const float distance) {
  source.log->has_faults = 1;
  const int entry = claim_entry(source.log->fault_counts + kind, FAULTS_KEPT);
  const KernelFault fault = {source.step, {source.atoms[0], source.atoms[1]}, distance};
  if (entry < FAULTS_KEPT) source.log->faults[kind][entry] = fault;
}

// Logs a warning, unless the log is full.
DEVICE void raise_warning(GLOBAL FaultLog* log, const KernelWarning warning) {
  const int entry = claim_entry(&log->warning_count, WARNINGS_KEPT);
  if (entry < WARNINGS_KEPT) log->warnings[entry] = warning;
}
