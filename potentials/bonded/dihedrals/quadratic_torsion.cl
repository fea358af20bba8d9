// dihedral_style quadratic:
//   E = K (phi - phi0)^2
// phi0 is in radians, and K in energy/radian^2. The difference is taken the shorter way round.
#include "potentials/bonded/dihedrals/signed_torsion.cl"

BONDED_PARAMETERS(QuadraticTorsion, "dihedrals/quadratic_torsion", 4) { accum k, phi0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const SignedTorsion phi = signed_torsion(shape, LEAST_SINE);
  accum twist = phi.angle - p.phi0;
  if (fabs(twist) > HALF_TURN) twist -= twist > 0 ? FULL_TURN : -FULL_TURN;
  return function_of_torsion(phi, p.k * twist * twist, 2 * p.k * twist);
}
#endif
