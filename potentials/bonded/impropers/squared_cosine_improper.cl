// improper_style cossq, in the angle chi between the bond from the first atom to the second, and that from the third to
// the fourth:
//   E = K / 2 cos(chi - chi0)^2
// K is an energy. LAMMPS's force lacks a factor sin(chi - chi0) / sin(chi), and is the slope only if chi0 is 0.
BONDED_PARAMETERS(SquaredCosineImproper, "impropers/squared_cosine_improper", 4) { accum k, cosine0, sine0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = cosine_between(shape, 0, 1, 2, 3);
  const accum turned = cosine.value * p.cosine0 + sine_of(cosine.value, 0) * p.sine0;
  return function_of(cosine, p.k / 2 * turned * turned, p.k * turned);
}
#endif
