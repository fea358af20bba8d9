// dihedral_style table/cut, a table as in tabulated_torsion.cl that fades as either bond angle straightens:
//   E = f(theta_a) f(theta_b) table(phi), with f(theta) = K (1 - (theta - theta1)^2 / (theta2 - theta1)^2)
// Below theta1, f is K. The angles are in radians.
// Salerno, Bernstein, J Chem Theory Comput, 14, 2219 (2018).
#include "potentials/bonded/dihedrals/signed_torsion.cl"
#include "potentials/bonded/tabulated.cl"

BONDED_PARAMETERS(FadingTorsion, "dihedrals/fading_torsion", 4) { accum first, count, k, theta1, theta2; };

#ifdef DEVICE
#define LEAST_FADING_SINE ACCUM(1e-7)

DEVICE ValueAndGradient fade(const BondedParameters p, const ValueAndGradient cosine) {
  const ValueAndGradient excess = less(angle_of(cosine, LEAST_FADING_SINE), p.theta1);
  const accum span = p.theta2 - p.theta1;
  return less(harmonic(excess, excess.value > 0 ? -p.k / (span * span) : 0), -p.k);
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const SignedTorsion torsion = signed_torsion(shape, LEAST_FADING_SINE);
  const accum sine = torsion.sine < 0 ? fmin(torsion.sine, -LEAST_FADING_SINE) : fmax(torsion.sine, LEAST_FADING_SINE);
  const ValueAndGradient phi = function_of(torsion.cosine, positive_angle(torsion.angle), -1 / sine);
  return times(times(fade(p, cosine_at(shape, 0, 1, 2)), fade(p, cosine_at(shape, 1, 2, 3))),
               tabulated(phi, phi.value * (p.count / FULL_TURN), shape->table + (int)p.first, p.count));
}
#endif
