// The damped Coulomb kernel erfc(g r) / r, which the real-space Ewald sum and the damped shifted force share.
#pragma once

#ifdef DEVICE
// The first is the slope of erf at 0, and the second has the digits of it that LAMMPS's Ewald styles keep.
#define TWO_OVER_ROOT_PI REAL(1.12837916709551257390)
#define EWALD_SLOPE REAL(1.12837917)

// Abramowitz and Stegun's 7.1.26: erfc(x) is exp(-x^2) times a polynomial in t = 1 / (1 + ERFC_RATE x). It is good to
// 1.5e-7 only, but it is what the CPU styles use.
#define ERFC_RATE REAL(0.3275911)
DEVICE real erfc_polynomial(const real t) {
  return t * (REAL(0.254829592) +
              t * (REAL(-0.284496736) + t * (REAL(1.421413741) + t * (REAL(-1.453152027) + t * REAL(1.061405429)))));
}

// Returns the term of two unit charges, with g in 1/distance and one of the two constants above as slope_factor. A
// special pair loses the share 1 - weight of the whole 1 / r.
DEVICE PairTerm damped_coulomb(const real g, const real slope_factor, const Pair pair, const real weight) {
  const real inverse_r = reciprocal_root(pair.r_squared), r = pair.r_squared * inverse_r;
  const real series = erfc_polynomial(quick_reciprocal(1 + ERFC_RATE * g * r)),
             gaussian = quick_exp(-g * g, pair.r_squared);
  const real energy = (series * gaussian - (1 - weight)) * inverse_r;
  return pair_term_of(energy, (energy + slope_factor * g * gaussian) * (inverse_r * inverse_r));
}
#endif
