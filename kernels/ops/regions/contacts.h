// Finds where a point is near the surface of a shape. All points are in the shape's own frame. Where LAMMPS departs
// from the geometry, so does this; see docs/differences.md.
#pragma once

#include "kernels/ops/regions/match.cl"

// Describes the way from a point of the surface to the atom. A negative distance says that there is no contact.
typedef struct {
  accum distance;
  // This is a coord3 so that the point of a flat face is found again exactly, also in fixed point.
  coord3 offset;
} Contact;

DEVICE Contact make_contact(MEMBER_VALUE(accum) distance, MEMBER_VALUE(coord3) offset) {
  const Contact contact = {distance, offset};
  return contact;
}

DEVICE Contact no_contact(void) { return make_contact(-1, make_coord3(0, 0, 0)); }
DEVICE coord3 offset_of(const accum3 v) { return make_coord3(to_coord(v.x), to_coord(v.y), to_coord(v.z)); }
DEVICE accum3 vector_of(const coord3 offset) { return displacement(make_coord3(0, 0, 0), offset); }
DEVICE Contact contact_across(const coord3 offset) {
  return make_contact(sqrt(squared_length(vector_of(offset))), offset);
}
DEVICE Contact within_reach(const Contact contact, const accum reach) {
  return contact.distance < reach ? contact : no_contact();
}
// Returns the nearer of two contacts, and the first if they are equally near.
DEVICE Contact nearer_contact(const Contact first, const Contact second) {
  return first.distance < 0 || second.distance < first.distance ? second : first;
}

DEVICE coord3 with_coord(const coord3 x, const int axis, const coord value) {
  return make_coord3(axis == 0 ? value : x.x, axis == 1 ? value : x.y, axis == 2 ? value : x.z);
}

DEVICE bool is_closed_face(const NodePointer shape, const int face) { return (shape->open_faces >> face & 1) == 0; }

// Returns the point's coordinate, less that of a face which lies across an axis.
DEVICE coord offset_from_face(const NodePointer shape, const int face, const coord3 x) {
  return coord_along(x, face / 2) - (face % 2 ? shape->high : shape->low)[face / 2];
}

// Returns how far a point lies beyond the bounds along an axis, with a sign.
DEVICE coord offset_from_bounds(const NodePointer shape, const int axis, const coord x) {
  return x < shape->low[axis] ? x - shape->low[axis] : x > shape->high[axis] ? x - shape->high[axis] : 0;
}

// Returns the vector to `arm` from the nearest point of the segment from 0 to `edge`.
DEVICE accum3 away_from_segment(const accum3 edge, const accum3 arm) {
  return add_scaled(arm, -fmin(fmax(dot_product(arm, edge) / squared_length(edge), ACCUM(0.0)), ACCUM(1.0)), edge);
}

// Returns the contact with a cone's slanted side, for a point at the distance rho > 0 from the axis.
DEVICE Contact contact_with_slant(const NodePointer cone, const coord3 x, const accum3 radial, const accum rho) {
  const accum3 away = away_from_segment(make_accum3(length_of_cone(cone), cone->size[1] - cone->size[0], 0),
                                        make_accum3(height_in_cone(cone, x), rho - cone->size[0], 0));
  return contact_across(offset_of(add_scaled(along_axis(cone->axis, away.x), away.y / rho, radial)));
}

// Returns the contact with one face of a block, sphere, cylinder or cone, for a point inside it.
DEVICE Contact inner_contact(const NodePointer shape, const int face, const coord3 x) {
  if (face != CURVED_FACE) {
    const coord offset = offset_from_face(shape, face, x);
    // In LAMMPS, the caps of a cone along y push along z.
    const int axis = shape->style == REGION_CONE && shape->axis == 1 ? 2 : face / 2;
    return make_contact(fabs(to_length(offset)), with_coord(make_coord3(0, 0, 0), axis, offset));
  }
  const accum3 radial = radial_vector(shape, x);
  const accum rho = sqrt(unfused_dot(radial, radial)), radius = shape->size[0];
  if (rho == 0) return no_contact();
  if (shape->style == REGION_CONE) return contact_with_slant(shape, x, radial, rho);
  return make_contact(radius - rho, offset_of(unfused_scaled(1 - radius / rho, radial)));
}

