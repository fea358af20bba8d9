// Operations that make walls for grains, as fix wall/gran and fix wall/gran/region do. The histories lie as the host
// has them, and the operation use_history_row comes first.
#pragma once

#ifdef DEVICE
#include "kernels/forces/contact/records.h"
#include "kernels/ops/regions/contacts.h"
#include "potentials/granular/granular.cl"
#endif

// A grain touches at most so many faces of a region at once.
enum { MOST_WALL_CONTACTS = 12 };
// These follow the axes 0 to 2, across which a pair of planes may lie.
enum { Z_CYLINDER = 3 };

// A history has `width` numbers. Where contacts outlast the overlap, the first says whether there is one.
SHARED_STRUCT(WallLaw) {
  MEMBER(GranularLaw) law;
  real timestep;
  int columns[HISTORY_SIZE];
  int width;
};

SHARED_STRUCT(UseHistoryRow) { int width; };

SHARED_STRUCT(TouchWall) {
  MEMBER(WallLaw) wall;
  coord low, high;
  accum cylinder_radius, velocity[3];
  int shape;
};

// The region's table starts `offset` bytes into the operation's array. A row of histories starts with their count, and
// each then follows the ID of its face. A grain with more than `most_contacts` raises the fault with `message`.
SHARED_STRUCT(TouchRegion) {
  MEMBER(WallLaw) wall;
  coord pivot[3];
  accum velocity[3], omega[3];
  int offset, most_contacts, message;
};

#ifdef DEVICE

DEVICE void use_history_row(const UseHistoryRow p, Atom* atom, GLOBAL accum* histories) {
  atom->row = histories + (int64)atom->host_index * p.width;
}

// Describes the nearest point of a wall. `offset` leads from there to the grain. The radius of curvature is 0 for a
// flat wall, and negative for a hollow one.
typedef struct {
  accum3 offset, velocity;
  accum distance, curvature_radius;
} WallPoint;

DEVICE real3 narrowed(const accum3 v) { return make_real3((real)v.x, (real)v.y, (real)v.z); }

DEVICE void clear_history(const WallLaw wall, GLOBAL accum* stored) {
  for (int k = 0; k < wall.width; ++k) stored[k] = 0;
}

// Adds the force and torque if the grain touches the wall, and leaves 1, the force and the offset in its tally.
DEVICE void touch_point(const WallLaw wall, const WallPoint point, Atom* atom, GLOBAL accum* stored) {
  const accum radius = atom->radius, curved = point.curvature_radius;
  Touch t;
  t.reduced_radius = curved == 0 ? radius : radius * curved / (radius + curved);
  t.overlap = radius - point.distance;
  const bool sticks = wall.law.normal_model == NORMAL_JKR;
  if (!(t.overlap > (sticks && stored[0] != 0 ? -reach_of_contact(wall.law, t.reduced_radius) : 0))) {
    clear_history(wall, stored);
    return;
  }
  t.normal = narrowed(scaled(1 / point.distance, point.offset));
  t.radius = radius, t.reduced_mass = atom->mass;
  t.velocity = narrowed(add_scaled(atom->velocity, -1, point.velocity));
  t.omega = narrowed(atom->omega), t.spin = narrowed(scaled(radius, atom->omega));
  t.timestep = wall.timestep, t.advances = t.is_wall = true;

  real numbers[HISTORY_SIZE];
#pragma unroll
  for (int k = 0; k < HISTORY_SIZE; ++k) numbers[k] = wall.columns[k] >= 0 ? stored[wall.columns[k]] : 0;
  History history = history_of(numbers);
  const ContactTerm term = contact_term(wall.law, t, &history);
  put_history(history, numbers);
#pragma unroll
  for (int k = 0; k < HISTORY_SIZE; ++k) {
    if (wall.columns[k] >= 0) stored[wall.columns[k]] = numbers[k];
  }
  if (sticks) stored[0] = 1;

  const accum3 force = make_accum3(term.force.x, term.force.y, term.force.z);
  atom->force = add_scaled(atom->force, 1, force);
  atom->torque = add_scaled(atom->torque, 1, make_accum3(term.torque.x, term.torque.y, term.torque.z));
  atom->tally[0] = 1;
  put_vector(atom->tally + 1, force), put_vector(atom->tally + 4, point.offset);
}

