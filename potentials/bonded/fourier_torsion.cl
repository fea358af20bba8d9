// E = offset + a Fourier series in the torsion angle, whose coefficients are in the table.
BONDED_PARAMETERS(FourierTorsion, "fourier_torsion", 4) { accum offset, first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return less(fourier_series(shape, torsion_of(shape), (int)p.first, (int)p.count), -p.offset);
}
#endif