// Returns the contact with the nearest closed face of a cone, for a point outside it.
DEVICE Contact contact_outside_cone(const NodePointer cone, const coord3 x, const accum3 radial, const accum rho,
                                    const accum cutoff) {
  if (rho == 0 || rho >= cone->size[2] + cutoff) return no_contact();
  Contact nearest = is_closed_face(cone, CURVED_FACE) ? contact_with_slant(cone, x, radial, rho) : no_contact();
  for (int end = 0; end < 2; ++end) {
    const int face = 2 * cone->axis + end;
    if (!is_closed_face(cone, face)) continue;
    const coord3 past_rim = offset_of(scaled(fmax(1 - cone->size[end] / rho, ACCUM(0.0)), radial));
    const Contact cap = contact_across(with_coord(past_rim, cone->axis, offset_from_face(cone, face, x)));
    // In LAMMPS, a cap of radius 0 voids the faces before it.
    nearest = cone->size[end] == 0 ? no_contact() : nearer_contact(nearest, cap);
  }
  return nearest;
}

// Returns the contact with the nearest closed face of a block, sphere, cylinder or cone, for a point that is not
// inside.
DEVICE Contact outer_contact(const NodePointer shape, const coord3 x, const accum cutoff) {
  const accum3 radial = radial_vector(shape, x);
  const accum rho = sqrt(unfused_dot(radial, radial)), radius = radius_beside(shape, x);
  const coord3 low = COORD3_OF(shape->low), high = COORD3_OF(shape->high);
  if (x.x > low.x && x.x < high.x && x.y > low.y && x.y < high.y && x.z > low.z && x.z < high.z &&
      (shape->style == REGION_BLOCK || rho < radius))
    return no_contact();
  if (shape->style == REGION_CONE) return contact_outside_cone(shape, x, radial, rho, cutoff);

  const coord3 beyond = make_coord3(offset_from_bounds(shape, 0, x.x), offset_from_bounds(shape, 1, x.y),
                                    offset_from_bounds(shape, 2, x.z));
  const coord3 from_side = rho > 0 ? moved_by(beyond, 1, unfused_scaled(1 - radius / rho, radial)) : beyond;
  const coord3 from_solid = rho > radius ? from_side : beyond;
  const Contact solid = contact_across(from_solid);
  if (shape->open_faces == 0 || !(solid.distance < cutoff)) return solid;

  const bool has_side = shape->style == REGION_CYLINDER && is_closed_face(shape, CURVED_FACE);
  Contact nearest = has_side && rho > 0 ? contact_across(from_side) : no_contact();
  for (int face = 0; face < CURVED_FACE; ++face) {
    if (!is_closed_face(shape, face)) continue;
    const coord3 from_face = with_coord(from_solid, face / 2, offset_from_face(shape, face, x));
    nearest = nearer_contact(nearest, contact_across(from_face));
  }
  // On the axis, the side has no nearest point, and LAMMPS finds a contact only with a cap that is nearer.
  if (!has_side || rho > 0) return nearest;
  return within_reach(nearest, sqrt(radius * radius + solid.distance * solid.distance));
}

DEVICE accum3 inward_normal(const NodePointer prism, const int face) {
  return scaled(face % 2 ? -1 : 1, ACCUM3_OF(prism->normals[face / 2]));
}

// Returns the vector to a point from the corner of a prism that lies on this face.
DEVICE accum3 arm_from_corner(const NodePointer prism, const int face, const coord3 x) {
  return displacement(COORD3_OF(face % 2 ? prism->high : prism->low), x);
}

// Returns how far a point lies on the inner side of the plane of one face of a prism.
DEVICE accum depth_under_face(const NodePointer prism, const int face, const coord3 x) {
  return unfused_dot(arm_from_corner(prism, face, x), inward_normal(prism, face));
}

