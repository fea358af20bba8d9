// dihedral_style nharmonic, a polynomial of any degree:
//   E = sum of A_n cos(phi)^n, for n from 0 to count - 1
// The table holds the energies A_n from index `first`.
BONDED_PARAMETERS(PolynomialTorsion, "dihedrals/polynomial_torsion", 4) { accum first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = torsion_cosine(shape, LEAST_SINE);
  accum value = 0, slope = 0;
  for (int k = (int)(p.first + p.count) - 1; k >= (int)p.first; --k)
    slope = slope * cosine.value + value, value = value * cosine.value + shape->table[k];
  return function_of(cosine, value, slope);
}
#endif
