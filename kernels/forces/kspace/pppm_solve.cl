// The k-space side of PPPM, with a thread for each point of the mesh. The equations are in lib/forces/kspace/pppm.h.
//
// Two real fields share each complex mesh. Their spectra are written for -k, so that a forward transform brings them
// back.
#include "kernels/core/records.h"
#include "kernels/forces/kspace/group_sums.h"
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

// Returns the conjugate of `charge`, times re + i im.
DEVICE Complex weighted_conjugate(const Complex charge, const real re, const real im) {
  const Complex result = {charge.re * re + charge.im * im, charge.re * im - charge.im * re};
  return result;
}

// Writes the spectra of the two meshes that gather_forces reads. Without `first`, `second` gets the potential. Only the
// real part of each field counts, so each mode's factor is averaged with its opposite's.
DEVICE void solve_point(const int point, const KSpaceBox box, const Mesh mesh, GLOBAL const Complex* spectrum,
                        GLOBAL const real* influence, GLOBAL Complex* first, GLOBAL Complex* second) {
  const MeshMode opposite = mesh_mode(point, OPPOSITE_MODE, mesh);
  const KVector k = vector_of(mesh_mode(point, THIS_MODE, mesh), box), q = vector_of(opposite, box);
  const real own = influence[point] / 2, other = influence[point_of(opposite, mesh)] / 2;
  const Complex charge = spectrum[point];
  if (first) first[point] = weighted_conjugate(charge, other * q.y - own * k.y, own * k.x - other * q.x);
  second[mesh.second_start + point] = weighted_conjugate(charge, 0, first ? own * k.z - other * q.z : own + other);
}

KERNEL solve_fields(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL const Complex* spectrum,
                    GLOBAL const real* influence, GLOBAL Complex* first, GLOBAL Complex* second) {
  if (thread_index() < point_count(mesh) && !is_halted(status, launch.slot))
    solve_point(thread_index(), kspace_box(launch, status), mesh, spectrum, influence, first, second);
}

// Does the same, and sums the energy, G(k) |rho(k)|^2 / 2, and the virial. A thread may take several points.
KERNEL solve_and_tally(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh,
                       GLOBAL const Complex* spectrum, GLOBAL const real* influence, GLOBAL Complex* first,
                       GLOBAL Complex* second, GLOBAL accum* block_tallies) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  if (may_leave(status, launch.slot)) return;
  const KSpaceBox box = kspace_box(launch, status);
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  for (int64 point = thread_index(); point < point_count(mesh); point += block_count() * BLOCK_SIZE) {
    const Complex charge = spectrum[point];
    real tally[TALLY_COUNT];
    tally_kvector(tally, influence[point] * (charge.re * charge.re + charge.im * charge.im) / 2,
                  vector_of(mesh_mode(point, THIS_MODE, mesh), box), box);
#pragma unroll
    for (int column = 0; column < TALLY_COUNT; ++column) sums[column] += tally[column];
    solve_point(point, box, mesh, spectrum, influence, first, second);
  }
  store_block_results(sums, TALLY_COUNT, 0, block_tallies, scratch);
}

// Writes the spectrum of the two fields that tally_charges reads for `column` and the next, averaged as in
// solve_fields.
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
