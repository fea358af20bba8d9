// dihedral_style spherical, a sum over `count` products in the dihedral angle and the two bond angles:
//   E = sum of C (u - cos(K (phi - a))) (v - cos(L (theta1 - b))) (w - cos(M (theta2 - c)))
// From index `first`, the table holds C, K, a, u, L, b, v, M, c and w for each product. C is an energy, and the angles
// are in radians.
#include "potentials/bonded/dihedrals/signed_torsion.cl"

BONDED_PARAMETERS(SphericalTorsion, "dihedrals/spherical_torsion", 4) { accum first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient angles[3] = {positive_torsion(shape), angle_of(cosine_at(shape, 0, 1, 2), ACCUM(1e-7)),
                                      angle_of(cosine_at(shape, 1, 2, 3), ACCUM(1e-7))};
  accum energy = 0, slopes[3] = {0, 0, 0};
  for (int n = 0; n < (int)p.count; ++n) {
    GLOBAL const accum* row = shape->table + (int)p.first + 10 * n;
    accum factors[3], rises[3];
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      const accum phase = row[3 * k + 1] * (angles[k].value - row[3 * k + 2]) / HALF_TURN;
      factors[k] = row[3 * k + 3] - cospi(phase), rises[k] = row[3 * k + 1] * sinpi(phase);
    }
    energy += row[0] * factors[0] * factors[1] * factors[2];
#pragma unroll
    for (int k = 0; k < 3; ++k) slopes[k] += row[0] * rises[k] * factors[(k + 1) % 3] * factors[(k + 2) % 3];
  }
  // LAMMPS takes this style's virial with the first bond reversed, and the loop takes it from these places.
  shape->place[0] = scaled(-1, shape->place[0]);
  return plus(function_of(angles[0], energy, slopes[0]),
              plus(function_of(angles[1], 0, slopes[1]), function_of(angles[2], 0, slopes[2])));
}
#endif
