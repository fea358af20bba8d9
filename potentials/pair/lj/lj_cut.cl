// pair_style lj/cut, and the dispersion of its forms with charges or dipoles, but for the soft ones:
//   E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) - energy_shift
// epsilon is an energy, and sigma is a distance. Under pair_modify shift yes, energy_shift makes E 0 at the cutoff.
#include "potentials/pair/lj/lennard_jones.cl"

SHARED_STRUCT(LjCutParameters) { real cutoff_squared, sigma_squared, four_epsilon, energy_shift; };

#ifdef DEVICE
typedef LjCutParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const PairTerm term = lennard_jones(p.four_epsilon, p.sigma_squared, pair.r_squared);
  return pair_term_of(term.energy - p.energy_shift, term.force_over_r);
}
#endif
