// dihedral_style cosine/shift/exp, the potential of exponential_well.cl around phi0. Where LAMMPS expands it, the term
// of the first order in a lacks a factor sin(phi0 - phi) in the force.
#include "potentials/bonded/exponential_well.cl"

BONDED_PARAMETERS(ExponentialTorsion, "dihedrals/exponential_torsion", 4) {
  accum depth, a, is_expanded, cosine0, sine0;
};

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const Torsion phi = torsion_of(shape);
  const accum cosine = phi.cosine * p.cosine0 + phi.sine * p.sine0, sine = phi.cosine * p.sine0 - phi.sine * p.cosine0;
  const Well well = exponential_well(cosine, p.depth, p.a, p.is_expanded != 0);
  return function_of(phi.angle, well.energy,
                     p.is_expanded != 0 ? -p.depth * (2 * sine + p.a * cosine) / 4 : well.slope * sine);
}
#endif
