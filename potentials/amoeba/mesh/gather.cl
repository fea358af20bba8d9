// Interpolates a mesh's potential and its derivatives at a site, and turns them into forces.
#pragma once

#include "potentials/amoeba/mesh/splines.cl"

// `of[a][b][c]` is the derivative a times by x, b times by y and c times by z. The compiler keeps only those in use.
typedef struct {
  real of[4][4][4];
} Derivatives;

#define FOR_EACH_BELOW(k, end) UNROLLED for (int k = 0; k < (end); ++k)

// Returns this lane's share of the derivatives, up to the third, of a mixture of the mesh's two parts.
DEVICE Derivatives gather(const Walk walk, GLOBAL const Place* places, GLOBAL const Status* status,
                          const MeshLayout mesh, GLOBAL const MeshValue* potential, const real of_first,
                          const real of_second) {
  Derivatives phi;
  FOR_EACH_BELOW(a, 4) FOR_EACH_BELOW(b, 4) FOR_EACH_BELOW(c, 4) phi.of[a][b][c] = 0;
#if ORDER
  const coord3 position = places[walk.row].position;
  const Spline along_x = spline_along(0, position.x, mesh, BOX_OF(status));
  const Spline y = spline_along(1, position.y, mesh, BOX_OF(status));
  const Spline along_z = spline_along(2, position.z, mesh, BOX_OF(status));
  // The lanes take the stencil's lines along y in turn.
  _Pragma("unroll 1") for (int line = walk.lane; line < ORDER * ORDER && walk.is_live; line += LANES) {
    const SplinePoint x = point_of(along_x, line % ORDER), z = point_of(along_z, line / ORDER);
    real by_y[4] = {0, 0, 0, 0};
    FOR_EACH_BELOW(k, ORDER) {
      const MeshValue value = potential[(z.point * mesh.size[1] + y.point[k]) * mesh.size[0] + x.point];
      const real mixed = of_first * value.first + of_second * value.second;
      FOR_EACH_BELOW(b, 4) by_y[b] += mixed * y.of[b][k];
    }
    FOR_EACH_BELOW(a, 4) FOR_EACH_BELOW(b, 4) FOR_EACH_BELOW(c, 4) {
      if (a + b + c < 4) phi.of[a][b][c] += x.of[a] * z.of[c] * by_y[b];
    }
  }
#endif
  return phi;
}

// Returns the slopes of the potential's derivative (a, b, c).
DEVICE Slopes slopes_beyond(const Derivatives phi, const int a, const int b, const int c) {
  const Slopes slopes = {{phi.of[a + 1][b][c], phi.of[a][b + 1][c], phi.of[a][b][c + 1]},
                         {phi.of[a + 2][b][c], phi.of[a][b + 2][c], phi.of[a][b][c + 2], phi.of[a + 1][b + 1][c],
                          phi.of[a + 1][b][c + 1], phi.of[a][b + 1][c + 1]}};
  return slopes;
}
DEVICE Slopes slopes_of(const Derivatives phi) { return slopes_beyond(phi, 0, 0, 0); }

// Returns a multipole's energy in the potential's derivative (a, b, c).
DEVICE real response_to(const Derivatives phi, const int a, const int b, const int c, const Multipole m,
                        const int rank) {
  const Slopes slopes = slopes_beyond(phi, a, b, c);
  const real lower = m.charge * phi.of[a][b][c] + real3_dot(m.dipole, slopes.gradient);
  return rank == UP_TO_QUADRUPOLE ? lower + double_dot(m.quadrupole, slopes.curvature) : lower;
}
DEVICE real energy_in(const Derivatives phi, const Multipole m) {
  return response_to(phi, 0, 0, 0, m, UP_TO_QUADRUPOLE);
}

// Books the force on a multipole, and the virial that comes from its keeping its size while the mesh is strained.
DEVICE void book_mesh_force(Account* account, const Derivatives phi, const Multipole m, const int rank) {
  const accum3 slope = make_accum3(response_to(phi, 1, 0, 0, m, rank), response_to(phi, 0, 1, 0, m, rank),
                                   response_to(phi, 0, 0, 1, m, rank));
  account->force = add_scaled(account->force, -1, slope);
  const Slopes slopes = slopes_of(phi);
  add_outer(&account->virial, m.dipole, slopes.gradient);
  if (rank < UP_TO_QUADRUPOLE) return;
  FOR_EACH_BELOW(axis, 3)
  add_outer(&account->virial, real3_times(2, row_of(m.quadrupole, axis)), row_of(slopes.curvature, axis));
}