// Returns the least of those depths, which is negative outside the prism.
DEVICE accum depth_in_prism(const NodePointer prism, const coord3 x) {
  accum least = INFINITY;
#pragma unroll 1
  for (int face = 0; face < CURVED_FACE; ++face) least = fmin(least, depth_under_face(prism, face, x));
  return least;
}

// Returns the contact with the nearest point of one face of a prism, which is a parallelogram.
DEVICE Contact contact_with_parallelogram(const NodePointer prism, const int face, const coord3 x) {
  const accum3 arm = arm_from_corner(prism, face, x), normal = inward_normal(prism, face);
  const accum depth = dot_product(arm, normal), sign = face % 2 ? -1 : 1;
  const accum3 foot = add_scaled(arm, -depth, normal);
  bool is_over_face = true;
  Contact nearest = no_contact();
#pragma unroll 1
  for (int side = 0; side < 4; ++side) {
    const int along = (face / 2 + 1 + side / 2) % 3, other = 3 - face / 2 - along;
    const accum fraction = sign * dot_product(ACCUM3_OF(prism->inverse_edges[along]), foot);
    is_over_face = is_over_face && fraction >= 0 && fraction <= 1;
    const accum3 from_start = add_scaled(arm, -sign * (side % 2), ACCUM3_OF(prism->edges[other]));
    const accum3 away = away_from_segment(scaled(sign, ACCUM3_OF(prism->edges[along])), from_start);
    nearest = nearer_contact(nearest, contact_across(offset_of(away)));
  }
  return is_over_face ? contact_across(offset_of(scaled(depth, normal))) : nearest;
}

DEVICE Contact contact_outside_prism(const NodePointer prism, const coord3 x, const accum cutoff) {
  Contact nearest = no_contact();
  const accum depth = depth_in_prism(prism, x);
  if (depth > 0 || depth <= -cutoff) return nearest;
#pragma unroll 1
  for (int face = 0; face < CURVED_FACE; ++face) {
    if (is_closed_face(prism, face)) nearest = nearer_contact(nearest, contact_with_parallelogram(prism, face, x));
  }
  return nearest;
}

// Divides each component, and gives 0 wherever the numerator is 0.
DEVICE accum3 ratios_or_zero(const accum3 top, const accum3 bottom) {
  return make_accum3(top.x == 0 ? 0 : top.x / bottom.x, top.y == 0 ? 0 : top.y / bottom.y,
                     top.z == 0 ? 0 : top.z / bottom.z);
}

// Returns the vector to the point y from the nearest point of the ellipsoid with semiaxes e, of which `shortest` is the
// least, m. That nearest point is x_k = e_k^2 y_k / (u + e_k^2 - m^2), where u >= 0 solves |x / e| = 1. Since 1 / |x /
// e| is concave in u and nearly linear, Newton's method rises to the root in a few steps.
DEVICE accum3 away_from_ellipsoid(const accum3 e, const int shortest, const accum3 y) {
  const accum m = component(e, shortest);
  const accum3 gap = make_accum3((e.x - m) * (e.x + m), (e.y - m) * (e.y + m), (e.z - m) * (e.z + m));
  const accum3 top = make_accum3(e.x * fabs(y.x), e.y * fabs(y.y), e.z * fabs(y.z));
  accum u = fmax(fmax(top.x - gap.x, top.y - gap.y), top.z == 0 ? 0 : fmax(top.z - gap.z, ACCUM(0.0)));
  accum3 bottom;
  accum square;
#pragma unroll 1
  for (int steps_left = 100;; --steps_left) {
    bottom = make_accum3(u + gap.x, u + gap.y, u + gap.z);
    const accum3 ratio = ratios_or_zero(top, bottom);
    square = squared_length(ratio);
    const accum next = u + (sqrt(square) - 1) * square / dot_product(ratio, ratios_or_zero(ratio, bottom));
    if (!(next > u) || steps_left == 0) break;
    u = next;
  }
  const accum3 away = scaled(u - m * m, ratios_or_zero(y, bottom));
  // Deep inside, a point on the plane across the shortest axis has two nearest points. LAMMPS takes the upper one.
  return u > 0 ? away : add_scaled(away, -1, along_axis(shortest, m * sqrt(fmax(1 - square, ACCUM(0.0)))));
}

