// E = epsilon (2 (sigma / r)^9 - 3 (sigma / r)^6) - shift
SHARED_STRUCT(LjClass2Parameters) { real cutoff_squared, sigma, epsilon, energy_shift; };

#ifdef DEVICE
typedef LjClass2Parameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared);
  const real cube = p.sigma * p.sigma * p.sigma * inverse_r_squared * reciprocal_root(pair.r_squared);
  const real attraction = p.epsilon * cube * cube;
  return pair_term_of(attraction * (2 * cube - 3) - p.energy_shift, 18 * attraction * (cube - 1) * inverse_r_squared);
}
#endif