// Touches the nearer of two planes, or a cylinder around the z axis.
DEVICE void touch_wall(const TouchWall p, Atom* atom) {
  WallPoint point = {{0, 0, 0}, ACCUM3_OF(p.velocity), 0, 0};
  if (p.shape == Z_CYLINDER) {
    const accum3 radial = make_accum3(to_length(atom->position.x), to_length(atom->position.y), 0);
    const accum rho = sqrt(squared_length(radial)), gap = p.cylinder_radius - rho;
    point.offset = scaled(-gap / rho, radial);
    // As in LAMMPS, no contact holds across a gap here.
    point.distance = gap > atom->radius ? INFINITY : fabs(gap);
    point.curvature_radius = gap > 0 ? -2 * p.cylinder_radius : 2 * p.cylinder_radius;
  } else {
    const coord x = coord_along(atom->position, p.shape);
    const accum above = to_length(x - p.low), below = to_length(p.high - x);
    point.offset = along_axis(p.shape, above < below ? above : -below);
    point.distance = fabs(fmin(above, below));
  }
  touch_point(p.wall, point, atom, atom->row);
}

// Returns how many faces a shape has, as LAMMPS counts them.
DEVICE int face_count(const NodePointer shape) {
  if (shape->style == REGION_BLOCK || shape->style == REGION_PRISM) return 6;
  return shape->style == REGION_CYLINDER || shape->style == REGION_CONE ? 3 : 1;
}

// Describes a face by its code in contacts.h, and by LAMMPS's ID.
typedef struct {
  int code, id;
} Face;

// Returns the face that LAMMPS tries in this place, for a point inside the shape.
DEVICE Face inner_face(const NodePointer shape, const int place) {
  Face face = {place, place};
  if (shape->style == REGION_PRISM) face.code = 4 - place / 2 * 2 + place % 2;
  if (shape->style == REGION_SPHERE) face.code = CURVED_FACE;
  if (face_count(shape) == 3)
    face.code = place == 0 ? CURVED_FACE : 2 * shape->axis + place - 1, face.id = (place + 2) % 3;
  return face;
}

// Returns the radius of curvature that LAMMPS gives a contact of the point x, which is in the shape's frame.
DEVICE accum curvature_radius(const NodePointer shape, const bool from_inside, const int face, const coord3 x,
                              const Contact contact) {
  const accum radius = shape->size[0];
  if (shape->style == REGION_SPHERE) return from_inside ? -radius : radius;
  if (face_count(shape) != 3 || (from_inside && face != CURVED_FACE)) return 0;
  const accum3 radial = radial_vector(shape, x);
  const accum rho = sqrt(unfused_dot(radial, radial));
  if (shape->style == REGION_CYLINDER)
    return from_inside ? -2 * radius : shape->open_faces == 0 && rho > radius ? 2 * radius : 0;
  const accum radius_at_contact = radius_beside(shape, coord_difference(x, contact.offset));
  // A cap's rim belongs to the slant.
  const bool is_on_cap =
      !from_inside &&
      (!is_closed_face(shape, CURVED_FACE) ||
       (rho < radius_at_contact && contact.distance < contact_with_slant(shape, x, radial, rho).distance));
  return is_on_cap ? 0 : -2 * radius_at_contact;
}

// Lists a grain's contacts with a region, in LAMMPS's order.
typedef struct {
  int count;
  int ids[MOST_WALL_CONTACTS];
  accum3 offsets[MOST_WALL_CONTACTS];
  accum distances[MOST_WALL_CONTACTS], curvature_radii[MOST_WALL_CONTACTS];
} RegionContacts;

