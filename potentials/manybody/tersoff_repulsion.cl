// The pair part of a Tersoff potential; tersoff.h has the styles, the units and the papers.
//   E = f_C(r) (A exp(-lambda1 r) + c0)
// With a ZBL core it is f_F(r) times that, plus (1 - f_F(r)) E_ZBL(r). A_inner is A exp(-lambda1 (R - D)).
#include "potentials/manybody/tersoff_envelope.cl"
#include "potentials/pair/zbl_screening.cl"

SHARED_STRUCT(TersoffRepulsionParameters) {
  real cutoff_squared, A_inner, lambda1, c0, shift;
  int has_core;
  MEMBER(TersoffEnvelope) envelope;
  MEMBER(Screening) nuclei;
};

#ifdef DEVICE
typedef TersoffRepulsionParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (pair.r_squared >= p.cutoff_squared) return pair_term_of(0, 0);
  const real inverse_r = reciprocal_root(pair.r_squared);
  const Length r = root(pair.r_squared, pair.lost_square, inverse_r);
  Dual energy = tapered_exponential(p.envelope, p.A_inner, p.lambda1, p.c0, r);
  if (p.has_core) {
    const Dual core = screened_repulsion(p.nuclei, r.value + p.shift);
    const Dual rest =
        product(make_dual(energy.value - core.value, energy.slope - core.slope), fermi_function(p.envelope, r.value));
    energy = make_dual(core.value + rest.value, core.slope + rest.slope);
  }
  return pair_term_of(energy.value, -energy.slope * inverse_r);
}
#endif
