// E = k (|phi| - phi0)^2, for the torsion angle phi.
BONDED_PARAMETERS(HarmonicImproper, "harmonic_improper", 4) { accum k, phi0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  // Here LAMMPS's floor is under the squares of the bond angles' sines.
  return harmonic(less(angle_of(torsion_cosine(shape, sqrt(LEAST_SINE)), LEAST_SINE), p.phi0), p.k);
}
#endif
