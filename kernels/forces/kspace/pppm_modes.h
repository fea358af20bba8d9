// What PPPM does to one mode of the transformed mesh. The equations are in lib/forces/kspace/pppm.h.
//
// Two real fields share each complex mesh. Their spectra are written for -k, so that a forward transform brings them
// back.
#pragma once

#include "kernels/core/records.h"
#include "kernels/forces/kspace/kvectors.h"

// A mode is a point of the transformed mesh, with the signed periods of its k-vector along each edge.
typedef struct {
  int index[3], periods[3];
} MeshMode;

DEVICE int point_count(const Mesh mesh) { return mesh.size[0] * mesh.size[1] * mesh.size[2]; }

enum { THIS_MODE, OPPOSITE_MODE };

// Returns the mode of a point, or the opposite one, whose indices are minus the point's. At half the mesh's size, that
// has the same periods.
DEVICE MeshMode mesh_mode(uint point, const int which, const Mesh mesh) {
  MeshMode mode;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const int size = mesh.size[axis], index = point % (uint)size;
    point /= (uint)size;
    mode.index[axis] = which == OPPOSITE_MODE && index > 0 ? size - index : index;
    mode.periods[axis] = 2 * mode.index[axis] < size ? mode.index[axis] : mode.index[axis] - size;
  }
  return mode;
}

DEVICE int point_of(const MeshMode mode, const Mesh mesh) {
  return (mode.index[2] * mesh.size[1] + mode.index[1]) * mesh.size[0] + mode.index[0];
}

DEVICE KVector vector_of(const MeshMode mode, const KSpaceBox box) {
  return kvector_of(mode.periods[0], mode.periods[1], mode.periods[2], box);
}

// Returns the four numbers that spline_records in lib/forces/kspace/pppm.cpp gives for a mode's index along an axis.
DEVICE real4 spline_record(const MeshMode mode, const int axis, const Mesh mesh, GLOBAL const real4* splines) {
  return splines[mode.index[axis] + (axis > 0 ? mesh.size[0] : 0) + (axis > 1 ? mesh.size[1] : 0)];
}

// Returns W(k_m)^2 / W(k)^2 along one axis: how much weaker the spline's squared transform is at an alias.
DEVICE real alias_weight(const int periods, const int alias_periods, const int order) {
  const real ratio = periods == alias_periods ? 1 : (real)periods / alias_periods;
  real weight = 1;
  for (int k = 0; k < order; ++k) weight *= ratio * ratio;
  return weight;
}

// Returns Hockney and Eastwood's optimal influence function, G(k), at a point.
DEVICE real influence_at(const int point, const KSpaceBox box, const Mesh mesh, const int order,
                         GLOBAL const real4* splines) {
  const MeshMode mode = mesh_mode(point, THIS_MODE, mesh);
  const accum3 k = exact_kvector_of(mode.periods[0], mode.periods[1], mode.periods[2], box);
  // The count of aliases is the CPU style's, from the edges h and their tilts.
  accum h[6];
  invert_triangle(h, box.inverse);
  const accum3 reach = make_accum3(mesh.aliases_per_length[0], mesh.aliases_per_length[1], mesh.aliases_per_length[2]);
  const int aliases[3] = {(int)(h[0] * reach.x), (int)(fabs(h[3]) * reach.x + h[1] * reach.y),
                          (int)(fabs(h[4]) * reach.x + fabs(h[5]) * reach.y + h[2] * reach.z)};
  // A box that has burst must not keep the device busy for hours.
  if ((uint)(aliases[0] | aliases[1] | aliases[2]) >= 128) return 0;
  accum sum = 0;
  for (int c = -aliases[2]; c <= aliases[2]; ++c) {
    for (int b = -aliases[1]; b <= aliases[1]; ++b) {
      for (int a = -aliases[0]; a <= aliases[0]; ++a) {
        const int x = mode.periods[0] + a * mesh.size[0], y = mode.periods[1] + b * mesh.size[1];
        const int z = mode.periods[2] + c * mesh.size[2];
        const accum3 q = exact_kvector_of(x, y, z, box);
        sum += dot_product(k, q) * response_to(q, box) * alias_weight(mode.periods[0], x, order) *
               alias_weight(mode.periods[1], y, order) * alias_weight(mode.periods[2], z, order);
      }
    }
  }
  for (int axis = 0; axis < 3; ++axis) sum *= spline_record(mode, axis, mesh, splines).x;
  return point == 0 ? 0 : sum / squared_length(k);
}

// Returns the conjugate of `charge`, times re + i im.
DEVICE Complex weighted_conjugate(const Complex charge, const real re, const real im) {
  const Complex result = {charge.re * re + charge.im * im, charge.re * im - charge.im * re};
  return result;
}

// Holds one mode of the two meshes that gather_forces reads.
typedef struct {
  Complex first, second;
} FieldModes;

// Returns the fields of a mode of the charges. With `is_analytic`, the second is the potential. Only the real part of
// each field counts, so each mode's factor is averaged with its opposite's.
DEVICE FieldModes fields_of(const Complex charge, const int point, const bool is_analytic, const KSpaceBox box,
                            const Mesh mesh, GLOBAL const real* influence) {
  const MeshMode opposite = mesh_mode(point, OPPOSITE_MODE, mesh);
  const KVector k = vector_of(mesh_mode(point, THIS_MODE, mesh), box), q = vector_of(opposite, box);
  const real own = influence[point] / 2, other = influence[point_of(opposite, mesh)] / 2;
  FieldModes fields;
  fields.first = weighted_conjugate(charge, other * q.y - own * k.y, own * k.x - other * q.x);
  fields.second = weighted_conjugate(charge, 0, is_analytic ? own + other : own * k.z - other * q.z);
  return fields;
}

// Adds a mode's energy, G(k) |rho(k)|^2 / 2, and its virial to `sums`.
DEVICE void tally_mode(accum* sums, const Complex charge, const int point, const KSpaceBox box, const Mesh mesh,
                       GLOBAL const real* influence) {
  real tally[TALLY_COUNT];
  tally_kvector(tally, influence[point] * (charge.re * charge.re + charge.im * charge.im) / 2,
                vector_of(mesh_mode(point, THIS_MODE, mesh), box), box);
#pragma unroll
  for (int column = 0; column < TALLY_COUNT; ++column) sums[column] += tally[column];
}
