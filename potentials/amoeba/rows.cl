// What the kernels keep for each row, and how LANES threads walk over one atom's neighbors and add up their results.
#pragma once

#include "kernels/core/accum3.h"
#include "kernels/core/lanes.h"
#include "potentials/amoeba/multipoles.cl"

typedef struct __attribute__((aligned(16))) {
  coord3 position;
  int id, kind;
} Place;

// Holds a multipole in the laboratory's frame, and SiteKind::damping.
typedef struct __attribute__((aligned(16))) {
  Multipole multipole;
  real damping[2];
} Site;

// Holds a vector for each of the two sets of induced dipoles.
typedef struct __attribute__((aligned(16))) {
  real3 d;
  real padding;
  real3 p;
  real more_padding;
} Twin;

// `arm` leads from the neighbor to the atom. `entry` has the neighbor's row, and the relation.
typedef struct __attribute__((aligned(16))) {
  real3 arm;
  uint entry;
} Neighbor;

// The terms add to this for each owned atom. `on_reduced` is the force on its van der Waals site.
typedef struct {
  accum3 force, on_reduced, torque;
  accum virial[6], energies[AMOEBA_TERMS];
} Ledger;

DEVICE int index_in(const uint entry) { return entry & ((1u << RELATION_SHIFT) - 1); }
DEVICE int relation_in(const uint entry) { return entry >> RELATION_SHIFT; }

DEVICE Twin make_twin(MEMBER_VALUE(real3) d, MEMBER_VALUE(real3) p) {
  const Twin twin = {{d.x, d.y, d.z}, 0, {p.x, p.y, p.z}, 0};
  return twin;
}
DEVICE Twin no_twin(void) { return make_twin(no_vector(), no_vector()); }
DEVICE Twin twin_times(const real factor, const Twin v) {
  return make_twin(real3_times(factor, v.d), real3_times(factor, v.p));
}
// Returns base + factor * v, with a factor for each set.
DEVICE Twin twin_plus(const Twin base, const real for_d, const real for_p, const Twin v) {
  return make_twin(real3_plus(base.d, for_d, v.d), real3_plus(base.p, for_p, v.p));
}
DEVICE real3 mean_of(const Twin v) { return sum_of(REAL(0.5), v.d, REAL(0.5), v.p); }

DEVICE accum3 widened(const real3 v) { return make_accum3(v.x, v.y, v.z); }
DEVICE real3 narrowed(const accum3 v) { return make_real3((real)v.x, (real)v.y, (real)v.z); }

#ifdef LANES

// A thread that is not live has no neighbors, but must take part in the sums. Its atom and row may still be read.
typedef struct {
  int atom, row, lane, count;
  int64 first;
  bool is_live;
} Walk;

// Atom i has counts[i] entries, from entry i * room on.
DEVICE Walk start_walk(const AmoebaLaunch launch, const int idles, const int room, GLOBAL const int* counts) {
  Walk walk;
  walk.is_live = thread_index() / LANES < launch.owned && !idles;
  walk.atom = walk.is_live ? thread_index() / LANES : 0;
  walk.row = launch.first_row + walk.atom;
  walk.lane = thread_index() % LANES;
  walk.count = walk.is_live ? counts[walk.atom] : 0;
  walk.first = (int64)walk.atom * room;
  return walk;
}

#define FOR_EACH_ENTRY(k, walk) for (int64 k = (walk).first + (walk).lane; k < (walk).first + (walk).count; k += LANES)

// Returns whether this thread gets the sums over its atom's lanes.
DEVICE bool leads(const Walk walk) { return walk.is_live && walk.lane == 0; }

DEVICE Twin sum_over_lanes(const Twin v, LOCAL accum* scratch) {
  const accum3 d = lane_sum_vector(widened(v.d), LANES, scratch), p = lane_sum_vector(widened(v.p), LANES, scratch);
  return make_twin(narrowed(d), narrowed(p));
}

// Holds one thread's share of one term.
typedef struct {
  accum3 force;
  accum energy;
  real3 torque;
  Symmetric virial;
} Account;

DEVICE Account open_account(void) {
  const Account account = {{0, 0, 0}, 0, {0, 0, 0}, {0, 0, 0, 0, 0, 0}};
  return account;
}

DEVICE Push no_push(void) {
  const Push push = {0, {0, 0, 0}};
  return push;
}

// Books the force of a pair on this atom, and half of its energy and virial.
DEVICE void book_pair(Account* account, const real3 arm, const Push push) {
  account->force = add_scaled(account->force, 1, widened(push.force));
  account->energy += push.energy / 2;
  add_outer(&account->virial, real3_times(REAL(0.5), arm), push.force);
}

// Does the same for a central force, given the energy and its slope by the distance.
DEVICE void book_central(Account* account, const real3 arm, const real inverse_r, const Dual energy) {
  const Push push = {energy.value, real3_times(-energy.slope * inverse_r, arm)};
  book_pair(account, arm, push);
}

// Adds the accounts of an atom's lanes to its ledger, times `factor`.
DEVICE void close_account(const Account account, const accum factor, const int term, const Walk walk,
                          GLOBAL Ledger* ledgers, LOCAL accum* scratch) {
  const Symmetric v = account.virial;
  accum virial[6] = {v.xx, v.yy, v.zz, v.xy, v.xz, v.yz};
  UNROLLED for (int k = 0; k < 6; ++k) virial[k] = lane_sum(virial[k], LANES, scratch);
  const accum3 force = lane_sum_vector(account.force, LANES, scratch);
  const accum3 torque = lane_sum_vector(widened(account.torque), LANES, scratch);
  const accum energy = lane_sum(account.energy, LANES, scratch);
  if (!leads(walk)) return;
  GLOBAL Ledger* ledger = ledgers + walk.atom;
  GLOBAL accum3* target = term == TERM_BUFFERED ? &ledger->on_reduced : &ledger->force;
  *target = add_scaled(*target, factor, force);
  ledger->torque = add_scaled(ledger->torque, factor, torque);
  ledger->energies[term] += factor * energy;
  UNROLLED for (int k = 0; k < 6; ++k) ledger->virial[k] += factor * virial[k];
}

#endif
