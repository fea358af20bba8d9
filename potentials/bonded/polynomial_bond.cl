// E = k2 d^2 + k3 d^3 + k4 d^4, with d = r - r0
BONDED_PARAMETERS(PolynomialBond, "quartic_bond", 2) { accum r0, k2, k3, k4; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return quartic(less(length_between(shape, 1, 0), p.r0), p.k2, p.k3, p.k4);
}
#endif
