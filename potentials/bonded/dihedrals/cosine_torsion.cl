// dihedral_style opls and multi/harmonic, and improper_style cvff, as a polynomial in the dihedral angle's cosine:
//   E = sum of of_power[n] cos(phi)^n, for n from 0 to 6
// The coefficients are energies.
// For opls: Watkins and Jorgensen, J Phys Chem A, 105, 4118-4125 (2001).
BONDED_PARAMETERS(CosineTorsion, "dihedrals/cosine_torsion", 4) { accum of_power[7]; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient cosine = torsion_cosine(shape, LEAST_SINE);
  accum value = 0, slope = 0;
#pragma unroll
  for (int power = 6; power >= 0; --power) {
    slope = slope * cosine.value + value;
    value = value * cosine.value + p.of_power[power];
  }
  return function_of(cosine, value, slope);
}
#endif
