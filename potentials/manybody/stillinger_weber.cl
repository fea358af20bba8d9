// The two-body term of pair_style sw, the Stillinger-Weber potential. The three-body term is in bond_angle.cl.
//   E = A epsilon (B (sigma / r)^p - (sigma / r)^q) exp(sigma / (r - a sigma))
// epsilon is an energy, sigma is a distance, and A, B, a, p and q have no unit.
// Stillinger and Weber, Phys Rev B, 31, 5262 (1985).
SHARED_STRUCT(StillingerWeberParameters) { real cutoff_squared, sigma, a_sigma, AB_epsilon, A_epsilon, p, q; };

#ifdef DEVICE
typedef StillingerWeberParameters PairParameters;

DEVICE PairTerm pair_term(const PairParameters p, const Pair pair) {
  const real inverse_r = reciprocal_root(pair.r_squared);
  const real log_ratio = log2(p.sigma * inverse_r);
  const real repulsion = p.AB_epsilon * exp2(p.p * log_ratio), attraction = p.A_epsilon * exp2(p.q * log_ratio);
  const real inverse_gap = inverse_gap_to(p.a_sigma, root(pair.r_squared, 0, inverse_r).value);
  const real fade = exp(-p.sigma * inverse_gap), energy = (repulsion - attraction) * fade;
  const real force =
      (p.p * repulsion - p.q * attraction) * fade * inverse_r + energy * p.sigma * inverse_gap * inverse_gap;
  return pair_term_of(energy, force * inverse_r);
}
#endif
