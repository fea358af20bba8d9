// The energy of a bond:
//   E^REBO = V^R + b_ij V^A,  V^R = w_ij (1 + Q / r) A exp(-alpha r),  V^A = -w_ij sum_n B_n exp(-beta_n r)
#pragma once

#include "potentials/airebo/bond_order.cl"

// Returns the term of a bond of this order, and adds its energy to `sum`.
DEVICE CoupleTerm bond_term(accum* sum, GLOBAL const BondPotential* p, const Bond bond, const accum order) {
  CoupleTerm term = {0, 0, 0};
  if (bond.weight.value <= NEGLIGIBLE) return term;
  const accum r = (accum)bond.length.value + bond.length.remainder, inverse = inverse_of(r);
  const accum decay = p->A * exp(-p->alpha * r), repulsion = decay * (1 + p->Q * inverse);
  accum attraction = 0, slope = -p->alpha * repulsion - decay * p->Q * inverse * inverse;
#pragma unroll 1
  for (int n = 0; n < 3; ++n) {
    if (p->B[n] == 0) continue;
    const accum part = p->B[n] * exp(-p->beta[n] * r);
    attraction += part, slope += order * p->beta[n] * part;
  }
  const accum energy = repulsion - order * attraction;
  *sum += bond.weight.value * energy;
  term.energy = bond.weight.value * (real)energy;
  term.by_length = bond.weight.value * (real)slope + bond.weight.slope * (real)energy;
  term.by_order = -bond.weight.value * (real)attraction;
  return term;
}
