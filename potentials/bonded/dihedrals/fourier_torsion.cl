// dihedral_style harmonic, fourier, charmm and charmmfsw, as one Fourier series in the dihedral angle:
//   E = offset + sum of a_n cos(n phi) + b_n sin(n phi), for n from 1 to count
// The table holds a_1, b_1, a_2, ... from index `first`. These and offset are energies. CHARMM's 1-4 pair is in
// torsion_ends.cl.
BONDED_PARAMETERS(FourierTorsion, "dihedrals/fourier_torsion", 4) { accum offset, first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return less(fourier_series(shape, torsion_of(shape), (int)p.first, (int)p.count), -p.offset);
}
#endif
