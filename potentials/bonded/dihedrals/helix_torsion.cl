// dihedral_style helix, whose three coefficients are energies:
//   E = A (1 - cos(phi)) + B (1 + cos(3 phi)) + C (1 + cos(phi + pi / 4))
// Guo and Thirumalai, J Mol Biol, 263, 323-343 (1996).
#include "potentials/bonded/dihedrals/signed_torsion.cl"

BONDED_PARAMETERS(HelixTorsion, "dihedrals/helix_torsion", 4) { accum A, B, C; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const SignedTorsion phi = signed_torsion(shape, LEAST_SINE);
  const accum c = phi.cosine.value, s = phi.sine, half_root = ACCUM(0.70710678118654752440);
  const accum energy = p.B * (1 + c * (4 * c * c - 3)) + p.C * (1 + half_root * (c - s));
  const accum slope = -3 * p.B * s * (4 * c * c - 1) - p.C * half_root * (c + s);
  return plus(function_of(phi.cosine, p.A * (1 - c), -p.A), function_of_torsion(phi, energy, slope));
}
#endif
