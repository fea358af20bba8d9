// A polynomial in the torsion angle's cosine.
BONDED_PARAMETERS(CosineTorsion, "cosine_torsion", 4) { accum of_power[7]; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = torsion_cosine(shape, LEAST_SINE);
  accum value = 0, slope = 0;
#pragma unroll
  for (int power = 6; power >= 0; --power) {
    slope = slope * cosine.value + value;
    value = value * cosine.value + p.of_power[power];
  }
  return function_of(cosine, value, slope);
}
#endif
