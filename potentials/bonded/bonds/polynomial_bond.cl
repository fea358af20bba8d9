// bond_style harmonic, which has K2 alone, class2, and gromos with its terms multiplied out:
//   E = K2 (r - r0)^2 + K3 (r - r0)^3 + K4 (r - r0)^4
// r0 is a distance, and Kn is in energy/distance^n.
// For class2: Sun, J Phys Chem B, 102, 7338-7364 (1998).
BONDED_PARAMETERS(PolynomialBond, "bonds/polynomial_bond", 2) { accum r0, k2, k3, k4; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return quartic(less(length_between(shape, 1, 0), p.r0), p.k2, p.k3, p.k4);
}
#endif
