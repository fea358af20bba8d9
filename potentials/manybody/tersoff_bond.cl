// The attraction of a Tersoff potential, with the angular function in Kumagai's form, of which Tersoff's is a case.
//   E = -depth exp(-decay (r - inner)) (1 + (beta zeta)^n)^-order_power / 2, tapered
//   zeta = sum of taper(r_k) g(cos) exp((asymmetry (r_j - r_k))^m)
//   g = floor + rise u / (width + u) (1 + bump exp(-bump_decay u)), with u = (cos - cosine)^2
#include "potentials/manybody/tersoff_envelope.cl"

SHARED_STRUCT(TersoffBondParameters) {
  real depth, decay, beta, n, order_power;
  real asymmetry, floor, rise, width, bump, bump_decay, cosine;
  int m, has_core;
  MEMBER(TersoffEnvelope) envelope;
};

#ifdef DEVICE
typedef TersoffBondParameters TripletParameters;

DEVICE Dual angular_weight(const TripletParameters p, const real cosine) {
  const real d = cosine - p.cosine, u = d * d, inverse = reciprocal(p.width + u);
  Dual g = make_dual(p.rise * u * inverse, p.rise * p.width * inverse * inverse);
  if (p.bump != 0) {
    const real bump = p.bump * exp(-p.bump_decay * u);
    g = product(g, make_dual(1 + bump, -p.bump_decay * bump));
  }
  return make_dual(p.floor + g.value, 2 * d * g.slope);
}

DEVICE TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine) {
  const Dual g = angular_weight(p, cosine), fade = taper(p.envelope, r_k);
  const real x = p.asymmetry * (r_j.value - r_k.value), exponent = p.m == 3 ? x * x * x : x;
  // The weight is held at 1e30.
  const real weight = exp(fmin(exponent, REAL(69.07755278982137)));
  const real value = fade.value * g.value * weight, by_first = value * p.asymmetry * (p.m == 3 ? 3 * x * x : 1);
  const TripletTerm term = {value, by_first, fade.slope * g.value * weight - by_first, fade.value * g.slope * weight};
  return term;
}

// In logarithms, since (beta zeta)^n can be far outside a float's range.
DEVICE Dual bond_order(const TripletParameters p, const real zeta) {
  if (!(p.beta * zeta > REAL(1e-30))) return make_dual(1, 0);
  const real power = p.n * log(p.beta * zeta), tail = exp(-fabs(power));
  const real order = exp(-p.order_power * (fmax(power, REAL(0.0)) + log1p(tail)));
  return make_dual(order, -order * p.order_power * p.n * (power > 0 ? 1 : tail) * reciprocal(1 + tail) / zeta);
}

DEVICE BondTerm bond_term(const TripletParameters p, const Length r, const real zeta) {
  Dual attraction = tapered_exponential(p.envelope, -p.depth / 2, p.decay, r);
  if (p.has_core) attraction = product(attraction, share_outside_core(p.envelope, r.value));
  const Dual order = bond_order(p, zeta);
  const BondTerm term = {order.value * attraction.value, order.value * attraction.slope,
                         order.slope * attraction.value};
  return term;
}
#endif
