// Tests a point against any region, from a table of its nodes.
#pragma once

// The table starts `offset` bytes into the operation's array.
SHARED_STRUCT(TestRegion) { int offset; };

#ifdef DEVICE
#include "kernels/ops/regions/records.h"
#include "kernels/ops/regions/rounding.h"

typedef GLOBAL const RegionNode* NodePointer;

DEVICE NodePointer region_table(GLOBAL const accum* tables, const int offset) {
  return (NodePointer)(tables + offset / sizeof(accum));
}

DEVICE coord coord_along(const coord3 x, const int axis) { return axis == 0 ? x.x : axis == 1 ? x.y : x.z; }

// Turns a point about the shape's axis of rotation, by the angle with this sine and the shape's cosine.
DEVICE coord3 turned_with(const NodePointer shape, const accum sine, const coord3 x) {
  const accum3 axis = ACCUM3_OF(shape->rotation_axis), arm = displacement(COORD3_OF(shape->pivot), x);
  const accum3 along = unfused_scaled(unfused_dot(arm, axis), axis), across = add_scaled(arm, -1, along);
  const accum3 turned =
      add_scaled(unfused_scaled(shape->cosine, across), 1, unfused_scaled(sine, unfused_cross(axis, across)));
  return moved_by(moved_by(COORD3_OF(shape->pivot), 1, along), 1, turned);
}

// Returns where a point lies once the shape's move and rotation are undone.
DEVICE coord3 in_frame_of(const NodePointer shape, const coord3 x) {
  const coord3 unmoved = coord_difference(x, COORD3_OF(shape->shift));
  return shape->rotates ? turned_with(shape, -shape->sine, unmoved) : unmoved;
}

// Returns the vector to a point from a sphere's center, or from the axis of a cylinder or cone. A block's is 0.
DEVICE accum3 radial_vector(const NodePointer shape, const coord3 x) {
  const int axes = shape->style == REGION_BLOCK ? 0 : shape->style == REGION_SPHERE ? 7 : 7 ^ 1 << shape->axis;
  return on_axes(axes, displacement(COORD3_OF(shape->center), x), make_accum3(0, 0, 0));
}

// These two measure along a cone's axis, from its low end.
DEVICE accum height_in_cone(const NodePointer cone, const coord3 x) {
  return to_length(coord_along(x, cone->axis) - cone->low[cone->axis]);
}
DEVICE accum length_of_cone(const NodePointer cone) {
  return to_length(cone->high[cone->axis] - cone->low[cone->axis]);
}

// Returns the radius of a sphere or cylinder, or that of a cone at the point's height. A block's is 0.
DEVICE accum radius_beside(const NodePointer shape, const coord3 x) {
  if (shape->style != REGION_CONE) return shape->size[0];
  return shape->size[0] + height_in_cone(shape, x) * (shape->size[1] - shape->size[0]) / length_of_cone(shape);
}

// Returns an ellipsoid's semiaxes, each longer by `margin`, in units of LENGTH_UNIT. An ellipse's third is 1.
DEVICE accum3 semiaxes_with(const NodePointer shape, const accum margin) {
  return make_accum3((shape->size[0] + margin) / LENGTH_UNIT, (shape->size[1] + margin) / LENGTH_UNIT,
                     shape->style == REGION_ELLIPSE ? 1 : (shape->size[2] + margin) / LENGTH_UNIT);
}

// Returns the vector from an ellipsoid's center to a point, in units of LENGTH_UNIT, so that sixth powers fit a float.
DEVICE accum3 arm_in_ellipsoid(const NodePointer shape, const coord3 x) {
  const accum3 arm = scaled(ACCUM(1.0) / LENGTH_UNIT, displacement(COORD3_OF(shape->center), x));
  return make_accum3(arm.x, arm.y, shape->style == REGION_ELLIPSE ? 0 : arm.z);
}

// Returns (b c x)^2 + (a c y)^2 + (a b z)^2 - (a b c)^2, which is positive outside the ellipsoid with semiaxes `e`.
DEVICE accum ellipsoid_excess(const accum3 e, const accum3 arm) {
  const accum3 weighted = make_accum3(e.y * e.z * arm.x, e.x * e.z * arm.y, e.x * e.y * arm.z);
  return unfused_dot(weighted, weighted) - unfused_product(e.x * e.x * e.y * e.y * e.z, e.z);
}

DEVICE accum height_over_plane(const NodePointer plane, const coord3 x) {
  return unfused_dot(displacement(COORD3_OF(plane->center), x), ACCUM3_OF(plane->normals[0]));
}

// Returns whether a point in the shape's own frame is inside it or on its surface.
DEVICE bool shape_contains(const NodePointer shape, const coord3 x) {
  if (shape->style <= REGION_CONE) {
    if (!is_between(COORD3_OF(shape->low), x, COORD3_OF(shape->high))) return false;
    const accum3 radial = radial_vector(shape, x);
    return shape->style == REGION_BLOCK || sqrt(unfused_dot(radial, radial)) <= radius_beside(shape, x);
  }
  if (shape->style == REGION_PLANE) return height_over_plane(shape, x) >= 0;
  if (shape->style != REGION_PRISM) return ellipsoid_excess(semiaxes_with(shape, 0), arm_in_ellipsoid(shape, x)) <= 0;
  const accum3 arm = displacement(COORD3_OF(shape->low), x);
  for (int edge = 0; edge < 3; ++edge) {
    const accum fraction = unfused_dot(ACCUM3_OF(shape->inverse_edges[edge]), arm);
    if (!(fraction >= 0 && fraction <= 1)) return false;
  }
  return true;
}

// Returns whether a point matches the region that starts at the node `first`.
DEVICE bool region_matches(const NodePointer nodes, const int first, const coord3 x) {
  int next = first;
  while (next < nodes[first].end) {
    const NodePointer node = nodes + next;
    const bool decides = node->if_inside != node->if_outside;
    next = decides && shape_contains(node, in_frame_of(node, x)) ? node->if_inside : node->if_outside;
  }
  return next == nodes[first].if_match;
}

// Pushes onto the atom's stack of tests whether it matches the region.
DEVICE void test_region(const TestRegion p, Atom* atom, GLOBAL accum* tables) {
  atom->inside = atom->inside << 1 | region_matches(region_table(tables, p.offset), 0, atom->position);
}

#endif
