// Operations that choose the atoms on which a task acts, and the bias, which is the velocity that is not thermal.
#pragma once

SHARED_STRUCT(SelectGroups) { int bits; };

// The shape is the part of a block where the squares of the distances from `center`, along the axes whose bits are set
// in `round_axes`, add up to at most `largest_square`. It has been moved by `shift`.
SHARED_STRUCT(TestShape) {
  coord low[3], high[3], center[3], shift[3];
  accum largest_square;
  int round_axes, inverted;
};

SHARED_STRUCT(BiasAxes) { int axes; };
SHARED_STRUCT(BiasUniformly) { accum velocity[3]; };

SHARED_STRUCT(BiasByFlow) {
  coord origin[3];
  accum gradient[6];
};

#ifdef DEVICE
#include "kernels/ops/regions/rounding.h"

DEVICE void select_groups(const SelectGroups p, Atom* atom) { atom->selected = (atom->groups & p.bits) != 0; }

// Pushes onto the atom's stack of tests whether it is inside the shape or, with `inverted`, outside it.
DEVICE void test_shape(const TestShape p, Atom* atom) {
  const coord3 x = coord_difference(atom->position, COORD3_OF(p.shift));
  const accum3 radial = on_axes(p.round_axes, displacement(COORD3_OF(p.center), x), make_accum3(0, 0, 0));
  const bool inside =
      is_between(COORD3_OF(p.low), x, COORD3_OF(p.high)) && unfused_dot(radial, radial) <= p.largest_square;
  atom->inside = atom->inside << 1 | (inside != (p.inverted != 0));
}

// Deselects the atom unless it passed the last test.
DEVICE void select_inside(Atom* atom) { atom->selected = atom->inside & 1; }

// Counts the whole velocity as bias if the atom failed the last test.
DEVICE void bias_outside(Atom* atom) {
  if (!(atom->inside & 1)) atom->bias = atom->velocity;
}

// Counts the components of the velocity whose bit is set in `axes` as bias.
DEVICE void bias_axes(const BiasAxes p, Atom* atom) { atom->bias = on_axes(p.axes, atom->velocity, atom->bias); }

DEVICE void bias_uniformly(const BiasUniformly p, Atom* atom) { atom->bias = ACCUM3_OF(p.velocity); }

// Adds a linear flow to the bias: bias += gradient (x - origin).
DEVICE void bias_by_flow(const BiasByFlow p, Atom* atom) {
  const accum3 d = displacement(COORD3_OF(p.origin), atom->position);
  atom->bias = add_scaled(atom->bias, 1, BOX_MATRIX_TIMES(p.gradient, d));
}

#endif
