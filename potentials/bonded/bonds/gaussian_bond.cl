// bond_style gaussian, the potential of gaussian_mixture.cl in the bond's length. Its peaks start at index `first`.
#include "potentials/bonded/gaussian_mixture.cl"

BONDED_PARAMETERS(GaussianBond, "bonds/gaussian_bond", 2) { accum kT, first, count; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  return gaussian_mixture(length_between(shape, 1, 0), p.kT, shape->table + (int)p.first, (int)p.count);
}
#endif
