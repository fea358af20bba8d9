// improper_style amoeba, for atoms i, j, k, l, of which j is bonded to the others. E is the bending polynomial of
// Allinger's angle chi, by which the bond from i to j leaves the plane of i, k and l. That angle is never negative, and
// Kn is in energy/radian^n.
#include "potentials/bonded/amoeba/bend_polynomial.cl"

BONDED_PARAMETERS(OutOfPlaneBend, "amoeba/out_of_plane_bend", 4) { accum k[5]; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient sine = sine_over_plane(shape, 0, 2, 3, 1);
  const accum secant = inverse_or_zero(sine_of(sine.value, 0));
  return bend_polynomial(function_of(sine, asin(fabs(sine.value)), sine.value < 0 ? -secant : secant), p.k);
}
#endif
