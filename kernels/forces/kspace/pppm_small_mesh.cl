// The k-space side of PPPM for a small mesh, whose time goes into launches and not into arithmetic. Three launches do
// what takes eight with an FFT library:
//   1. transform the charges along y and x;
//   2. transform them along z, find the fields, and transform those along z;
//   3. transform the fields along y and x.
// The host defines the mesh's WIDTH, DEPTH and HEIGHT, and ANALYTIC. A block takes PAIRS pairs of modes along y of one
// plane in steps 1 and 3, and COLUMNS lines along z in step 2. `roots` holds the roots of unity of x, y and z in turn.
#include "kernels/forces/kspace/dft.h"
#include "kernels/forces/kspace/pppm_modes.h"

#define AREA (WIDTH * DEPTH)
#define POINTS (AREA * HEIGHT)
#define BLOCKS_PER_PLANE ((pair_count(DEPTH) + PAIRS - 1) / PAIRS)

// Returns the mesh with a size that the compiler knows, which spares divisions.
DEVICE Mesh with_known_size(Mesh mesh) {
  mesh.size[0] = WIDTH, mesh.size[1] = DEPTH, mesh.size[2] = HEIGHT;
  return mesh;
}

// Holds a block's part of a plane, and the column and the pair that a thread starts with.
typedef struct {
  int plane, first_pair, pairs;
  int x, pair;
} PlaneShare;

DEVICE PlaneShare share_of_plane(const bool runs) {
  PlaneShare share;
  share.plane = block_index() / BLOCKS_PER_PLANE, share.first_pair = block_index() % BLOCKS_PER_PLANE * PAIRS;
  share.pairs = runs ? min(PAIRS, pair_count(DEPTH) - share.first_pair) : 0;
  share.x = local_index() % WIDTH, share.pair = local_index() / WIDTH;
  return share;
}

// Takes each thread's `column` of the transform along y, and stores the block's rows of `plane`, transformed along x.
DEVICE void transform_rows(const ModePair column, const PlaneShare share, GLOBAL const Complex* roots,
                           LOCAL Complex* rows, GLOBAL Complex* plane) {
  if (share.pair < share.pairs) {
    rows[2 * share.pair * WIDTH + share.x] = column.sides[0];
    rows[(2 * share.pair + 1) * WIDTH + share.x] = column.sides[1];
  }
  block_barrier();
  const int row = local_index() / pair_count(WIDTH), k = local_index() % pair_count(WIDTH);
  const int y = index_in_pair(share.first_pair + row / 2, row % 2, DEPTH);
  if (row < 2 * share.pairs && y >= 0) {
    const ModePair modes = dft_of_local(rows + row * WIDTH, 1, WIDTH, k, roots);
    STORE_PAIR(modes, plane + y * WIDTH, 1, WIDTH, k)
  }
}

// Does step 1. Any blocks beyond those of the planes find the influence function, which a barostat changes on every
// step.
KERNEL transform_charge_planes(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh,
                               GLOBAL const Complex* roots, GLOBAL const int64* density, GLOBAL Complex* charges,
                               const int order, GLOBAL const real4* splines, GLOBAL real* influence) {
  LOCAL_ARRAY Complex rows[2 * PAIRS * WIDTH];
  const int point = thread_index() - HEIGHT * BLOCKS_PER_PLANE * BLOCK_SIZE;
  if (point >= 0 && point < POINTS)
    influence[point] = influence_at(point, kspace_box(launch, status), with_known_size(mesh), order, splines);
  const PlaneShare share = share_of_plane(point < 0 && !is_halted(status, launch.slot));
  ModePair column = {{{0, 0}, {0, 0}}};
  if (share.pair < share.pairs) {
    column = dft_of_steps(density + share.plane * AREA + share.x, WIDTH, DEPTH, share.first_pair + share.pair,
                          roots + WIDTH);
  }
#pragma unroll
  for (int side = 0; side < 2; ++side)
    column.sides[side].re *= mesh.charge_per_step, column.sides[side].im *= mesh.charge_per_step;
  transform_rows(column, share, roots, rows, charges + share.plane * AREA);
}

