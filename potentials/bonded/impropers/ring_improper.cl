// improper_style ring, in the three angles theta by which a path through the second atom turns:
//   E = K / 6 (sum of cos(theta) - cos(theta0))^6
// K is an energy.
// Destree, Laupretre, Lyulin, Ryckaert, J Chem Phys, 112, 9632 (2000).
BONDED_PARAMETERS(RingImproper, "impropers/ring_improper", 4) { accum k, cosine0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  // A bond angle's cosine is the opposite of its turn's.
  const ValueAndGradient x =
      less(plus(cosine_at(shape, 0, 1, 2), plus(cosine_at(shape, 0, 1, 3), cosine_at(shape, 2, 1, 3))), -3 * p.cosine0);
  const accum square = x.value * x.value, slope = p.k * square * square * x.value;
  return function_of(x, slope * x.value / 6, slope);
}
#endif
