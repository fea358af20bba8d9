// E = depth (1 - exp(-stiffness (r - r0)))^2
BONDED_PARAMETERS(MorseBond, "morse_bond", 2) { accum depth, stiffness, r0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0);
  const accum decay = exp(-p.stiffness * (r.value - p.r0));
  return harmonic(function_of(r, 1 - decay, p.stiffness * decay), p.depth);
}
#endif
