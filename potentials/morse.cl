// E = depth (exp(-2 a (r - r0)) - 2 exp(-a (r - r0))) - shift
SHARED_STRUCT(MorseParameters) { real cutoff_squared, depth, stiffness, r0, energy_shift; };

#ifdef DEVICE
typedef MorseParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real decay = exp(-p.stiffness * (root(pair.r_squared, 0, inverse_r).value - p.r0));
  return pair_term_of(p.depth * decay * (decay - 2) - p.energy_shift,
                      2 * p.stiffness * p.depth * decay * (decay - 1) * inverse_r);
}
#endif
