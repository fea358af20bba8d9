// Wolf's sum, the Coulomb term of pair_style coul/wolf, born/coul/wolf and born/coul/wolf/cs:
//   E = C q_i q_j (erfc(alpha r) / r - erfc(alpha r_c) / r_c)
// The damping parameter alpha is in 1/distance. As in LAMMPS the force is shifted to 0 at the cutoff too, and so is not
// the energy's slope. It is so for born/coul/dsf, whose energy has a further term C q_i q_j force_shift r.
// Wolf, Keblinski, Phillpot, Eggebrecht, J Chem Phys, 110, 8254 (1999).
#pragma once

#include "potentials/coulomb/damped.cl"

COULOMB_PARAMETERS(WolfCoulomb) {
  FORMULA_CUTOFF;
  IN_LENGTH(-1) alpha, energy_shift;
  IN_LENGTH(-2) force_shift;
  // This is force_shift for born/coul/dsf, and otherwise 0.
  IN_LENGTH(-2) energy_slope;
  // This is added to r^2, so that a core may sit on its shell.
  IN_LENGTH(2) padding;
#ifndef DEVICE
  // Returns the parameters whose shifts bring energy and force to 0 at the cutoff.
  static WolfCoulomb of(double cutoff, double alpha, double padding) {
    const double energy = std::erfc(alpha * cutoff) / cutoff;
    const double force = (energy + M_2_SQRTPI * alpha * std::exp(-alpha * alpha * cutoff * cutoff)) / cutoff;
    return {cutoff, alpha, energy, force, 0, padding};
  }
  // Returns an atom's self energy over C q^2, in 1/distance.
  double self_energy() const { return -energy_shift.value / 2 - alpha.value / std::sqrt(M_PI); }
#endif
};

#ifdef DEVICE
// Returns (erf(x) - x erf'(x)) / x^3, whose terms cancel for small x. Below 0.5 this series is exact to a double's
// digits.
DEVICE real enclosed_charge_over_cube(const real x_squared) {
  real sum = 0;
  for (int n = 12; n >= 0; --n) sum = REAL(2.0) / (2 * n + 3) - x_squared / (n + 1) * sum;
  return TWO_OVER_ROOT_PI * sum;
}

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real r_squared = pair.r_squared + p.padding, inverse_r = reciprocal_root(r_squared);
  const real x = p.alpha * r_squared * inverse_r;
  real energy = (erfc(x) - (1 - weight)) * inverse_r;
  real force_over_r = (energy + TWO_OVER_ROOT_PI * p.alpha * exp(-x * x)) * inverse_r * inverse_r;
  if (weight < 1 && x < REAL(0.5)) {
    energy = (weight - erf(x)) * inverse_r;
    force_over_r =
        weight * inverse_r * inverse_r * inverse_r - p.alpha * p.alpha * p.alpha * enclosed_charge_over_cube(x * x);
  }
  return pair_term_of(energy - p.energy_shift + p.energy_slope * r_squared * inverse_r,
                      force_over_r - p.force_shift * inverse_r);
}
#endif
