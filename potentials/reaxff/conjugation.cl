// The energies of conjugated bonds, which are those of orders near 1.5: over three atoms, as in NO2, and over four.
//   E_coa  = p_coa1 / (1 + exp(p_coa2 Delta_j)) product over both arms of
//            exp(-p_coa3 (total_end - BO)^2) exp(-p_coa4 (BO - 1.5)^2)
//   E_conj = p_cot1 f12 (1 + (cos^2 omega - 1) sin theta_ijk sin theta_jkl)
//   f12    = product over the three bonds of exp(-p_cot2 (BO - 1.5)^2)
#pragma once

#include "potentials/reaxff/torsion.cl"

// Adds the slopes of E_coa to those of `sum`, and returns that energy. `end_totals` are the outer atoms' sums of
// orders.
DEVICE real add_coalition(AngleTerm* sum, const ReaxGeneral g, const ReaxAngle p, GLOBAL const ReaxElement* element,
                          const Site site, const real* orders, const real* end_totals) {
  const Dual room = falloff(1, g.p_coa2 * (site.delta + (element->valence - element->valence_boc)));
  Dual alone[2], shared[2];
  real scale = p.p_coa1;
#pragma unroll
  for (int arm = 0; arm < 2; ++arm) {
    alone[arm] = bell(g.p_coa3, end_totals[arm] - orders[arm]), shared[arm] = bell(g.p_coa4, orders[arm] - REAL(1.5));
    scale *= alone[arm].value * shared[arm].value;
  }
  const real energy = scale * room.value;
  sum->by_delta += scale * g.p_coa2 * room.slope;
#pragma unroll
  for (int arm = 0; arm < 2; ++arm) {
    sum->by_orders[arm] += energy * (shared[arm].slope - alone[arm].slope);
    sum->by_end_deltas[arm] += energy * alone[arm].slope;
  }
  return energy;
}

// Adds the slopes of E_conj to those of `sum`, and returns that energy.
DEVICE real add_conjugation(TorsionTerm* sum, const ReaxGeneral g, const ReaxTorsion p, const real* orders,
                            const real sines, const real cosine) {
  if (p.p_cot1 == 0) return 0;
  real squares = 0;
#pragma unroll
  for (int k = 0; k < 3; ++k) squares += (orders[k] - REAL(1.5)) * (orders[k] - REAL(1.5));
  const real scale = p.p_cot1 * exp(-g.p_cot2 * squares), twist = cosine * cosine - 1;
  const real energy = scale * (1 + twist * sines);
#pragma unroll
  for (int k = 0; k < 3; ++k) sum->by_orders[k] -= 2 * g.p_cot2 * (orders[k] - REAL(1.5)) * energy;
  sum->by_sines += scale * twist;
  sum->by_cosine_per_sines += 2 * scale * cosine;
  return energy;
}
