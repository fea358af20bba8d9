// E = screened repulsion + t^3 (cubic + quartic t) + offset, where t is how far r lies beyond `inner`
#include "potentials/pair/zbl_screening.cl"

SHARED_STRUCT(ZblParameters) {
  real cutoff_squared, inner, cubic, quartic, offset;
  MEMBER(Screening) nuclei;
};

#ifdef DEVICE
typedef ZblParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = sqrt(pair.r_squared), t = fmax(r - p.inner, REAL(0.0));
  const Dual repulsion = screened_repulsion(p.nuclei, r);
  return pair_term_of(repulsion.value + t * t * t * (p.cubic + p.quartic * t) + p.offset,
                      -(repulsion.slope + t * t * (3 * p.cubic + 4 * p.quartic * t)) * reciprocal(r));
}
#endif
