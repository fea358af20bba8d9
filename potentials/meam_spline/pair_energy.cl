// The pair energy phi(r) of pair_style meam/spline; meam_spline.h has the equation and the papers.
#include "potentials/meam_spline/extended_spline.cl"

SHARED_STRUCT(SplinePairParameters) {
  real cutoff_squared;
  MEMBER(SplineGrid) phi;
};

#ifdef DEVICE
typedef SplinePairParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const Dual phi = spline_of_distance(p.phi, root(pair.r_squared, pair.lost_square, inverse_r), pair.tables);
  return pair_term_of(phi.value, -phi.slope * inverse_r);
}
#endif
