// The lone pairs of an atom, their energy, and the correction that keeps C2 from a fourfold bond.
//   n_lp = exp(-p_lp1 (2 + Delta_e - 2 int(Delta_e / 2))^2) - int(Delta_e / 2),  Delta_lp = (Val_e - Val) / 2 - n_lp
//   E_lp = p_lp2 Delta_lp / (1 + exp(-75 Delta_lp))
//   E_C2 = k_c2 (BO_ij - Delta_i - 0.04 Delta_i^4 - 3)^2 where the bracket is positive
#pragma once

#include "potentials/reaxff/network.cl"
#include "potentials/reaxff/switches.cl"

DEVICE real most_lone_pairs(GLOBAL const ReaxElement* element) { return (element->valence_e - element->valence) / 2; }

// Returns what is left of Delta_e by its whole pairs.
DEVICE accum unpaired_part(GLOBAL const ReaxElement* element, const accum total) {
  const accum delta_e = total - element->valence_e;
  return delta_e - 2 * trunc(delta_e / 2);
}

// Returns Delta_lp for this sum of orders.
DEVICE Dual missing_lone_pairs(const ReaxGeneral g, GLOBAL const ReaxElement* element, const accum total) {
  const accum whole = trunc((total - element->valence_e) / 2), gap = 2 + unpaired_part(element, total);
  const accum partial = exp(-g.p_lp1 * gap * gap);
  return make_dual(most_lone_pairs(element) + whole - partial, 2 * g.p_lp1 * gap * partial);
}

// Returns E_lp, and its slope by the sum of orders.
DEVICE Dual lone_pair_energy(GLOBAL const ReaxElement* element, const Dual missing) {
  const Dual onset = falloff(1, -75 * missing.value);
  return make_dual(element->p_lp2 * missing.value * onset.value,
                   element->p_lp2 * (onset.value - 75 * missing.value * onset.slope) * missing.slope);
}

// Holds the energy of one bond as one of its atoms sees it, and its slopes.
typedef struct {
  real energy, by_order, by_delta;
} BondTerm;

DEVICE BondTerm carbon_dimer_energy(const ReaxGeneral g, const real order, const real delta) {
  const real cube = delta * delta * delta, excess = fmax(order - delta - REAL(0.04) * cube * delta - 3, REAL(0.0));
  const BondTerm term = {g.k_c2 * excess * excess, 2 * g.k_c2 * excess, -2 * g.k_c2 * excess * (1 + REAL(0.16) * cube)};
  return term;
}
