// angle_style cosine/shift/exp, the potential of exponential_well.cl around theta0.
#include "potentials/bonded/exponential_well.cl"

BONDED_PARAMETERS(ExponentialAngle, "angles/exponential_angle", 3) { accum depth, a, is_expanded, cosine0, sine0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = cosine_at(shape, 0, 1, 2);
  const accum c = cosine.value, sine = sine_of(c, LEAST_SINE);
  const Well well = exponential_well(c * p.cosine0 + sine * p.sine0, p.depth, p.a, p.is_expanded != 0);
  return function_of(cosine, well.energy, well.slope * (p.cosine0 - p.sine0 * c / sine));
}
#endif
