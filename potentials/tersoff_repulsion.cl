// The pair part of a Tersoff potential: E = height exp(-decay r), tapered, and perhaps blended with a ZBL core.
#include "potentials/screened_nuclei.cl"
#include "potentials/tersoff_envelope.cl"

SHARED_STRUCT(TersoffRepulsionParameters) {
  real cutoff_squared, height, decay;
  int has_core;
  MEMBER(TersoffEnvelope) envelope;
  MEMBER(Screening) nuclei;
};

#ifdef DEVICE
typedef TersoffRepulsionParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  if (pair.r_squared >= p.cutoff_squared) return pair_term_of(0, 0);
  const real inverse_r = reciprocal_root(pair.r_squared), r = pair.r_squared * inverse_r + p.envelope.shift;
  Sloped energy = tapered_exponential(p.envelope, p.height, p.decay, r);
  if (p.has_core) {
    const Sloped core = screened_repulsion(p.nuclei, r);
    const Sloped rest =
        product(sloped(energy.value - core.value, energy.slope - core.slope), share_outside_core(p.envelope, r));
    energy = sloped(core.value + rest.value, core.slope + rest.slope);
  }
  return pair_term_of(energy.value, -energy.slope * inverse_r);
}
#endif
