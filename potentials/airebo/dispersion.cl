// The dispersion of AIREBO, with a well V that a cubic tapers off at the cutoff:
//   E^LJ = C_ij (S(t_r(r)) S(t_b(b*_ij)) + 1 - S(t_r(r))) V(r)
// The pair loop adds (1 - S(t_r)) V for every pair. That is never larger than the well is deep, so follow_paths.cl can
// take it back for connected atoms without a loss of digits. The other term is in couple_forces.cl.
#pragma once

#include "potentials/airebo/switching.cl"

// All but the first two numbers go by s = r / sigma, so that few differ between the pairs of elements.
SHARED_STRUCT(DispersionParameters) {
  real cutoff_squared, inverse_sigma_squared, epsilon;
  MEMBER(SwitchRange) inner, taper;
  // These count only for Morse's well.
  real alpha, minimum;
};

#ifdef DEVICE

// Holds s and 1 / s.
typedef struct {
  real value, inverse;
} Reduced;

DEVICE Reduced reduced(const real s_squared) {
  Reduced s;
  s.inverse = reciprocal_root(s_squared), s.value = s_squared * s.inverse;
  return s;
}

// Returns Lennard-Jones's well and its slope with respect to s:
//   V = 4 epsilon ((sigma / r)^12 - (sigma / r)^6)
DEVICE Dual lennard_jones_well(const DispersionParameters p, const Reduced s) {
  const real square = s.inverse * s.inverse, sixth = square * square * square, scaled = p.epsilon * sixth;
  return make_dual(scaled * (4 * sixth - 4), scaled * (24 - 48 * sixth) * s.inverse);
}

// Returns Morse's well and its slope with respect to s. O'Connor et al., J Chem Phys, 142, 024903 (2015).
//   V = -epsilon (1 - (1 - exp(-alpha (r - r_eq)))^2)
DEVICE Dual morse_well(const DispersionParameters p, const Reduced s) {
  const real decay = quick_exp(p.alpha, p.minimum - s.value), scaled = p.epsilon * decay;
  return make_dual(scaled * (decay - 2), 2 * p.alpha * scaled * (1 - decay));
}

// Returns `factor` times the tapered well, and its slope with respect to r, divided by r. `factor` is a function of s.
DEVICE Dual tapered_well(const DispersionParameters p, const bool is_morse, const Reduced s, const Dual factor) {
  const Dual well = is_morse ? morse_well(p, s) : lennard_jones_well(p, s);
  const Dual energy = product(product(factor, cubic_switch(p.taper, s.value)), well);
  return make_dual(energy.value, energy.slope * s.inverse * p.inverse_sigma_squared);
}

// Returns (1 - S(t_r)) V as tapered_well does. It is 0 up to the switch, however close the atoms are.
DEVICE Dual distant_part(const DispersionParameters p, const bool is_morse, const real r_squared) {
  const Reduced s = reduced(fmax(r_squared * p.inverse_sigma_squared, p.inner.start * p.inner.start / 2));
  return tapered_well(p, is_morse, s, cubic_rise(p.inner, s.value));
}

// Returns S(t_r) V as tapered_well does.
DEVICE Dual close_part(const DispersionParameters p, const bool is_morse, const real r_squared) {
  const Reduced s = reduced(r_squared * p.inverse_sigma_squared);
  return tapered_well(p, is_morse, s, cubic_switch(p.inner, s.value));
}
#endif
