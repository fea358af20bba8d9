// dihedral_style table, whose intervals start at index `first` and go once round from the angle 0.
#include "potentials/bonded/dihedrals/signed_torsion.cl"
#include "potentials/bonded/tabulated.cl"

BONDED_PARAMETERS(TabulatedTorsion, "dihedrals/tabulated_torsion", 4) { accum first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient phi = positive_torsion(shape);
  return tabulated(phi, phi.value * (p.count / FULL_TURN), shape->table + (int)p.first, p.count);
}
#endif
