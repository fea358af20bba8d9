// bond_style morse:
//   E = D (1 - exp(-alpha (r - r0)))^2
// D is an energy, alpha is in 1/distance, and r0 is a distance.
BONDED_PARAMETERS(MorseBond, "bonds/morse_bond", 2) { accum D, alpha, r0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0);
  const accum decay = exp(-p.alpha * (r.value - p.r0));
  return harmonic(function_of(r, 1 - decay, p.alpha * decay), p.D);
}
#endif
