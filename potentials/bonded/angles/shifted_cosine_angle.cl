// angle_style cosine/delta and cosine/shift, whose energy in cos(theta - theta0) is written out as
//   E = offset + of_cosine cos(theta) + of_sine sin(theta)
// All three are energies. In the energy, the sine is at least `least_sine`. The cosine/delta of some releases
// multiplies by the sine where the slope would divide by it, which `multiplies` follows.
BONDED_PARAMETERS(ShiftedCosineAngle, "angles/shifted_cosine_angle", 3) {
  accum offset, of_cosine, of_sine, least_sine, multiplies;
};

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = cosine_at(shape, 0, 1, 2);
  const accum c = cosine.value, sine = sine_of(c, LEAST_SINE);
  return function_of(cosine, p.offset + p.of_cosine * c + p.of_sine * sine_of(c, p.least_sine),
                     p.of_cosine - p.of_sine * (p.multiplies != 0 ? c * sine : c / sine));
}
#endif