// Does step 2, and clears `density` for the next step. `fields` gets two whole meshes, and `lines` has room for the
// block's part of them. With `tallies`, `sums` gets the energy and the virial.
DEVICE void solve_along_z(const KSpaceLaunch launch, GLOBAL const Status* status, const Mesh mesh,
                          GLOBAL const Complex* roots, GLOBAL const Complex* charges, GLOBAL const real* influence,
                          GLOBAL int64* density, GLOBAL Complex* spectrum, GLOBAL Complex* fields, LOCAL Complex* lines,
                          const bool tallies, accum* sums) {
  const int k = local_index() / COLUMNS, own = local_index() % COLUMNS, column = block_index() * COLUMNS + own;
  const bool has_pair = column < AREA && k < pair_count(HEIGHT), runs = has_pair && !is_halted(status, launch.slot);
  roots += WIDTH + DEPTH;
  if (runs) {
    const KSpaceBox box = kspace_box(launch, status);
    const ModePair modes = dft_of_global(charges + column, AREA, HEIGHT, k, roots);
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      const int z = index_in_pair(k, side, HEIGHT), point = max(z, 0) * AREA + column;
      const FieldModes solved = fields_of(modes.sides[side], point, ANALYTIC, box, mesh, influence);
      if (z < 0) continue;
      if (tallies) tally_mode(sums, modes.sides[side], point, box, mesh, influence);
      lines[z * COLUMNS + own] = solved.first, lines[(HEIGHT + z) * COLUMNS + own] = solved.second;
    }
    STORE_PAIR(modes, spectrum + column, AREA, HEIGHT, k)
  }
  for (int z = k; z < HEIGHT && has_pair; z += pair_count(HEIGHT)) density[z * AREA + column] = 0;
  block_barrier();
  if (runs) {
    ModePair modes[2];
#pragma unroll
    for (int field = ANALYTIC; field < 2; ++field)
      modes[field] = dft_of_local(lines + field * HEIGHT * COLUMNS + own, COLUMNS, HEIGHT, k, roots);
#pragma unroll
    for (int field = ANALYTIC; field < 2; ++field)
      STORE_PAIR(modes[field], fields + field * POINTS + column, AREA, HEIGHT, k)
  }
}

KERNEL solve_columns(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh, GLOBAL const Complex* roots,
                     GLOBAL const Complex* charges, GLOBAL const real* influence, GLOBAL int64* density,
                     GLOBAL Complex* spectrum, GLOBAL Complex* fields) {
  LOCAL_ARRAY Complex lines[2 * HEIGHT * COLUMNS];
  solve_along_z(launch, status, with_known_size(mesh), roots, charges, influence, density, spectrum, fields, lines,
                /*tallies=*/false, 0);
}

KERNEL solve_and_tally_columns(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh,
                               GLOBAL const Complex* roots, GLOBAL const Complex* charges, GLOBAL const real* influence,
                               GLOBAL int64* density, GLOBAL Complex* spectrum, GLOBAL Complex* fields,
                               GLOBAL accum* block_tallies) {
  LOCAL_ARRAY Complex lines[2 * HEIGHT * COLUMNS];
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum sums[TALLY_COUNT] = {0, 0, 0, 0, 0, 0, 0};
  solve_along_z(launch, status, with_known_size(mesh), roots, charges, influence, density, spectrum, fields, lines,
                /*tallies=*/true, sums);
  store_block_results(sums, TALLY_COUNT, 0, block_tallies, scratch);
}

// Does step 3. The blocks take the planes of the first mesh of `fields`, unless ANALYTIC is set, and then the second's.
KERNEL transform_field_planes(const KSpaceLaunch launch, GLOBAL Status* status, const Mesh mesh,
                              GLOBAL const Complex* roots, GLOBAL const Complex* fields, GLOBAL Complex* first,
                              GLOBAL Complex* second) {
  LOCAL_ARRAY Complex rows[2 * PAIRS * WIDTH];
  const PlaneShare share = share_of_plane(!is_halted(status, launch.slot));
  const int start = ANALYTIC * POINTS + share.plane * AREA;
  ModePair column = {{{0, 0}, {0, 0}}};
  if (share.pair < share.pairs)
    column = dft_of_global(fields + start + share.x, WIDTH, DEPTH, share.first_pair + share.pair, roots + WIDTH);
  transform_rows(column, share, roots, rows,
                 start < POINTS ? first + start : second + (mesh.second_start + start - POINTS));
}
