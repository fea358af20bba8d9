// Keeps the centers of rigid bodies with the box, with a thread for each.
#include "kernels/methods/rigid/body.h"

// Wraps the centers into the box along its periodic edges.
KERNEL wrap_bodies(const int count, const int slot, GLOBAL RigidBody* bodies, GLOBAL const Status* status) {
  if (thread_index() >= count || is_halted(status, slot)) return;
  GLOBAL RigidBody* body = bodies + thread_index();
  GLOBAL const BoxState* box = BOX_OF(status);
  const accum3 from_corner = displacement(COORD3_OF(box->bounds.low), COORD3_OF(body->center));
  const accum3 fractions = BOX_MATRIX_TIMES(box->inverse, from_corner);
  int crossed[3];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    // A fraction may round to 1 for a center that is just inside.
    const bool is_inside = !box->is_triclinic && body->center[axis] >= box->bounds.low[axis] &&
                           body->center[axis] < box->bounds.high[axis];
    crossed[axis] = box->has_images[axis] && !is_inside ? (int)floor(component(fractions, axis)) : 0;
    body->image[axis] += crossed[axis];
  }
  const Shift back = {-crossed[0], -crossed[1], -crossed[2]};
  const coord3 center = shifted(COORD3_OF(body->center), back, box->periods.lattice);
  SET_VECTOR(body->center, center);
}

// Moves the centers with the box. The anchors follow only its first change.
KERNEL carry_bodies(const int count, const int slot, const BodyCarriage carriage, GLOBAL RigidBody* bodies,
                    GLOBAL const Status* status) {
  if (thread_index() >= count || is_halted(status, slot)) return;
  GLOBAL RigidBody* body = bodies + thread_index();
  coord3 center = COORD3_OF(body->center);
  for (int k = 0; k < carriage.count; ++k) {
    const int offset = k == 0 ? carriage.offsets[0] : carriage.offsets[1];
    center = with_box(center, offset != 0 ? *SCALARS_AT(const BoxChange, status, offset) : carriage.given);
    if (k == 0) SET_VECTOR(body->anchor, center);
  }
  SET_VECTOR(body->center, center);
}
