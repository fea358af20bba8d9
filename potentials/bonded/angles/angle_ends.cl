// The repulsion of angle_style spica between an angle's two ends, which is their pair potential up to its minimum:
//   E = A / r^high - B / r^low - E_min, for r < r_min
// For each pair of atom types the table holds r_min, A / r_min^high, high, B / r_min^low, low and E_min. The types of
// angles make no difference.
// Shinoda, DeVane, Klein, Mol Sim, 33, 27-36 (2007).
BONDED_PARAMETERS(AngleEnds, "angles/angle_ends", 3) { accum unused; };

#ifdef DEVICE
DEVICE accum whole_power(const accum x, const int n) {
  accum power = 1;
  for (int k = 0; k < n; ++k) power *= x;
  return power;
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  GLOBAL const accum* pair = shape->table + 6 * (shape->type[0] * shape->atom_types + shape->type[2]);
  const ValueAndGradient r = length_between(shape, 2, 0);
  if (!(r.value < pair[0])) return constant_value(0);
  const accum repulsion = pair[1] * whole_power(pair[0] / r.value, (int)pair[2]);
  const accum attraction = pair[3] * whole_power(pair[0] / r.value, (int)pair[4]);
  return function_of(r, repulsion - attraction - pair[5], (pair[4] * attraction - pair[2] * repulsion) / r.value);
}
#endif
