// Operations that choose the atoms on which a task acts, and the bias, which is the velocity that is not thermal.
#pragma once

SHARED_STRUCT(SelectGroups) { int bits; };

// The shape is the part of a block where the weighted squares of the distances from `center` add up to at most 1.
SHARED_STRUCT(TestShape) {
  coord low[3], high[3], center[3];
  accum inverse_radius[3];
  int inverted;
};

SHARED_STRUCT(JoinTests) { int count, needs_all, inverted; };
SHARED_STRUCT(BiasAxes) { int axes; };
SHARED_STRUCT(BiasUniformly) { accum velocity[3]; };

SHARED_STRUCT(BiasByFlow) {
  coord origin[3];
  accum gradient[6];
};

#ifdef DEVICE

DEVICE void select_groups(const SelectGroups p, Atom* atom) { atom->selected = (atom->groups & p.bits) != 0; }

// Pushes onto the atom's stack of tests whether it is inside the shape or, with `inverted`, outside it.
DEVICE void test_shape(const TestShape p, Atom* atom) {
  const coord3 x = atom->position;
  const accum3 d = displacement(COORD3_OF(p.center), x);
  const accum3 ratio = make_accum3(d.x * p.inverse_radius[0], d.y * p.inverse_radius[1], d.z * p.inverse_radius[2]);
  const bool inside = x.x >= p.low[0] && x.x <= p.high[0] && x.y >= p.low[1] && x.y <= p.high[1] && x.z >= p.low[2] &&
                      x.z <= p.high[2] && squared_length(ratio) <= 1;
  atom->inside = atom->inside << 1 | (inside != (p.inverted != 0));
}

// Replaces the last `count` tests on the stack by their intersection or their union.
DEVICE void join_tests(const JoinTests p, Atom* atom) {
  const uint all = (1u << p.count) - 1, found = atom->inside & all;
  const bool inside = p.needs_all ? found == all : found != 0;
  atom->inside = atom->inside >> p.count << 1 | (inside != (p.inverted != 0));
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
