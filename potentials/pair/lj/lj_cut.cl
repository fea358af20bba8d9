// The Lennard-Jones potential, less a shift.
#include "potentials/pair/lj/lennard_jones.cl"

SHARED_STRUCT(LjCutParameters) { real cutoff_squared, sigma_squared, four_epsilon, energy_shift; };

#ifdef DEVICE
typedef LjCutParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const PairTerm term = lennard_jones(p.four_epsilon, p.sigma_squared, pair.r_squared);
  return pair_term_of(term.energy - p.energy_shift, term.force_over_r);
}
#endif
