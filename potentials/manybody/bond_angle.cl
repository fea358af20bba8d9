// The three-body term of pair_style vashishta and sw, for the angle theta between a center's bonds to j and k:
//   E = B d^2 / (1 + C d^2) exp(gamma_j / (r_j - r0_j) + gamma_k / (r_k - r0_k)), with d = cos(theta) - cos(theta0)
// B is an energy, C has no unit, and gamma and r0 are distances, given for j and then for k. The symbols are
// Vashishta's. Stillinger and Weber have lambda epsilon for B, 0 for C, gamma sigma for gamma, and a sigma for r0. The
// papers are cited in vashishta.cl and stillinger_weber.cl.
SHARED_STRUCT(BondAngleParameters) { real B, cos_theta0, C, gamma[2], r0[2]; };

#ifdef DEVICE
#define ADDITIVE_TRIPLETS
typedef BondAngleParameters TripletParameters;

DEVICE TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine) {
  const real inverse_j = inverse_gap_to(p.r0[0], r_j.value), inverse_k = inverse_gap_to(p.r0[1], r_k.value);
  const real exponent_j = -p.gamma[0] * inverse_j, exponent_k = -p.gamma[1] * inverse_k;
  const real d = cosine - p.cos_theta0, damping = reciprocal(1 + p.C * d * d);
  const real scale = p.B * exp(exponent_j + exponent_k) * d * damping, energy = scale * d;
  const TripletTerm term = {energy, energy * exponent_j * inverse_j, energy * exponent_k * inverse_k,
                            2 * scale * damping};
  return term;
}
#endif
