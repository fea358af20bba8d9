// fix amoeba/bitorsion, over five atoms in a row. With phi the dihedral angle of the first four and psi that of the
// last four, E(phi, psi) is interpolated on a grid, whose nodes need not be evenly spaced. Beyond the grid, the
// outermost patch goes on.
//
// If the middle atom is chiral, the sixth member is the higher ranked of its two other neighbors. On the side where
// that makes the atom the mirror image of the grid's, the energy is E(-phi, -psi).
//
// From index `first` on, the table has the nodes' phi, then their psi, both in degrees, and then the grid.
// Ponder et al, J Phys Chem B, 114, 2549-2564 (2010).
#include "potentials/bonded/dihedrals/bicubic_patch.cl"

BONDED_PARAMETERS(Bitorsion, "amoeba/bitorsion", 6) { accum first, rows, columns, is_chiral; };

#ifdef DEVICE
#define NUM_ONLOOKERS 1
#define DEGREES_PER_RADIAN (180 / HALF_TURN)

// Returns the weights at `sign` times a dihedral angle, among `count` nodes in rising order.
DEVICE Hermite hermite_among(GLOBAL const accum* nodes, const int count, const Torsion torsion, const accum sign) {
  const accum degrees =
      (torsion.sine < 0 ? -sign : sign) * DEGREES_PER_RADIAN * atan2(fabs(torsion.sine), torsion.cosine);
  int below = 0;
  for (int k = 1; k < count - 1; ++k) below += nodes[k] <= degrees;
  const accum width = nodes[below + 1] - nodes[below];
  return hermite_between(below, below + 1, (degrees - nodes[below]) / width, width, sign * DEGREES_PER_RADIAN);
}

// An angle is not defined while two of its bonds are in line.
DEVICE bool is_defined(const Torsion torsion) { return torsion.cosine != 0 || torsion.sine != 0; }

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const Torsion phi = torsion_from(shape, 0), psi = torsion_from(shape, 1);
  if (!is_defined(phi) || !is_defined(psi)) return constant_value(0);
  const accum volume = dot_product(arm(shape, 2, 5), cross_product(arm(shape, 2, 1), arm(shape, 2, 3)));
  const accum sign = p.is_chiral != 0 && volume < 0 ? -1 : 1;
  const int rows = (int)p.rows, columns = (int)p.columns;
  GLOBAL const accum* nodes = shape->table + (int)p.first;
  return bicubic_patch(nodes + rows + columns, columns, phi.angle, hermite_among(nodes, rows, phi, sign), psi.angle,
                       hermite_among(nodes + rows, columns, psi, sign));
}
#endif
