// COMPASS's improper around the second atom: a spring on the mean of Wilson's three out-of-plane angles, and products
// of two bends. Bend k is the one opposite arm k, and coupling k is that of the other two bends.
BONDED_PARAMETERS(Class2Improper, "class2_improper", 4) { accum k, chi0, theta0[3], coupling[3]; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const int arms[3] = {0, 2, 3};
  ValueAndGradient rises = constant_value(0), bends[3];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    const int a = arms[(k + 1) % 3], b = arms[(k + 2) % 3];
    const ValueAndGradient sine = sine_over_plane(shape, 1, a, b, arms[k]);
    rises = plus(rises, function_of(sine, asin(sine.value), 1 / sine_of(sine.value, ACCUM(1e-15))));
    bends[k] = less(angle_of(cosine_at(shape, a, 1, b), ACCUM(1e-15)), p.theta0[k]);
  }
  ValueAndGradient energy = harmonic(less(multiple(ACCUM(1.0) / 3, rises), p.chi0), p.k);
#pragma unroll
  for (int k = 0; k < 3; ++k)
    energy = plus(energy, multiple(p.coupling[k], times(bends[(k + 1) % 3], bends[(k + 2) % 3])));
  return energy;
}
#endif
