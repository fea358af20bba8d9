// ReaxFF's Coulomb energy, between all atoms, as a term of the pair loop:
//   E = scale C q_i q_j Tap(r) / (r^3 + gamma^-3)^(1/3)
// `scale` turns the Coulomb constant C of the host's units into ReaxFF's own. But for the cutoff, the parameters stay
// in Angstroms.
#pragma once

COULOMB_PARAMETERS(ReaxCoulomb) {
  FORMULA_CUTOFF;
  real taper_start, inverse_taper_width;
  real scale;
  // This is gamma^-3.
  real shielding;
};

#ifdef DEVICE
#include "potentials/qeq/shielding.cl"

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const real r_squared = pair.r_squared * (LENGTH_UNIT * LENGTH_UNIT), inverse_r = reciprocal_root(r_squared);
  // LAMMPS's third has fourteen digits.
  const real r = r_squared * inverse_r, root = quick_power(r * r_squared + p.shielding, -REAL(0.33333333333333));
  const real bare = p.scale * LENGTH_UNIT * root;
  const Dual fade = taper(r, p.taper_start, p.inverse_taper_width);
  return pair_term_of(bare * fade.value, bare * (LENGTH_UNIT * LENGTH_UNIT) *
                                             (fade.value * r * root * root * root - fade.slope * inverse_r));
}
#endif
