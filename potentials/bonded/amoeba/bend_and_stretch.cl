// The part of angle_style amoeba that is a function of the angle i-j-k itself. With d = theta - theta0:
//   E = K2 d^2 + ... + K6 d^6 + N1 (r_ij - r1) d + N2 (r_jk - r2) d
// theta0 is in radians, Kn in energy/radian^n, and N in energy/(distance radian).
#include "potentials/bonded/amoeba/bend_polynomial.cl"

BONDED_PARAMETERS(BendAndStretch, "amoeba/bend_and_stretch", 3) { accum theta0, k[5], N[2], r0[2]; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient d = less(angle_of(cosine_at(shape, 0, 1, 2), LEAST_SINE), p.theta0);
  const ValueAndGradient stretch = plus(multiple(p.N[0], less(length_between(shape, 1, 0), p.r0[0])),
                                        multiple(p.N[1], less(length_between(shape, 1, 2), p.r0[1])));
  return plus(bend_polynomial(d, p.k), times(stretch, d));
}
#endif
