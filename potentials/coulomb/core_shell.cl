// The Coulomb term of pair_style coul/long/cs and born/coul/long/cs, for cores that may sit on their shells:
//   E = scale C q_i q_j erfc(g_ewald r) / r
// g_ewald is in 1/distance, and scale has no unit. It has the CPU styles' fit of erfc,
//   erfc(x) = exp(-x^2) (1 - u) (1 + u (b0 + u q(u))), with u = rate x / (1 + rate x),
// multiplied out so that nothing cancels as x goes to 0.
// Mitchell, Fincham, J Phys Condensed Matter, 5, 1031-1038 (1993).
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(CoreShellCoulomb) {
  FORMULA_CUTOFF;
  real scale;
  IN_LENGTH(-1) g_ewald;
  // The first is added to every r^2, and the second to the r of special pairs.
  IN_LENGTH(2) padding;
  IN_LENGTH(1) special_padding;
};

#ifdef DEVICE
DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real rate = REAL(0.995473818), b0 = REAL(-0.1335096380159268);
  // This is EWALD_SLOPE - (1 - b0) rate.
  const real slope_mismatch = REAL(2.904487e-09);
  const real r_squared = pair.r_squared + p.padding, further = weight < 1 ? p.special_padding : 0;
  const real r = sqrt(r_squared) + further, x = p.g_ewald * r, u = rate * x * reciprocal(1 + rate * x);
  const real q =
      REAL(-0.257839507) +
      u * (REAL(-0.137203639) + u * (REAL(-0.00888822059) + u * (REAL(-0.00580844129) + u * REAL(0.114652755))));
  const real gaussian = exp(-x * x), second_order = u * u * (q - b0 - u * q);
  real energy = gaussian * (1 - u) * (1 + u * (b0 + u * q)) - (1 - weight),
       virial = energy + gaussian * EWALD_SLOPE * x;
  if (weight < 1 && x < REAL(0.5)) {
    const real leading = weight + expm1(-x * x);
    energy = leading + gaussian * ((b0 - 1) * u + second_order);
    virial = leading + gaussian * (x * (slope_mismatch * (1 - u) + EWALD_SLOPE * u) + second_order);
  }
  const real factor = p.scale * reciprocal(r);
  return pair_term_of(factor * energy, factor * virial * reciprocal(r_squared + further * further));
}
#endif
