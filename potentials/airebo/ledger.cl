// Where the terms leave their forces, energies and virials. Each atom's share of a tally is the one that LAMMPS gives
// it: equal parts for the two, three or four atoms of the smallest piece of a term.
#pragma once

#include "kernels/forces/manybody/ledger.h"
#include "potentials/airebo/network.cl"

// Exerts the forces of an energy that has this slope along one of an atom's bonds. Returns their virial, which the
// caller must hand out.
DEVICE Tally stretch(Ledger* ledger, const int atom, const Bond bond, const real slope) {
#pragma unroll 1
  for (int end = 0; end < 2; ++end) push(ledger, end ? partner_of(bond) : atom, end ? -slope : slope, bond.direction);
  Tally tally = tally_of(0);
  add_virial(&tally, slope, arm_of(bond), bond.direction);
  add_tally(&ledger->total, 1, tally);
  return tally;
}

// Ends a kernel, for all threads of the block. `block_tallies` points to this block's place in the first of TOTAL_COUNT
// columns, which are so many `blocks` long. The first gets `energy`, and the last the ledger's own.
DEVICE void close_ledger(const Ledger* ledger, const accum energy, const FaultSource source,
                         GLOBAL accum* block_tallies, const int blocks, LOCAL accum* scratch) {
  if (!ledger->fits) raise_fault(source, FAULT_FORCE_TOO_LARGE, 0);
#if TALLIES
  const Tally t = ledger->total;
  const accum totals[TOTAL_COUNT] = {energy, t.xx, t.yy, t.zz, t.xy, t.xz, t.yz, t.energy};
  REDUCE_BLOCK(totals, TOTAL_COUNT, 0, true, block_tallies, blocks, scratch);
#endif
}
