// The attraction of a center's bond to j in a Tersoff potential; tersoff.h has the styles, the units and the papers.
//   E = -1/2 f_C(r_j) b B exp(-lambda2 r_j), times f_F(r_j) with a ZBL core
//   b = (1 + (beta zeta)^n)^-order_power
//   zeta = sum over the other bonds k of f_C(r_k) g(theta) exp((lambda3 (r_j - r_k))^m), where m is 1 or 3
//   g = c1 + c2 u / (c3 + u) (1 + c4 exp(-c5 u)), with u = (cos(theta) - h)^2
// g has Kumagai's form, of which Tersoff's is a case. order_power is 1 / (2 n). For tersoff/mod it has that style's n,
// while n, m and lambda3 here stand for its eta, beta and alpha. B_inner is B exp(-lambda2 (R - D)).
#include "potentials/manybody/tersoff_envelope.cl"

SHARED_STRUCT(TersoffBondParameters) {
  real B_inner, lambda2, beta, n, order_power;
  real lambda3, c1, c2, c3, c4, c5, h;
  int m, has_core;
  MEMBER(TersoffEnvelope) envelope;
};

#ifdef DEVICE
typedef TersoffBondParameters TripletParameters;

// Returns g and its slope with respect to cos(theta).
DEVICE Dual angular_weight(const TripletParameters p, const real cosine) {
  const real d = cosine - p.h, u = d * d, inverse = reciprocal(p.c3 + u);
  Dual g = make_dual(p.c2 * u * inverse, p.c2 * p.c3 * inverse * inverse);
  if (p.c4 != 0) {
    const real gaussian = p.c4 * exp(-p.c5 * u);
    g = product(g, make_dual(1 + gaussian, -p.c5 * gaussian));
  }
  return make_dual(p.c1 + g.value, 2 * d * g.slope);
}

// Returns what the bond to k adds to the zeta of the bond to j.
DEVICE TripletTerm triplet_term(const TripletParameters p, const Length r_j, const Length r_k, const real cosine) {
  const Dual g = angular_weight(p, cosine), f_C = cutoff_function(p.envelope, r_k);
  const real x = p.lambda3 * (r_j.value - r_k.value), exponent = p.m == 3 ? x * x * x : x;
  // The weight is held at 1e30.
  const real weight = exp(fmin(exponent, REAL(69.07755278982137)));
  const real value = f_C.value * g.value * weight, by_first = value * p.lambda3 * (p.m == 3 ? 3 * x * x : 1);
  const TripletTerm term = {value, by_first, f_C.slope * g.value * weight - by_first, f_C.value * g.slope * weight};
  return term;
}

// Returns b and its slope with respect to zeta. It works in logarithms, since (beta zeta)^n can be far outside a
// float's range.
DEVICE Dual bond_order(const TripletParameters p, const real zeta) {
  if (!(p.beta * zeta > REAL(1e-30))) return make_dual(1, 0);
  const real power = p.n * log(p.beta * zeta), tail = exp(-fabs(power));
  const real order = exp(-p.order_power * (fmax(power, REAL(0.0)) + log1p(tail)));
  return make_dual(order, -order * p.order_power * p.n * (power > 0 ? 1 : tail) * reciprocal(1 + tail) / zeta);
}

// Returns E and its slopes with respect to r_j and zeta.
DEVICE BondTerm bond_term(const TripletParameters p, const Length r, const real zeta) {
  Dual attraction = tapered_exponential(p.envelope, -p.B_inner / 2, p.lambda2, 0, r);
  if (p.has_core) attraction = product(attraction, fermi_function(p.envelope, r.value));
  const Dual order = bond_order(p, zeta);
  const BondTerm term = {order.value * attraction.value, order.value * attraction.slope,
                         order.slope * attraction.value};
  return term;
}
#endif
