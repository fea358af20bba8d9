// pair_style zbl: the screened nuclear repulsion of zbl_screening.cl, switched to 0 beyond an inner cutoff:
//   E = E_ZBL(r) + cubic t^3 + quartic t^4 + offset, with t = max(r - inner, 0)
// inner is a distance, offset is an energy, and the coefficient of t^n is in energy/distance^n.
#include "potentials/pair/zbl_screening.cl"

SHARED_STRUCT(ZblParameters) {
  real cutoff_squared, inner, cubic, quartic, offset;
  MEMBER(Screening) nuclei;
};

#ifdef DEVICE
typedef ZblParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real r = root(pair.r_squared, 0, reciprocal_root(pair.r_squared)).value, t = fmax(r - p.inner, REAL(0.0));
  const Dual repulsion = screened_repulsion(p.nuclei, r);
  return pair_term_of(repulsion.value + t * t * t * (p.cubic + p.quartic * t) + p.offset,
                      -(repulsion.slope + t * t * (3 * p.cubic + 4 * p.quartic * t)) * reciprocal(r));
}
#endif
