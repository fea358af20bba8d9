// The tables of bond_style, angle_style and dihedral_style table. On each of `count` equal intervals, the energy and
// its slope are cubics of their own, since LAMMPS interpolates the two apart. potentials/bonded/tables.h writes them.
#pragma once

#ifdef DEVICE
// `place` is x in intervals from the table's start. The first and the last cubic go on beyond their ends.
DEVICE ValueAndGradient tabulated(const ValueAndGradient x, const accum place, GLOBAL const accum* cubics,
                                  const accum count) {
  const int interval = (int)fmin(fmax(place, ACCUM(0.0)), count - 1);
  GLOBAL const accum* c = cubics + 8 * interval;
  const accum t = place - interval;
  return function_of(x, c[0] + t * (c[1] + t * (c[2] + t * c[3])), c[4] + t * (c[5] + t * (c[6] + t * c[7])));
}
#endif
