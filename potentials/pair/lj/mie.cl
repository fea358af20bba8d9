// pair_style mie/cut, and nm/cut with another sigma:
//   E = C epsilon ((sigma / r)^gamma_rep - (sigma / r)^gamma_att) - energy_shift
// The factor C makes epsilon the well's depth. C epsilon is an energy, and sigma is a distance.
// Mie, Ann Phys, 316, 657 (1903).
#pragma once

PAIR_PARAMETERS(Mie) {
  FORMULA_CUTOFF;
  real C_epsilon;
  IN_LENGTH(1) sigma;
  real gamma_rep, gamma_att, energy_shift;
};

#ifdef DEVICE
DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared), log_ratio = log(p.sigma * p.sigma * inverse_r_squared) / 2;
  const real repulsion = p.C_epsilon * exp(p.gamma_rep * log_ratio),
             attraction = p.C_epsilon * exp(p.gamma_att * log_ratio);
  return pair_term_of(repulsion - attraction - p.energy_shift,
                      (p.gamma_rep * repulsion - p.gamma_att * attraction) * inverse_r_squared);
}
#endif
