// The dipoles' coupling T is stored for each step, as two rungs of each pair's ladder.
#pragma once

#include "potentials/amoeba/rows.cl"

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
  real first, second;
} Coupling;

// Returns this lane's share of the field that the neighbors' `dipoles` have at its atom.
DEVICE Twin coupled_field(const Walk walk, GLOBAL const Neighbor* neighbors, GLOBAL const Coupling* couplings,
                          GLOBAL const Twin* dipoles) {
  Twin field = no_twin();
  _Pragma("unroll 4") FOR_EACH_ENTRY(k, walk) {
    const Neighbor neighbor = neighbors[k];
    const Coupling t = couplings[k];
    const Twin u = dipoles[index_in(neighbor.entry)];
    const real3 arm = neighbor.arm;
    field = twin_plus(field, t.second * real3_dot(u.d, arm), t.second * real3_dot(u.p, arm), make_twin(arm, arm));
    field = twin_plus(field, -t.first, -t.first, u);
  }
  return field;
}
