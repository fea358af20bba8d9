// Where the terms of a bond-order potential leave their forces, energies and virials.
#pragma once

#include "kernels/core/faults.h"
#include "kernels/core/lanes.h"
#include "kernels/core/real3.h"
#include "kernels/forces/manybody/scatter.h"

typedef struct {
  real energy, xx, yy, zz, xy, xz, yz;
} Tally;

typedef struct {
  ScatterFormat format;
  GLOBAL const int2* periodic_ghosts;
  // The second is null unless it is wanted.
  GLOBAL int64 *forces, *atom_tallies;
  // This is the sum of the thread's terms.
  Tally total;
  bool fits;
} Ledger;

DEVICE Tally tally_of(const real energy) {
  const Tally tally = {energy, 0, 0, 0, 0, 0, 0};
  return tally;
}

// Adds `share` of the virial of the energy's `gradient` with respect to `arm`.
DEVICE void add_virial(Tally* tally, const real share, const real3 arm, const real3 gradient) {
  const real3 a = real3_times(-share, arm);
  tally->xx += a.x * gradient.x, tally->yy += a.y * gradient.y, tally->zz += a.z * gradient.z;
  tally->xy += a.x * gradient.y, tally->xz += a.x * gradient.z, tally->yz += a.y * gradient.z;
}

DEVICE void add_tally(Tally* sum, const real share, const Tally t) {
  sum->energy += share * t.energy;
  sum->xx += share * t.xx, sum->yy += share * t.yy, sum->zz += share * t.zz;
  sum->xy += share * t.xy, sum->xz += share * t.xz, sum->yz += share * t.yz;
}

DEVICE bool tallies_atoms(const Ledger* ledger) { return TALLIES && ledger->atom_tallies; }

// Returns the owned atom or remote ghost that a packed atom stands for.
DEVICE int receiver_of(const Ledger* ledger, const int atom) {
  return atom < ledger->format.atoms ? atom : ledger->periodic_ghosts[atom - ledger->format.atoms].x;
}

// Adds `factor` times a force to a packed atom.
DEVICE void push(Ledger* ledger, const int atom, const real factor, const real3 force) {
  const int receiver = receiver_of(ledger, atom);
  ledger->fits &= scatter(ledger->forces, ledger->format, 0, receiver, factor * force.x) &
                  scatter(ledger->forces, ledger->format, 1, receiver, factor * force.y) &
                  scatter(ledger->forces, ledger->format, 2, receiver, factor * force.z);
}

// Adds `share` of a tally to a packed atom's, if those are wanted.
DEVICE void hand_out(Ledger* ledger, const int atom, const real share, const Tally t) {
  if (!tallies_atoms(ledger)) return;
  const int receiver = receiver_of(ledger, atom);
#pragma unroll 1
  for (int k = 0; k < TALLY_COUNT; ++k) {
    const real diagonal = k == 0 ? t.energy : k == 1 ? t.xx : k == 2 ? t.yy : t.zz;
    const real value = k < 4 ? diagonal : k == 4 ? t.xy : k == 5 ? t.xz : t.yz;
    ledger->fits &= scatter(ledger->atom_tallies, ledger->format, k, receiver, share * value);
  }
}
