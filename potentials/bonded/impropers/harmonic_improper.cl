// improper_style harmonic:
//   E = K (chi - chi0)^2
// chi is the four atoms' dihedral angle without its sign. chi0 is in radians, and K in energy/radian^2.
BONDED_PARAMETERS(HarmonicImproper, "impropers/harmonic_improper", 4) { accum k, chi0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  // Here LAMMPS's floor is under the squares of the bond angles' sines.
  return harmonic(less(angle_of(torsion_cosine(shape, sqrt(LEAST_SINE)), LEAST_SINE), p.chi0), p.k);
}
#endif
