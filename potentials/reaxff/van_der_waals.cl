// ReaxFF's van der Waals energy, between all atoms, as a formula of the pair loop:
//   E   = Tap(r) (D (exp(alpha (1 - f13 / r_vdw)) - 2 exp(alpha (1 - f13 / r_vdw) / 2)) + E_core + E_lg)
//   f13 = (r^p + gamma_w^-p)^(1 / p), or r without shielding
//   E_core = e_core exp(a_core (1 - r / r_core)),  E_lg = -C_lg / (r^6 + r_lg^6)
// The last is the correction of Liu, Liu, Zybin, Sun and Goddard, J Phys Chem A, 115, 11016 (2011). But for the cutoff,
// the parameters stay in Angstroms.
#pragma once

PAIR_PARAMETERS(ReaxVanDerWaals) {
  FORMULA_CUTOFF;
  real taper_start, inverse_taper_width;
  // These are p and 1 / p, or 0 without shielding.
  real power, inverse_power;
  real D, half_alpha, inverse_r_vdw;
  // This is gamma_w^-p.
  real shielding;
  real has_core, e_core, a_core, inverse_r_core;
  real has_lg, C_lg, r_lg_6;
};

#ifdef DEVICE
#include "potentials/qeq/shielding.cl"

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r_squared = pair.r_squared * (LENGTH_UNIT * LENGTH_UNIT), inverse_r = reciprocal_root(r_squared);
  const real r = r_squared * inverse_r;
  Dual f13 = {r, 1};
  if (p.power != 0) {
    const real r_power = quick_power(r_squared, p.power / 2), sum = r_power + p.shielding;
    f13.value = quick_power(sum, p.inverse_power);
    f13.slope = f13.value * r_power * quick_reciprocal(sum) * inverse_r;
  }
  const real decay = quick_exp(p.half_alpha, 1 - f13.value * p.inverse_r_vdw), depth = p.D * decay;
  Dual energy = {depth * (decay - 2), 2 * depth * (1 - decay) * p.half_alpha * p.inverse_r_vdw * f13.slope};
  if (p.has_core != 0) {
    const real core = p.e_core * quick_exp(p.a_core, 1 - r * p.inverse_r_core);
    energy.value += core, energy.slope -= p.a_core * p.inverse_r_core * core;
  }
  if (p.has_lg != 0) {
    const real r_6 = r_squared * r_squared * r_squared, inverse = quick_reciprocal(r_6 + p.r_lg_6);
    energy.value -= p.C_lg * inverse, energy.slope += 6 * p.C_lg * r_6 * inverse * inverse * inverse_r;
  }
  energy = product(energy, taper(r, p.taper_start, p.inverse_taper_width));
  return pair_term_of(energy.value, -energy.slope * inverse_r * (LENGTH_UNIT * LENGTH_UNIT));
}
#endif
