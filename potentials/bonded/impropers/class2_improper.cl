// improper_style class2, the improper of COMPASS, for three arms around the second atom:
//   E = K (chi - chi0)^2 + M[0] d[1] d[2] + M[1] d[2] d[0] + M[2] d[0] d[1], with d[n] = theta[n] - theta0[n]
// chi is the mean of Wilson's three out-of-plane angles, and theta[n] is the angle opposite arm n. The arms lead to the
// first, third and fourth atom. Angles are in radians, and K and M in energy/radian^2.
// Sun, J Phys Chem B, 102, 7338-7364 (1998).
BONDED_PARAMETERS(Class2Improper, "impropers/class2_improper", 4) { accum k, chi0, theta0[3], M[3]; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const int arms[3] = {0, 2, 3};
  ValueAndGradient chi_sum = constant_value(0), bends[3];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    const int a = arms[(k + 1) % 3], b = arms[(k + 2) % 3];
    const ValueAndGradient sine = sine_over_plane(shape, 1, a, b, arms[k]);
    chi_sum = plus(chi_sum, function_of(sine, asin(sine.value), 1 / sine_of(sine.value, ACCUM(1e-15))));
    bends[k] = less(angle_of(cosine_at(shape, a, 1, b), ACCUM(1e-15)), p.theta0[k]);
  }
  ValueAndGradient energy = harmonic(less(multiple(ACCUM(1.0) / 3, chi_sum), p.chi0), p.k);
#pragma unroll
  for (int k = 0; k < 3; ++k) energy = plus(energy, multiple(p.M[k], times(bends[(k + 1) % 3], bends[(k + 2) % 3])));
  return energy;
}
#endif
