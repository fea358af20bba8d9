// bond_style harmonic/restrain, whose rest length r0 is the distance of the two atoms when the style first ran:
//   E = K (r - r0)^2
// K is in energy/distance^2. The table holds those first positions by atom ID, from 1. As in LAMMPS, their nearest
// image is taken in the present box.
#ifdef DEVICE
#include "kernels/domain/box.h"
#include "kernels/domain/box_state.h"
#endif

BONDED_PARAMETERS(RestrainedBond, "bonds/restrained_bond", 2) { accum k; };

#ifdef DEVICE
DEVICE coord3 first_position(const Shape* shape, const int member) {
  GLOBAL const accum* x = shape->table + 3 * (int64)(id_of_member(shape, member) - 1);
  return make_coord3(to_coord(x[0]), to_coord(x[1]), to_coord(x[2]));
}

DEVICE ValueAndGradient bonded_energy(const BondedParameters p, Shape* shape) {
  const accum3 rest =
      nearest_displacement(first_position(shape, 1), first_position(shape, 0), BOX_OF(shape->faults.status)->periods);
  return harmonic(less(length_between(shape, 1, 0), LENGTH_UNIT * sqrt(squared_length(scaled(1 / LENGTH_UNIT, rest)))),
                  p.k);
}
#endif
