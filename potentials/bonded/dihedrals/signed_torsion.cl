// The dihedral angle itself, for the potentials that are no series in it.
#pragma once

#ifdef DEVICE
#define FULL_TURN (2 * HALF_TURN)

// Holds a dihedral angle from -pi to pi, for the styles that take its gradient from that of its cosine. Those divide by
// its sine, and put a floor under that, so a plane term feels no force.
typedef struct {
  accum angle, sine;
  ValueAndGradient cosine;
} SignedTorsion;

// `least_sine` is the floor under the sines of the two bond angles.
DEVICE SignedTorsion signed_torsion(const Shape* shape, const accum least_sine) {
  SignedTorsion torsion;
  torsion.cosine = torsion_cosine(shape, least_sine);
  const accum c = torsion.cosine.value, sine = torsion_of(shape).sine;
  // Near 0 and 180 degrees the cosine has lost the sine's digits.
  torsion.sine = fabs(c) > ACCUM(0.9) ? sine : sine < 0 ? -sine_of(c, 0) : sine_of(c, 0);
  torsion.angle = atan2(torsion.sine, c);
  return torsion;
}

// Returns the function of the angle that has this value and slope, with the floor of the styles helix and quadratic.
DEVICE ValueAndGradient function_of_torsion(const SignedTorsion torsion, const accum value, const accum slope) {
  const accum least = ACCUM(0.00001);
  return function_of(torsion.cosine, value, -slope / (fabs(torsion.sine) < least ? least : torsion.sine));
}

// Takes an angle from -pi to pi into the range from 0 to 2 pi.
DEVICE accum positive_angle(const accum angle) { return angle < 0 ? angle + FULL_TURN : angle; }

// Returns the dihedral angle from 0 to 2 pi, with its exact gradient. Where two bonds are in line, it is a right angle.
DEVICE ValueAndGradient positive_torsion(const Shape* shape) {
  const Torsion torsion = torsion_of(shape);
  const bool is_defined = torsion.sine != 0 || torsion.cosine != 0;
  return function_of(torsion.angle, positive_angle(atan2(is_defined ? torsion.sine : 1, torsion.cosine)), 1);
}
#endif
