// The pair part: E = (repulsion (sigma / r)^p - attraction (sigma / r)^q) exp(sigma / (r - range))
SHARED_STRUCT(StillingerWeberParameters) { real cutoff_squared, sigma, range, repulsion, attraction, p, q; };

#ifdef DEVICE
typedef StillingerWeberParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real log_ratio = log2(p.sigma * inverse_r);
  const real repulsion = p.repulsion * exp2(p.p * log_ratio), attraction = p.attraction * exp2(p.q * log_ratio);
  const real inverse_gap = inverse_gap_to(p.range, root(pair.r_squared, 0, inverse_r).value);
  const real fade = exp(-p.sigma * inverse_gap), energy = (repulsion - attraction) * fade;
  const real force =
      (p.p * repulsion - p.q * attraction) * fade * inverse_r + energy * p.sigma * inverse_gap * inverse_gap;
  return pair_term_of(energy, force * inverse_r);
}
#endif
