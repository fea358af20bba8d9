// Gathers PPPM's fields from the mesh at each charge.
#include "kernels/core/records.h"
#include "kernels/forces/kspace/pppm_stencil.h"

// A Reading holds two fields at an atom, and the gradient of the second for each mesh step.
typedef struct {
  real first, second;
  KVector gradient;
} Reading;

// Interpolates the two fields of a complex mesh at `place`, which is in mesh steps. With several threads for an atom,
// each takes one plane of its stencil, and the caller adds them up.
DEVICE Reading read_off(GLOBAL const Complex* fields, const accum3 place, const Mesh mesh) {
  const Stencils s = stencils_at(place, mesh);
  const Stencil x = s.along[0], y = s.along[1];
  Stencil z = s.along[2];
  Reading sum = {0, 0, {0, 0, 0}};
  const int lane = thread_index() % THREADS_PER_ATOM;
  if (lane >= ORDER) return sum;
  FOR_EACH_POINT(c) {
    if (THREADS_PER_ATOM > 1 && c == lane) z.point[0] = z.point[c], z.weight[0] = z.weight[c], z.slope[0] = z.slope[c];
  }
#pragma unroll
  for (int c = 0; c < (THREADS_PER_ATOM > 1 ? 1 : ORDER); ++c) {
    FOR_EACH_POINT(b) {
      GLOBAL const Complex* row = fields + (z.point[c] * mesh.stored[1] + y.point[b]) * mesh.stored[0];
      Complex value = {0, 0};
      real slope = 0;
      FOR_EACH_POINT(a) {
        const Complex here = row[x.point[a]];
        const real along = x.weight[a];
        value.re += along * here.re, value.im += along * here.im, slope += x.slope[a] * here.im;
      }
      const real across = y.weight[b], up = z.weight[c];
      sum.first += across * up * value.re, sum.second += across * up * value.im;
      sum.gradient = real3_plus(
          sum.gradient, 1, make_real3(across * up * slope, y.slope[b] * up * value.im, across * z.slope[c] * value.im));
    }
  }
  return sum;
}

// Returns one component of the field from the potential's slope. Analytic differentiation lets a charge exert a force
// on itself, whose first two harmonics this takes out again.
DEVICE real analytic_field(const real slope, const accum steps, const real charge, const int axis, const Mesh mesh) {
  const accum phase = mesh.phase[axis] + mesh.phase_per_step[axis] * steps;
  const real half_turns = 2 * (phase - rint(phase));
  return -(real)mesh.steps_per_length[axis] * slope - charge * (mesh.self_force[2 * axis] * sinpi(half_turns) +
                                                                mesh.self_force[2 * axis + 1] * sinpi(2 * half_turns));
}

// Computes the force on each owned charge. `first` holds the field's x and y, and `second` its z. With ANALYTIC,
// `second` holds the potential instead.
KERNEL gather_forces(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL const coord3* positions,
                     GLOBAL const real* charges, GLOBAL const Complex* first, GLOBAL const Complex* second,
                     GLOBAL accum3* forces) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  const int i = thread_index() / THREADS_PER_ATOM;
  accum3 place = make_accum3(0, 0, 0), field = place;
  if (i < box.atoms) {
    place = mesh_place(positions[i], box, mesh);
#if ANALYTIC
    const KVector slope = read_off(second, place, mesh).gradient;
    field = make_accum3(slope.x, slope.y, slope.z);
#else
    const Reading across = read_off(first, place, mesh);
    field = make_accum3(across.first, across.second, read_off(second + mesh.second_start, place, mesh).first);
#endif
  }
  field = lane_sum_vector(field, THREADS_PER_ATOM, scratch);
  if (i >= box.atoms || thread_index() % THREADS_PER_ATOM != 0) return;
  const real charge = charges[i];
  if (ANALYTIC) {
    field = make_accum3(analytic_field(field.x, place.x, charge, 0, mesh),
                        analytic_field(field.y, place.y, charge, 1, mesh),
                        analytic_field(field.z, place.z, charge, 2, mesh));
  }
  store_force(forces + i, scaled(charge, field), box);
}

// Stores `column` and the next of each charge's tally: half the charge times the two fields in `fields`.
KERNEL tally_charges(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, const int column,
                     GLOBAL const coord3* positions, GLOBAL const real* charges, GLOBAL const int* host_index,
                     GLOBAL const Complex* fields, GLOBAL accum* atom_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  const int i = thread_index() / THREADS_PER_ATOM;
  Reading value = {0, 0, {0, 0, 0}};
  if (i < box.atoms) value = read_off(fields, mesh_place(positions[i], box, mesh), mesh);
  const accum first = lane_sum(value.first, THREADS_PER_ATOM, scratch);
  const accum second = lane_sum(value.second, THREADS_PER_ATOM, scratch);
  if (i >= box.atoms || thread_index() % THREADS_PER_ATOM != 0) return;
  GLOBAL accum* tally = atom_tallies + (int64)host_index[i] * TALLY_COUNT;
  tally[column] = charges[i] * first / 2;
  if (column + 1 < TALLY_COUNT) tally[column + 1] = charges[i] * second / 2;
}
