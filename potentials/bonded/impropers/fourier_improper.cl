// improper_style fourier, and umbrella as a case of it:
//   E = K (C0 + C1 cos(omega) + C2 cos(2 omega))
// omega is the angle between an arm of the first atom and the plane of its other two. That is the last arm or, with
// `all`, each in turn. c0, c1 and c2 include K, and are energies.
BONDED_PARAMETERS(FourierImproper, "impropers/fourier_improper", 4) { accum c0, c1, c2, all_arms; };

#ifdef DEVICE
// Returns the energy of the arm to atom c over the plane of the arms to a and b.
DEVICE ValueAndGradient inversion_energy(const BondedParameters p, const Shape* shape, const int a, const int b,
                                         const int c) {
  const ValueAndGradient sine = sine_over_plane(shape, 0, a, b, c);
  // Past 90 degrees, the arm leans over the other two.
  const bool leans_over = cosine_at(shape, a, 0, c).value + cosine_at(shape, b, 0, c).value > 0;
  const accum cosine = (leans_over ? -1 : 1) * sine_of(sine.value, LEAST_SINE);
  return function_of(sine, p.c0 + p.c1 * cosine + p.c2 * (2 * cosine * cosine - 1),
                     -(p.c1 + 4 * p.c2 * cosine) * sine.value / cosine);
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient last = inversion_energy(p, shape, 1, 2, 3);
  if (p.all_arms == 0) return last;
  return plus(last, plus(inversion_energy(p, shape, 3, 1, 2), inversion_energy(p, shape, 2, 3, 1)));
}
#endif
