// The atoms' side of PPPM: spreading charges over a mesh with B-splines of ORDER, and reading fields off it.
#include "kernels/waves.h"

#define FOR_EACH_POINT(k) _Pragma("unroll") for (int k = 0; k < ORDER; ++k)

// An atom's stencil along one axis. Weights in floats would not add up to 1, and so leave neutral molecules charged.
typedef struct {
  int point[ORDER];
  accum weight[ORDER];
  real slope[ORDER];
  bool is_on_mesh;
} Stencil;

// `steps` is the atom's place in mesh steps.
DEVICE Stencil stencil_at(const accum steps, const int axis, const Mesh mesh) {
  Stencil s;
  const accum start = steps + (1 - ORDER * ACCUM(0.5)), first = floor(start);
  s.is_on_mesh = first >= mesh.lowest[axis] && first + (ORDER - 1) <= mesh.highest[axis];
  int point = s.is_on_mesh ? ((int)first - mesh.first_stored[axis]) % mesh.stored[axis] : 0;
  if (point < 0) point += mesh.stored[axis];
  FOR_EACH_POINT(k) {
    s.point[k] = point;
    point = point + 1 == mesh.stored[axis] ? 0 : point + 1;
    s.weight[k] = k == 0;
  }
  // Cox and de Boor's recursion. The slope is a difference of the weights one order down.
  const accum t = start - first;
#pragma unroll
  for (int order = 2; order <= ORDER; ++order) {
#pragma unroll
    for (int k = ORDER - 1; k >= 0; --k) {
      if (k >= order) continue;
      const accum below = k > 0 ? s.weight[k - 1] : 0, here = s.weight[k];
      s.slope[k] = below - here;
      const accum rising = (t + (order - 1 - k)) * below, falling = (k + 1 - t) * here;
      s.weight[k] = (k == 0 ? falling : k == order - 1 ? rising : rising + falling) * (ACCUM(1.0) / (order - 1));
    }
  }
  return s;
}

DEVICE Vector mesh_place(const Point position, const Reciprocal cell, const Mesh mesh) {
  const Vector f = fractions_of(position, cell);
  return vector(f.x * mesh.size[0], f.y * mesh.size[1], f.z * mesh.size[2]);
}

// An atom has a thread for each point along x, so that neighboring threads add to neighboring words. The sums are fixed
// point, so their bits do not depend on the order.
KERNEL spread_charges(const Reciprocal cell, const Mesh mesh, GLOBAL const Point* positions, GLOBAL const real* charges,
                      GLOBAL int64* density, GLOBAL int* faults) {
  const int i = (uint)thread_index() / ORDER, lane = (uint)thread_index() % ORDER;
  if (i >= cell.atoms) return;
  const Vector place = mesh_place(positions[i], cell, mesh);
  const Stencil x = stencil_at(place.x, 0, mesh), y = stencil_at(place.y, 1, mesh), z = stencil_at(place.z, 2, mesh);
  const bool is_on_mesh = x.is_on_mesh && y.is_on_mesh && z.is_on_mesh;
  if (!is_on_mesh) raise_fault(faults, FAULT_OFF_MESH);
  accum charge = charges[i] * mesh.steps_per_charge;
  if (!is_on_mesh || charge == 0) return;
  FOR_EACH_POINT(a) {
    if (a == lane) charge *= x.weight[a], density += x.point[a];
  }
  FOR_EACH_POINT(c) {
    FOR_EACH_POINT(b) {
      atomic_add_wide(density + (z.point[c] * mesh.stored[1] + y.point[b]) * mesh.stored[0],
                      (int64)rint(charge * z.weight[c] * y.weight[b]));
    }
  }
}

// Two fields at an atom, and the gradient of the second for each mesh step.
typedef struct {
  accum first, second;
  Wave gradient;
} Reading;

DEVICE Reading read_off(GLOBAL const Complex* fields, const Vector place, const Mesh mesh) {
  const Stencil x = stencil_at(place.x, 0, mesh), y = stencil_at(place.y, 1, mesh), z = stencil_at(place.z, 2, mesh);
  Reading sum = {0, 0, {0, 0, 0}};
  FOR_EACH_POINT(c) {
    FOR_EACH_POINT(b) {
      GLOBAL const Complex* row = fields + (z.point[c] * mesh.stored[1] + y.point[b]) * mesh.stored[0];
      Complex value = {0, 0};
      real slope = 0;
      FOR_EACH_POINT(a) {
        const Complex here = row[x.point[a]];
        const real along = x.weight[a];
        value.re += along * here.re, value.im += along * here.im, slope += x.slope[a] * here.im;
      }
      const accum weight = y.weight[b] * z.weight[c];
      sum.first += weight * value.re, sum.second += weight * value.im;
      const real across = y.weight[b], up = z.weight[c];
      sum.gradient = triple_plus(
          sum.gradient, 1, triple(across * up * slope, y.slope[b] * up * value.im, across * z.slope[c] * value.im));
    }
  }
  return sum;
}

// Analytic differentiation lets a charge feel its own field, which this takes out again.
DEVICE real analytic_field(const real slope, const accum steps, const real charge, const int axis, const Mesh mesh) {
  const accum phase = mesh.phase[axis] + mesh.phase_per_step[axis] * steps;
  const real half_turns = 2 * (phase - rint(phase));
  return -(real)mesh.steps_per_length[axis] * slope - charge * (mesh.self_force[2 * axis] * sinpi(half_turns) +
                                                                mesh.self_force[2 * axis + 1] * sinpi(2 * half_turns));
}

// The two meshes hold the field's x and y, and its z. With ANALYTIC the second holds the potential instead.
KERNEL feel_mesh(const Reciprocal cell, const Mesh mesh, GLOBAL const Point* positions, GLOBAL const real* charges,
                 GLOBAL const Complex* first, GLOBAL const Complex* second, GLOBAL Vector* forces) {
  const int i = thread_index();
  if (i >= cell.atoms) return;
  const Vector place = mesh_place(positions[i], cell, mesh);
  const real charge = charges[i];
#if ANALYTIC
  const Wave slope = read_off(second, place, mesh).gradient;
  const Vector field =
      vector(analytic_field(slope.x, place.x, charge, 0, mesh), analytic_field(slope.y, place.y, charge, 1, mesh),
             analytic_field(slope.z, place.z, charge, 2, mesh));
#else
  const Reading across = read_off(first, place, mesh);
  const Vector field = vector(across.first, across.second, read_off(second, place, mesh).first);
#endif
  store_pull(forces + i, scaled(charge, field), cell);
}

// `fields` holds what gives each charge its tally's `column` and the next.
KERNEL tally_charges(const Reciprocal cell, const Mesh mesh, const int column, GLOBAL const Point* positions,
                     GLOBAL const real* charges, GLOBAL const int* host_index, GLOBAL const Complex* fields,
                     GLOBAL accum* atom_tallies) {
  const int i = thread_index();
  if (i >= cell.atoms) return;
  const Reading value = read_off(fields, mesh_place(positions[i], cell, mesh), mesh);
  GLOBAL accum* tally = atom_tallies + (int64)host_index[i] * TALLY_COUNT;
  tally[column] = charges[i] * value.first / 2;
  if (column + 1 < TALLY_COUNT) tally[column + 1] = charges[i] * value.second / 2;
}
