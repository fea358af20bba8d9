// bond_style table, whose intervals start at index `first` and at the length `shortest`. As in LAMMPS, a bond may lie
// up to one interval outside its nodes.
#include "potentials/bonded/tabulated.cl"

BONDED_PARAMETERS(TabulatedBond, "bonds/tabulated_bond", 2) { accum first, count, shortest, intervals_per_length; };

#ifdef DEVICE
DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const ValueAndGradient r = length_between(shape, 1, 0);
  const accum place = (r.value - p.shortest) * p.intervals_per_length;
  if (place <= -1) raise_fault(shape->faults, FAULT_BOND_BELOW_TABLE, r.value);
  if (place >= p.count) raise_fault(shape->faults, FAULT_BOND_BEYOND_TABLE, r.value);
  return tabulated(r, place, shape->table + (int)p.first, p.count);
}
#endif
