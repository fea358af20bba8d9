// Fennell and Gezelter's damped shifted force: E = erfc(alpha r) / r - energy_shift - force_shift r
#include "potentials/coulomb/damped.cl"

SHARED_STRUCT(ShiftedForceParameters) { real cutoff_squared, alpha, energy_shift, force_shift; };

#ifdef DEVICE
typedef ShiftedForceParameters CoulombParameters;

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const PairTerm term = damped_coulomb(p.alpha, REAL(1.12837916709551257390), pair, weight);
  const real shift_over_r = p.force_shift * reciprocal_root(pair.r_squared);
  return pair_term_of(term.energy - p.energy_shift - shift_over_r * pair.r_squared, term.force_over_r + shift_over_r);
}
#endif
