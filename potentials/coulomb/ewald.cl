// The real-space part of an Ewald sum with splitting parameter g.
#include "potentials/coulomb/damped.cl"

SHARED_STRUCT(EwaldParameters) { real cutoff_squared, scale, g; };

#ifdef DEVICE
typedef EwaldParameters CoulombParameters;

DEVICE PairTerm coulomb_term(const CoulombParameters p, const Pair pair, const real weight) {
  const PairTerm term = damped_coulomb(p.g, REAL(1.12837917), pair, weight);
  return pair_term_of(p.scale * term.energy, p.scale * term.force_over_r);
}
#endif