DEVICE void find_region_contacts(RegionContacts* found, const NodePointer nodes, const Atom* atom) {
  found->count = 0;
  for (int node = 0, faces_before = 0; node < nodes->end; ++node) {
    const NodePointer shape = nodes + node;
    if (shape->style >= REGION_UNION) continue;
    const coord3 x = in_frame_of(shape, atom->position);
    const bool from_inside = shape->wall_side != WALL_FACES_OUT && shape_encloses(shape, x);
    const int places = from_inside ? face_count(shape) : shape->wall_side != WALL_FACES_IN;
#pragma unroll 1
    for (int place = 0; place < places; ++place) {
      Face face = {0, 0};
      if (from_inside) face = inner_face(shape, place);
      const Contact contact = find_contact(shape, from_inside, face.code, x, atom->radius);
      if (contact.distance < 0) continue;
      const coord3 offset = offset_in_box(shape, contact.offset, x, atom->position);
      if (is_hidden_by_others(nodes, node, coord_difference(atom->position, offset))) continue;
      const int k = min(found->count++, MOST_WALL_CONTACTS - 1);
      found->ids[k] = faces_before + face.id, found->offsets[k] = vector_of(offset);
      found->distances[k] = contact.distance;
      found->curvature_radii[k] = curvature_radius(shape, from_inside, face.code, x, contact);
    }
    faces_before += face_count(shape);
  }
}

// Returns which of the contacts is with the face that has this ID, or -1.
DEVICE int contact_with_face(const RegionContacts* found, const accum id) {
  int k = found->count - 1;
  while (k >= 0 && found->ids[k] != id) --k;
  return k;
}

// Drops the histories of the faces that a grain has left, and starts one for each that it has reached.
DEVICE void renew_histories(const RegionContacts* found, const WallLaw wall, GLOBAL accum* row) {
  const int width = 1 + wall.width;
  GLOBAL accum* entries = row + 1;
  int count = (int)row[0];
  uint known = 0;
  for (int entry = 0; entry < count;) {
    const int k = contact_with_face(found, entries[entry * width]);
    if (k >= 0) {
      known |= 1u << k, ++entry;
    } else {
      --count;
      for (int n = 0; n < width; ++n) entries[entry * width + n] = entries[count * width + n];
    }
  }
  for (int k = 0; k < found->count; ++k) {
    if (known >> k & 1) continue;
    entries[count * width] = found->ids[k];
    clear_history(wall, entries + count++ * width + 1);
  }
  row[0] = count;
}

// Touches the surface of a region, after a test of the same region. A grain that fails the test is left as it is.
DEVICE void touch_region(const TouchRegion p, Atom* atom, GLOBAL accum* tables) {
  if (!(atom->inside & 1)) return;
  RegionContacts found;
  find_region_contacts(&found, region_table(tables, p.offset), atom);
  if (found.count > p.most_contacts) {
    raise_fault(fault_source(atom->status, atom->slot, -1, -1), FAULT_IN_FORMULA, (float)p.message);
    return;
  }
  const int width = 1 + p.wall.width;
  if (p.wall.width > 0) renew_histories(&found, p.wall, atom->row);
#pragma unroll 1
  for (int k = 0; k < found.count; ++k) {
    const accum3 arm = add_scaled(displacement(COORD3_OF(p.pivot), atom->position), -1, found.offsets[k]);
    const WallPoint point = {found.offsets[k],
                             add_scaled(ACCUM3_OF(p.velocity), 1, cross_product(ACCUM3_OF(p.omega), arm)),
                             found.distances[k], found.curvature_radii[k]};
    // LAMMPS takes the map from entries to contacts for its inverse, which it is for up to two contacts.
    const int entry = p.wall.width > 0 ? contact_with_face(&found, atom->row[1 + k * width]) : 0;
    touch_point(p.wall, point, atom, atom->row + 2 + entry * width);
  }
}

// Stores the last contact as the keyword `contacts` has it: 1, the force, the point on the wall and the grain's radius.
DEVICE void keep_wall_contact(Atom* atom, GLOBAL accum* rows) {
  GLOBAL accum* row = rows + 8 * (int64)atom->host_index;
  const accum touches = atom->tally[0];
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    row[1 + axis] = atom->tally[1 + axis];
    row[4 + axis] = touches != 0 ? to_length(coord_along(atom->position, axis)) - atom->tally[4 + axis] : 0;
  }
  row[0] = touches, row[7] = touches * atom->radius;
}

#endif
