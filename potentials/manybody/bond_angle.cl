// The three-body term of Stillinger and Weber and, with saturation, of Vashishta. With d = cos(angle) - cosine,
// E = strength d^2 / (1 + saturation d^2) exp(decay_j / (r_j - range_j) + decay_k / (r_k - range_k))
SHARED_STRUCT(BondAngleParameters) { real strength, cosine, saturation, decay[2], range[2]; };

#ifdef DEVICE
#define ADDITIVE_TRIPLETS
typedef BondAngleParameters TripletParameters;

DEVICE TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine) {
  const real inverse_j = inverse_gap_to(p.range[0], r_j.value), inverse_k = inverse_gap_to(p.range[1], r_k.value);
  const real exponent_j = -p.decay[0] * inverse_j, exponent_k = -p.decay[1] * inverse_k;
  const real d = cosine - p.cosine, damping = reciprocal(1 + p.saturation * d * d);
  const real scale = p.strength * exp(exponent_j + exponent_k) * d * damping, energy = scale * d;
  const TripletTerm term = {energy, energy * exponent_j * inverse_j, energy * exponent_k * inverse_k,
                            2 * scale * damping};
  return term;
}
#endif
