// E = 4 epsilon ((sigma / r)^12 - (sigma / r)^6) - shift
SHARED_STRUCT(LjCutParameters) { real cutoff_squared, sigma_squared, four_epsilon, energy_shift; };

#ifdef DEVICE
typedef LjCutParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r_squared = reciprocal(pair.r_squared);
  const real ratio_squared = p.sigma_squared * inverse_r_squared;
  const real sixth = ratio_squared * ratio_squared * ratio_squared;
  const real attraction = p.four_epsilon * sixth;
  return pair_term_of(attraction * (sixth - 1) - p.energy_shift, attraction * (12 * sixth - 6) * inverse_r_squared);
}
#endif
