// The B-splines of ORDER that tie a site to a mesh, with their first three derivatives; see Essmann et al., J. Chem.
// Phys. 103, 8577 (1995). Unlike PPPM's, they have their knots on the mesh's points at every order.
#pragma once

#include "kernels/domain/box_state.h"
#include "potentials/amoeba/rows.cl"

// The two parts of a complex mesh serve as two real meshes. x runs fastest.
typedef struct __attribute__((aligned(2 * sizeof(real)))) {
  real first, second;
} MeshValue;

DEVICE bool mesh_idles(const MeshLayout mesh, GLOBAL const AmoebaProgress* progress) {
  return mesh.is_for_solver ? progress->is_solved : progress->is_halted;
}

#if ORDER

enum { SPLINE_DERIVATIVES = 4 };

// `of[d][k]` is derivative d, by the site's position, of the weight of point k.
typedef struct {
  int point[ORDER];
  real of[SPLINE_DERIVATIVES][ORDER];
} Spline;

DEVICE Spline spline_along(const int axis, const coord position, const MeshLayout mesh, GLOBAL const BoxState* box) {
  const int size = mesh.size[axis];
  const accum per_length = size * box->inverse[axis], steps = to_length(position - box->bounds.low[axis]) * per_length;
  // Like LAMMPS, this rounds towards 0, and so extends the polynomials for an atom that has left the box's low face.
  const int cell = (int)fmin(fmax(steps - ACCUM(1e-8), -ACCUM(1e9)), ACCUM(1e9));
  const real t = steps - cell;
  Spline s;
  int point = (cell % size + size) % size;
  UNROLLED for (int k = 0; k < ORDER; ++k) {
    s.point[k] = point;
    point = point + 1 == size ? 0 : point + 1;
    UNROLLED for (int d = 0; d < SPLINE_DERIVATIVES; ++d) s.of[d][k] = d == 0 && k == 0;
  }
  // Each order follows from the one below: a derivative as a difference, and the weights by Cox and de Boor's rule.
  UNROLLED for (int order = 2; order <= ORDER; ++order) {
    UNROLLED for (int k = ORDER - 1; k >= 0; --k) {
      if (k >= order) continue;
      UNROLLED for (int d = SPLINE_DERIVATIVES - 1; d > 0; --d) {
        s.of[d][k] = (real)per_length * ((k > 0 ? s.of[d - 1][k - 1] : 0) - s.of[d - 1][k]);
      }
      const real from_below = k > 0 ? (t + (order - 1 - k)) * s.of[0][k - 1] : 0;
      s.of[0][k] = (from_below + (k + 1 - t) * s.of[0][k]) * ((real)1 / (order - 1));
    }
  }
  return s;
}

// Holds one point of a spline, which a thread picks at run time.
typedef struct {
  int point;
  real of[SPLINE_DERIVATIVES];
} SplinePoint;

// The choice is written as a sum, since a compiler would turn a chain of selections into an array in memory.
DEVICE SplinePoint point_of(const Spline s, const int chosen) {
  SplinePoint one = {0, {0, 0, 0, 0}};
  UNROLLED for (int k = 0; k < ORDER; ++k) {
    const int is_chosen = k == chosen;
    one.point += is_chosen * s.point[k];
    UNROLLED for (int d = 0; d < SPLINE_DERIVATIVES; ++d) one.of[d] = fma((real)is_chosen, s.of[d][k], one.of[d]);
  }
  return one;
}

#endif
