// CHARMM's cross term of fix cmap, over five atoms in a row. With phi the dihedral angle of the first four and psi that
// of the last four, E(phi, psi) is the bicubic Hermite interpolation of a periodic grid. As in LAMMPS, a term counts
// for nothing while two of its consecutive bonds are nearly in line.
//
// The grid starts at index `first` of the table, and at -180 degrees, with psi fastest. Each node has four energies:
// E, dE/dphi, dE/dpsi and d2E/dphi dpsi, with the angles measured in grid spacings.
// Buck, Bouguet-Bonnet, Pastor, MacKerell Jr., Biophys J, 90, L36 (2006).
BONDED_PARAMETERS(CorrectionMap, "dihedrals/correction_map", 5) { accum first; };

// A grid has so many nodes along each angle.
enum { MAP_NODES = 24 };

#ifdef DEVICE
#define SPACINGS_PER_RADIAN (MAP_NODES / (2 * HALF_TURN))

// Holds the weights that the two nodes around an angle have, and the weights' derivatives by the angle in radians. In
// both, the first index is the node, and the second is 0 for its value and 1 for its slope.
typedef struct {
  int node[2];
  accum weight[2][2], slope[2][2];
} Hermite;

DEVICE Hermite hermite_at(const Torsion torsion) {
  const accum place = atan2(torsion.sine, torsion.cosine) * SPACINGS_PER_RADIAN + MAP_NODES / 2;
  const int below = max(0, min((int)place, MAP_NODES - 1));
  const accum t = place - below, s = 1 - t, rate = SPACINGS_PER_RADIAN;
  const Hermite h = {{below, (below + 1) % MAP_NODES},
                     {{s * s * (1 + 2 * t), t * s * s}, {t * t * (1 + 2 * s), -t * t * s}},
                     {{-6 * t * s * rate, s * (1 - 3 * t) * rate}, {6 * t * s * rate, t * (1 - 3 * s) * rate}}};
  return h;
}

// Returns whether the two bonds at a member span less than LAMMPS's least area, 0.01 in the host's units.
DEVICE bool is_straight_at(const Shape* shape, const int k) {
  const accum3 normal = cross_product(arm(shape, k - 1, k), arm(shape, k, k + 1));
  return squared_length(scaled((accum)LENGTH_UNIT * LENGTH_UNIT, normal)) < ACCUM(0.0001);
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  if (is_straight_at(shape, 1) || is_straight_at(shape, 2) || is_straight_at(shape, 3)) return constant_value(0);
  const Torsion phi = torsion_from(shape, 0), psi = torsion_from(shape, 1);
  const Hermite u = hermite_at(phi), v = hermite_at(psi);
  accum energy = 0, by_phi = 0, by_psi = 0;
#pragma unroll
  for (int k = 0; k < 16; ++k) {
    const int a = k >> 3, b = k >> 2 & 1, of_phi = k & 1, of_psi = k >> 1 & 1;
    const accum datum = shape->table[(int)p.first + 4 * (u.node[a] * MAP_NODES + v.node[b]) + (k & 3)];
    energy += datum * u.weight[a][of_phi] * v.weight[b][of_psi];
    by_phi += datum * u.slope[a][of_phi] * v.weight[b][of_psi];
    by_psi += datum * u.weight[a][of_phi] * v.slope[b][of_psi];
  }
  return plus(function_of(phi.angle, energy, by_phi), function_of(psi.angle, 0, by_psi));
}
#endif
