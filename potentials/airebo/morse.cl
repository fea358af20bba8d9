// The pair loop's part of pair_style airebo/morse.
#include "potentials/airebo/dispersion.cl"

typedef DispersionParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const Dual energy = distant_part(p, /*is_morse=*/true, pair.r_squared);
  return pair_term_of(energy.value, -energy.slope);
}