// As in LAMMPS, the contact exists if the point lies between the ellipsoid and one whose semiaxes differ by the cutoff.
DEVICE Contact contact_with_ellipsoid(const NodePointer shape, const bool from_inside, const coord3 x,
                                      const accum cutoff) {
  const accum3 e = semiaxes_with(shape, 0), arm = arm_in_ellipsoid(shape, x);
  const accum excess = ellipsoid_excess(e, arm);
  const accum beyond_shell = ellipsoid_excess(semiaxes_with(shape, from_inside ? -cutoff : cutoff), arm);
  if (from_inside) {
    if (excess > 0 || squared_length(arm) == 0 || beyond_shell <= 0) return no_contact();
  } else {
    // LAMMPS stretches the point by an ellipse's third semiaxis in this one test.
    const accum stretch = shape->style == REGION_ELLIPSE ? shape->size[2] : 1;
    if (ellipsoid_excess(e, scaled(stretch, arm)) < 0 || beyond_shell >= 0) return no_contact();
  }
  return contact_across(offset_of(scaled(excess == 0 ? 0 : LENGTH_UNIT, away_from_ellipsoid(e, shape->axis, arm))));
}

// Returns whether a point can touch the shape's faces from inside.
DEVICE bool shape_encloses(const NodePointer shape, const coord3 x) {
  return shape->style == REGION_PRISM ? depth_in_prism(shape, x) >= 0 : shape_contains(shape, x);
}

// Returns how many contacts a point can have with the shape at once.
DEVICE int most_contacts(const NodePointer shape, const bool from_inside) {
  if (!from_inside) return 1;
  return shape->style <= REGION_CONE ? CURVED_FACE + 1 : shape->style == REGION_PRISM ? CURVED_FACE : 1;
}

// Returns one of those contacts. With `from_inside`, the shape must enclose the point.
DEVICE Contact find_contact(const NodePointer shape, const bool from_inside, const int face, const coord3 x,
                            const accum cutoff) {
  if (shape->style == REGION_ELLIPSOID || shape->style == REGION_ELLIPSE)
    return contact_with_ellipsoid(shape, from_inside, x, cutoff);
  Contact contact;
  if (from_inside && !is_closed_face(shape, face)) {
    contact = no_contact();
  } else if (shape->style == REGION_PLANE) {
    const accum height = height_over_plane(shape, x);
    contact =
        make_contact(from_inside ? height : -height, offset_of(unfused_scaled(height, ACCUM3_OF(shape->normals[0]))));
  } else if (shape->style != REGION_PRISM) {
    contact = from_inside ? inner_contact(shape, face, x) : outer_contact(shape, x, cutoff);
  } else if (from_inside) {
    const accum depth = depth_under_face(shape, face, x);
    contact = make_contact(depth, offset_of(unfused_scaled(depth, inward_normal(shape, face))));
  } else {
    contact = contact_outside_prism(shape, x, cutoff);
  }
  return within_reach(contact, cutoff);
}

// Returns whether another part of any compound above the shape hides this point of its surface.
DEVICE bool is_hidden_by_others(const NodePointer nodes, const int shape, const coord3 point) {
  for (int own = shape; own > 0; own = nodes[own].parent) {
    const int parent = nodes[own].parent;
    for (int other = parent + 1; other < nodes[parent].end; other = nodes[other].end) {
      if (other != own && (nodes[other].hides >> (int)region_matches(nodes, other, point) & 1)) return true;
    }
  }
  return false;
}

// Turns a contact's offset from the shape's own frame, where the atom is at `in_frame`, to the box's, where it is at
// `x`.
DEVICE coord3 offset_in_box(const NodePointer shape, const coord3 offset, const coord3 in_frame, const coord3 x) {
  if (!shape->rotates) return offset;
  const coord3 point = turned_with(shape, shape->sine, coord_difference(in_frame, offset));
  return coord_difference(x,
                          make_coord3(point.x + shape->shift[0], point.y + shape->shift[1], point.z + shape->shift[2]));
}
