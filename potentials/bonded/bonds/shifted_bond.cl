// bond_style harmonic/shift and harmonic/shift/cut:
//   E = K ((r - r0)^2 - (r_c - r0)^2)
// K is in energy/distance^2. With `is_cut`, a bond longer than r_c counts for nothing.
BONDED_PARAMETERS(ShiftedBond, "bonds/shifted_bond", 2) { accum k, r0, r_c, is_cut; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0);
  if (p.is_cut != 0 && r.value > p.r_c) return constant_value(0);
  return less(harmonic(less(r, p.r0), p.k), p.k * (p.r_c - p.r0) * (p.r_c - p.r0));
}
#endif
