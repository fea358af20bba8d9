// dihedral_style cosine/squared/restricted, the potential of restricted_bending.cl. K is an energy.
#include "potentials/bonded/restricted_bending.cl"

BONDED_PARAMETERS(RestrictedTorsion, "dihedrals/restricted_torsion", 4) { accum k, cosine0; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return restricted_bending(torsion_cosine(shape, LEAST_SINE), p.k, p.cosine0);
}
#endif
