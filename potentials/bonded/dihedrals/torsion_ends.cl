// The weighted 1-4 pair of dihedral_style charmm and charmmfsw, over the distance r between a dihedral's two ends:
//   E = weight (4 epsilon ((sigma / r)^12 - (sigma / r)^6) - shift + C q_i q_l / r (1 - r / r_c)^2)
// For each pair of atom types the table holds 4 epsilon (energy), sigma (distance) and shift (energy). inverse_cutoff
// is 1 / r_c, or 0 for the plain Coulomb energy. An implicit solvent divides that by r once more, and LAMMPS's force is
// then half its slope.
// MacKerell et al, J Phys Chem B, 102, 3586 (1998).
BONDED_PARAMETERS(TorsionEnds, "dihedrals/torsion_ends", 4) { accum weight, inverse_cutoff, is_implicit; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  GLOBAL const accum* pair = shape->table + 3 * (shape->type[0] * shape->atom_types + shape->type[3]);
  const ValueAndGradient r = length_between(shape, 3, 0);
  const accum inverse = 1 / r.value, ratio = pair[1] * inverse, cube = ratio * ratio * ratio, sixth = cube * cube;
  const accum bare = shape->charge[0] * shape->charge[3] * (LENGTH_UNIT * inverse) * (p.is_implicit != 0 ? inverse : 1),
              r_over_cutoff = r.value * p.inverse_cutoff;
  shape->coulomb_energy = p.weight * bare * (1 - r_over_cutoff) * (1 - r_over_cutoff);
  return function_of(
      r, p.weight * (pair[0] * sixth * (sixth - 1) - pair[2]) + shape->coulomb_energy,
      -p.weight * (pair[0] * sixth * (12 * sixth - 6) + bare * (1 - r_over_cutoff * r_over_cutoff)) * inverse);
}
#endif
