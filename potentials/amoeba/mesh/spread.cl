// Spreads the sites of all ranks over a mesh of two fixed-point sums for each point. A site has a thread for each of
// its points along x, so that neighboring threads add to neighboring words.
#include "potentials/amoeba/mesh/splines.cl"

// A sum has room for 128 terms of this size.
#define LARGEST_TERM REAL(0x1p56)

DEVICE void spread(const Multipole m, const int rank, const int column, const coord3 position, const MeshLayout mesh,
                   GLOBAL const BoxState* box, GLOBAL AmoebaProgress* progress, GLOBAL int64* density) {
  const SplinePoint x = point_of(spline_along(0, position.x, mesh, box), column);
  const Spline y = spline_along(1, position.y, mesh, box), z = spline_along(2, position.z, mesh, box);
  const Symmetric q = m.quadrupole;
  const bool has_quadrupole = rank == UP_TO_QUADRUPOLE;
  // These go with the derivatives by y and z that they are named for.
  real plain = m.charge * x.of[0] + m.dipole.x * x.of[1], by_y = m.dipole.y * x.of[0], by_z = m.dipole.z * x.of[0];
  if (has_quadrupole) plain += q.xx * x.of[2], by_y += 2 * q.xy * x.of[1], by_z += 2 * q.xz * x.of[1];
  bool fits = true;
  UNROLLED for (int c = 0; c < ORDER; ++c) {
    real row[3] = {plain * z.of[0][c] + by_z * z.of[1][c], by_y * z.of[0][c], q.yy * x.of[0] * z.of[0][c]};
    if (has_quadrupole) row[0] += q.zz * x.of[0] * z.of[2][c], row[1] += 2 * q.yz * x.of[0] * z.of[1][c];
    UNROLLED for (int b = 0; b < ORDER; ++b) {
      real term = row[0] * y.of[0][b] + row[1] * y.of[1][b];
      if (has_quadrupole) term += row[2] * y.of[2][b];
      term *= (real)mesh.steps_per_unit;
      fits = fits && fabs(term) < LARGEST_TERM;
      atomic_add_wide(density + 2 * ((z.point[c] * mesh.size[1] + y.point[b]) * mesh.size[0] + x.point),
                      (int64)rint(term));
    }
  }
  if (!fits) progress->is_out_of_range = 1;
}

// Adds the permanent multipoles to one `part` of the mesh, or the dispersion coefficients if `kinds` is given.
KERNEL spread_sites(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const Status* status,
                    const MeshLayout mesh, GLOBAL const Place* places, GLOBAL int64* density, const int part,
                    GLOBAL const Site* sites, GLOBAL const SiteKind* kinds) {
  const int row = thread_index() / ORDER;
  if (row >= launch.rows || mesh_idles(mesh, progress) || places[row].id == 0) return;
  const Multipole m = kinds ? lone_charge(kinds[places[row].kind].dispersion_size) : sites[row].multipole;
  spread(m, UP_TO_QUADRUPOLE, thread_index() % ORDER, places[row].position, mesh, BOX_OF(status), progress,
         density + part);
}

// Adds the two sets of dipoles to the two parts, with threads of their own.
KERNEL spread_dipoles(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const Status* status,
                      const MeshLayout mesh, GLOBAL const Place* places, GLOBAL int64* density,
                      GLOBAL const Twin* dipoles) {
  const int row = thread_index() / (2 * ORDER), part = thread_index() % 2;
  if (row >= launch.rows || mesh_idles(mesh, progress) || places[row].id == 0) return;
  const Multipole m = lone_dipole(part == 0 ? dipoles[row].d : dipoles[row].p);
  spread(m, UP_TO_DIPOLE, thread_index() / 2 % ORDER, places[row].position, mesh, BOX_OF(status), progress,
         density + part);
}
