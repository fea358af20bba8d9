// CHARMM's weighted pair of a torsion's two ends. For each pair of atom types the table holds 4 epsilon, sigma and a
// shift of the energy. Coulomb's energy is that of two charges over r, less its tangent at 1 / inverse_cutoff.
BONDED_PARAMETERS(TorsionEnds, "torsion_ends", 4) { accum weight, inverse_cutoff; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  GLOBAL const accum* pair = shape->table + 3 * (shape->type[0] * shape->atom_types + shape->type[3]);
  const ValueAndGradient r = length_between(shape, 3, 0);
  const accum inverse = 1 / r.value, ratio = pair[1] * inverse, cube = ratio * ratio * ratio, sixth = cube * cube;
  const accum bare = shape->charge[0] * shape->charge[3] * (LENGTH_UNIT * inverse), reach = r.value * p.inverse_cutoff;
  shape->coulomb_energy = p.weight * bare * (1 - reach) * (1 - reach);
  return function_of(r, p.weight * (pair[0] * sixth * (sixth - 1) - pair[2]) + shape->coulomb_energy,
                     -p.weight * (pair[0] * sixth * (12 * sixth - 6) + bare * (1 - reach * reach)) * inverse);
}
#endif
