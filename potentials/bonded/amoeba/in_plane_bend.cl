// The in-plane angle of angle_style amoeba, at an atom j that is bonded to i, k and a fourth atom l. Its apex is not j,
// but j's projection onto the plane of the other three. If j lies h above that plane, then
//   cos(theta) = (r_ji . r_jk - h^2) / sqrt((r_ji^2 - h^2) (r_jk^2 - h^2))
// and E is the bending polynomial of theta - theta0, with theta0 in radians.
#include "potentials/bonded/amoeba/bend_polynomial.cl"

BONDED_PARAMETERS(InPlaneBend, "amoeba/in_plane_bend", 4) { accum theta0, k[5]; };

#ifdef DEVICE
// LAMMPS puts this floor, in the host's units, under the area that the two projected bonds span.
#define LEAST_AREA ACCUM(0.0001)

// Returns the scalar product of the bonds from member 1 to two others, in the host's units.
DEVICE ValueAndGradient product_of_bonds(const Shape* shape, const int a, const int b) {
  const accum area_unit = (accum)LENGTH_UNIT * LENGTH_UNIT;
  ValueAndGradient result = constant_value(area_unit * dot_product(arm(shape, 1, a), arm(shape, 1, b)));
  add_along_arm(&result, 1, a, scaled(area_unit, arm(shape, 1, b)));
  add_along_arm(&result, 1, b, scaled(area_unit, arm(shape, 1, a)));
  return result;
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient height = times(sine_over_plane(shape, 3, 0, 2, 1), length_between(shape, 3, 1));
  const ValueAndGradient projection = harmonic(height, -1);
  const ValueAndGradient squares =
      times(plus(product_of_bonds(shape, 0, 0), projection), plus(product_of_bonds(shape, 2, 2), projection));
  if (squares.value <= 0) return constant_value(0);
  const accum by_lengths = rsqrt(squares.value);
  const ValueAndGradient cosine = times(plus(product_of_bonds(shape, 0, 2), projection),
                                        function_of(squares, by_lengths, -by_lengths / (2 * squares.value)));
  return bend_polynomial(less(angle_of(clamped(cosine), LEAST_AREA * by_lengths), p.theta0), p.k);
}
#endif
