// CHARMM's cross term of fix cmap, over five atoms in a row. With phi the dihedral angle of the first four and psi that
// of the last four, E(phi, psi) is the bicubic Hermite interpolation of a periodic grid. As in LAMMPS, a term counts
// for nothing while two of its consecutive bonds are nearly in line.
//
// The grid starts at index `first` of the table, and at -180 degrees. Its derivatives are by angles that are measured
// in grid spacings.
// Buck, Bouguet-Bonnet, Pastor, MacKerell Jr., Biophys J, 90, L36 (2006).
#include "potentials/bonded/dihedrals/bicubic_patch.cl"

BONDED_PARAMETERS(CorrectionMap, "dihedrals/correction_map", 5) { accum first; };

// A grid has so many nodes along each angle.
enum { MAP_NODES = 24 };

#ifdef DEVICE
#define SPACINGS_PER_RADIAN (MAP_NODES / (2 * HALF_TURN))

DEVICE Hermite hermite_at(const Torsion torsion) {
  const accum place = atan2(torsion.sine, torsion.cosine) * SPACINGS_PER_RADIAN + MAP_NODES / 2;
  const int below = max(0, min((int)place, MAP_NODES - 1));
  return hermite_between(below, (below + 1) % MAP_NODES, place - below, 1, SPACINGS_PER_RADIAN);
}

// Returns whether the two bonds at a member span less than LAMMPS's least area, 0.01 in the host's units.
DEVICE bool is_straight_at(const Shape* shape, const int k) {
  const accum3 normal = cross_product(arm(shape, k - 1, k), arm(shape, k, k + 1));
  return squared_length(scaled((accum)LENGTH_UNIT * LENGTH_UNIT, normal)) < ACCUM(0.0001);
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  if (is_straight_at(shape, 1) || is_straight_at(shape, 2) || is_straight_at(shape, 3)) return constant_value(0);
  const Torsion phi = torsion_from(shape, 0), psi = torsion_from(shape, 1);
  return bicubic_patch(shape->table + (int)p.first, MAP_NODES, phi.angle, hermite_at(phi), psi.angle, hermite_at(psi));
}
#endif
