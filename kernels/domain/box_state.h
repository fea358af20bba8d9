// The present box, and what follows from it. Matrices are upper triangular, as xx, yy, zz, xy, xz, yz.
#pragma once

#include "kernels/core/accum3.h"
#include "kernels/core/status.h"
#include "kernels/domain/records.h"

#define BOX_OF(status) SCALARS_AT(const BoxState, status, 0)

// Stores the matrix h whose columns are the box's edges.
DEVICE void find_edges(accum* h, const BoxBounds* box) {
#pragma unroll
  for (int k = 0; k < 3; ++k) h[k] = to_length(box->high[k] - box->low[k]), h[3 + k] = to_length(box->tilt[k]);
}

DEVICE void invert_triangle(accum* inverse, const accum* h) {
#pragma unroll
  for (int k = 0; k < 3; ++k) inverse[k] = inverse_of(h[k]);
  inverse[3] = -h[3] * inverse[0] * inverse[1];
  inverse[5] = -h[5] * inverse[1] * inverse[2];
  inverse[4] = -(h[4] * inverse[0] + h[5] * inverse[3]) * inverse[2];
}

// Stores how atoms keep their fractional coordinates while the box goes from one shape to another.
DEVICE void find_change(LOCAL BoxChange* change, const BoxBounds* from, const BoxBounds* to) {
  accum h[6], growth[6], inverse[6];
  find_edges(h, from);
  find_edges(growth, to);
  invert_triangle(inverse, h);
#pragma unroll
  for (int k = 0; k < 6; ++k) growth[k] -= h[k];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    change->origin[k] = from->low[k];
    change->shift[k] = to_length(to->low[k] - from->low[k]);
    change->matrix[k] = growth[k] * inverse[k];
  }
  change->matrix[3] = growth[0] * inverse[3] + growth[3] * inverse[1];
  change->matrix[4] = growth[0] * inverse[4] + growth[3] * inverse[5] + growth[4] * inverse[2];
  change->matrix[5] = growth[1] * inverse[5] + growth[5] * inverse[2];
}

// Returns where a point goes if it follows a change of the box.
DEVICE coord3 with_box(const coord3 point, const BoxChange change) {
  const accum3 d = displacement(COORD3_OF(change.origin), point);
  return moved_by(point, 1, add_scaled(ACCUM3_OF(change.shift), 1, BOX_MATRIX_TIMES(change.matrix, d)));
}

// Returns one of the box's corners. Bits 0, 1 and 2 of `corner` say which edges lead to it from the low one. The sums
// go in LAMMPS's order, since their rounding settles which of two corners has moved further.
DEVICE coord3 corner_of(const BoxBounds* box, const int corner) {
  const coord zero = 0;
  const bool a = corner & 1, b = corner & 2, c = corner & 4;
  return make_coord3(
      (a ? box->high[0] - box->low[0] : zero) + (b ? box->tilt[0] : zero) + (c ? box->tilt[1] : zero) + box->low[0],
      (b ? box->high[1] - box->low[1] : zero) + (c ? box->tilt[2] : zero) + box->low[1],
      (c ? box->high[2] - box->low[2] : zero) + box->low[2]);
}

DEVICE accum travel_of(const int corner, const BoxBounds* from, const BoxBounds* to) {
  return sqrt(squared_length(displacement(corner_of(from, corner), corner_of(to, corner))));
}

// Returns the travel of the two corners that LAMMPS takes off the skin. Rebuilds must fall on its steps, and there a
// corner that was once the farthest cannot come second.
DEVICE accum travel_of_corners(const BoxBounds* from, const BoxBounds* to, const bool is_triclinic) {
  if (!is_triclinic) return travel_of(0, from, to) + travel_of(7, from, to);
  accum farthest = 0, second = 0;
#pragma unroll
  for (int corner = 0; corner < 8; ++corner) {
    const accum travel = travel_of(corner, from, to);
    if (travel > farthest) {
      farthest = travel;
    } else {
      second = fmax(second, travel);
    }
  }
  return farthest + second;
}

// Brings all that follows from the box's bounds up to date.
DEVICE void complete_box(LOCAL BoxState* box) {
  const BoxBounds bounds = box->bounds, at_rebuild = box->at_rebuild;
  accum h[6], inverse[6];
  find_edges(h, &bounds);
  invert_triangle(inverse, h);
#pragma unroll
  for (int k = 0; k < 6; ++k) box->inverse[k] = inverse[k];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    box->periods.lattice.length[k] = box->has_lattice ? bounds.high[k] - bounds.low[k] : 0;
    box->periods.inverse_length[k] = box->has_images[k] ? inverse[k] : 0;
  }
  box->periods.lattice.xy = box->has_lattice ? bounds.tilt[0] : 0;
  box->periods.lattice.xz = box->has_lattice ? bounds.tilt[1] : 0;
  box->periods.lattice.yz = box->has_lattice ? bounds.tilt[2] : 0;
  const bool has_images = box->has_images[0] || box->has_images[1] || box->has_images[2];
  box->travel = has_images ? travel_of_corners(&at_rebuild, &bounds, box->is_triclinic) : 0;
}
