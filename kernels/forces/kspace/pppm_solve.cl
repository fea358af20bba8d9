// The k-space side of PPPM, with a thread for each point of the mesh, between the transforms of an FFT library.
#include "kernels/forces/kspace/group_sums.h"
#include "kernels/forces/kspace/pppm_modes.h"

KERNEL find_influence(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, const int order,
                      GLOBAL const real4* splines, GLOBAL real* influence) {
  const int point = thread_index();
  if (point < point_count(mesh))
    influence[point] = influence_at(point, kspace_box(launch, status), mesh, order, splines);
}

// Sums, for each axis, what the first and the second harmonic of the self force are proportional to.
KERNEL sum_self_force(const Mesh mesh, GLOBAL const real4* splines, GLOBAL const real* influence,
                      GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum sums[6] = {0, 0, 0, 0, 0, 0};
  if (thread_index() < point_count(mesh)) {
    const MeshMode mode = mesh_mode(thread_index(), THIS_MODE, mesh);
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const real4 along = spline_record(mode, axis, mesh, splines);
      const real across = influence[thread_index()] * spline_record(mode, (axis + 1) % 3, mesh, splines).y *
                          spline_record(mode, (axis + 2) % 3, mesh, splines).y;
      sums[2 * axis] = across * along.z, sums[2 * axis + 1] = across * along.w;
    }
  }
  store_block_results(sums, 6, 0, block_sums, scratch);
}

// Converts the fixed-point charges to complex numbers for the transform, and clears them for the next step. Under a
// barostat the influence function changes on every step, and is found here too unless `influence` is null.
KERNEL take_density(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL int64* density,
                    GLOBAL Complex* charges, const int order, GLOBAL const real4* splines, GLOBAL real* influence) {
  const int point = thread_index();
  if (point >= point_count(mesh)) return;
  const Complex charge = {(real)density[point] * mesh.charge_per_step, 0};
  if (influence) influence[point] = influence_at(point, kspace_box(launch, status), mesh, order, splines);
  charges[point] = charge;
  density[point] = 0;
}

// Writes the spectra of the two meshes that gather_forces reads. Without `first`, `second` gets the potential.
DEVICE void solve_point(const int point, const KSpaceBox box, const Mesh mesh, GLOBAL const Complex* spectrum,
                        GLOBAL const real* influence, GLOBAL Complex* first, GLOBAL Complex* second) {
  const FieldModes fields = fields_of(spectrum[point], point, !first, box, mesh, influence);
  if (first) first[point] = fields.first;
  second[mesh.second_start + point] = fields.second;
}

KERNEL solve_fields(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL const Complex* spectrum,
                    GLOBAL const real* influence, GLOBAL Complex* first, GLOBAL Complex* second) {
  if (thread_index() < point_count(mesh) && !is_halted(status, launch.slot))
    solve_point(thread_index(), kspace_box(launch, status), mesh, spectrum, influence, first, second);
}

// Does the same, and sums the energy and the virial. A thread may take several points.
KERNEL solve_and_tally(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh,
                       GLOBAL const Complex* spectrum, GLOBAL const real* influence, GLOBAL Complex* first,
                       GLOBAL Complex* second, GLOBAL accum* block_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const KSpaceBox box = kspace_box(launch, status);
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  for (int64 point = thread_index(); point < point_count(mesh); point += block_count() * BLOCK_SIZE) {
    tally_mode(sums, spectrum[point], point, box, mesh, influence);
    solve_point(point, box, mesh, spectrum, influence, first, second);
  }
  store_block_results(sums, TALLY_COUNT, 0, block_tallies, scratch);
}

// Writes the spectrum of the two fields that tally_charges reads for `column` and the next, averaged as in fields_of.
KERNEL solve_tallies(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, const int column,
                     GLOBAL const Complex* spectrum, GLOBAL const real* influence, GLOBAL Complex* fields) {
  const KSpaceBox box = kspace_box(launch, status);
  const int point = thread_index();
  if (point >= point_count(mesh)) return;
  real re = 0, im = 0;
  for (int side = 0; side < 2; ++side) {
    const MeshMode mode = mesh_mode(point, side, mesh);
    real tally[TALLY_COUNT];
    tally_kvector(tally, influence[point_of(mode, mesh)] / 2, vector_of(mode, box), box);
    re += tally[column], im += column + 1 < TALLY_COUNT ? tally[column + 1] : 0;
  }
  fields[point] = weighted_conjugate(spectrum[point], re, im);
}

// Sums the interaction between two groups, from the spectra of the CHARGE_SETS.
KERNEL interact_on_mesh(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL const real* influence,
                        GLOBAL const Complex* first, GLOBAL const Complex* second, GLOBAL const Complex* both,
                        GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const KSpaceBox box = kspace_box(launch, status);
  accum sums[INTERACTION_COUNT] = {0, 0, 0, 0};
  const int point = thread_index();
  if (point < point_count(mesh)) {
    const MeshMode mode = mesh_mode(point, THIS_MODE, mesh);
    const Complex a = first[point], b = second[point], c = both[point];
    const accum factors[2 * CHARGE_SETS] = {a.re, a.im, b.re, b.im, c.re, c.im};
    // The mesh holds the opposite k-vector too.
    interact_by_kvector(sums, factors, influence[point] / 2,
                        exact_kvector_of(mode.periods[0], mode.periods[1], mode.periods[2], box), launch);
  }
  store_block_results(sums, INTERACTION_COUNT, 0, block_sums, scratch);
}
