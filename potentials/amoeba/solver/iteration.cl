// Solves (1 / polarizability - T) u = E for both sets of dipoles by preconditioned conjugate gradients, as in Wang and
// Skeel, J. Chem. Phys. 123, 164107 (2005). A pass has four kernels, and the mesh's work comes before them:
//
//   multiply       w = A p
//   advance        u += a p,  r -= a w,  a = r . z / p . w
//   precondition   z = M r,  M = diagonal * polarizability + polarizability T polarizability,  T among close pairs
//   redirect       p = z + b p,  b = r . z / (the last r . z)
//
// The first pass has a = 1 and b = 0, and so takes the guess. Once the solve is done, all of them idle.
#include "potentials/amoeba/mesh/gather.cl"
#include "potentials/amoeba/solver/coupling.cl"
#include "potentials/amoeba/terms/radial.cl"

// What one pass hands to the next. `advance` copies the first of two to the second, from which `redirect` reads.
typedef struct {
  accum r_dot_z[2], error;
} Course;

DEVICE accum wide_dot(const real3 a, const real3 b) { return dot_product(widened(a), widened(b)); }
DEVICE accum ratio_or_0(const accum a, const accum b) { return b != 0 ? a / b : 0; }

// Every rank has equally many blocks, whose sums lie end to end.
DEVICE void leave_sums(const accum* sums, const AmoebaLaunch launch, GLOBAL accum* block_sums, LOCAL accum* scratch) {
  const int block = launch.first_row / launch.rows_of_rank * block_count() + block_index();
  REDUCE_BLOCK(sums, INDUCTION_SUMS, 0, true, block_sums + block * INDUCTION_SUMS, 1, scratch);
}

// Each block adds up the sums for itself, which spares a launch.
DEVICE void finish_sums(GLOBAL const accum* block_sums, const int blocks, LOCAL accum* totals, LOCAL accum* scratch) {
  accum sums[INDUCTION_SUMS] = {0, 0, 0, 0};
  _Pragma("unroll 8") for (int block = local_index(); block < blocks; block += BLOCK_SIZE) {
    UNROLLED for (int k = 0; k < INDUCTION_SUMS; ++k) sums[k] += block_sums[block * INDUCTION_SUMS + k];
  }
  REDUCE_BLOCK(sums, INDUCTION_SUMS, 0, true, totals, 1, scratch);
  block_barrier();
}

#define FOR_EACH_OWNED(i) for (int i = thread_index(); i < launch.owned; i += block_count() * BLOCK_SIZE)

KERNEL multiply(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                GLOBAL const Place* places, GLOBAL const Neighbor* near, GLOBAL const int* counts,
                GLOBAL const Coupling* couplings, GLOBAL const Status* status, const MeshLayout mesh,
                GLOBAL const MeshValue* potential, GLOBAL const Twin* direction, GLOBAL Twin* image,
                GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_solved, launch.near_room, counts);
  const Twin slope = make_twin(slopes_of(gather(walk, places, status, mesh, potential, 1, 0)).gradient,
                               slopes_of(gather(walk, places, status, mesh, potential, 0, 1)).gradient);
  Twin w = sum_over_lanes(twin_plus(slope, -1, -1, coupled_field(walk, near, couplings, direction)), scratch);
  accum sums[INDUCTION_SUMS] = {0, 0, 0, 0};
  if (leads(walk)) {
    const Twin p = direction[walk.row];
    const real diagonal = 1 / kinds[places[walk.row].kind].polarizability - self_field(launch.polarization.alpha);
    w = twin_plus(w, diagonal, diagonal, p);
    image[walk.atom] = w;
    sums[0] = wide_dot(p.d, w.d), sums[1] = wide_dot(p.p, w.p);
  }
  leave_sums(sums, launch, block_sums, scratch);
}

// `induced` gets the residual times the polarizability.
KERNEL advance(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
               GLOBAL const Place* places, const int blocks, GLOBAL const accum* block_sums, GLOBAL Course* course,
               GLOBAL const Twin* direction, GLOBAL const Twin* image, GLOBAL Twin* solution, GLOBAL Twin* residual,
               GLOBAL Twin* induced) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  LOCAL_ARRAY accum totals[INDUCTION_SUMS];
  finish_sums(block_sums, blocks, totals, scratch);
  if (thread_index() == 0) {
    progress->was_solved = progress->is_solved, progress->passes_before = progress->passes;
    course[1] = course[0];
  }
  if (progress->is_solved) return;
  const bool takes_guess = progress->passes == 0;
  const real for_d = takes_guess ? 1 : ratio_or_0(course->r_dot_z[0], totals[0]);
  const real for_p = takes_guess ? 1 : ratio_or_0(course->r_dot_z[1], totals[1]);
  FOR_EACH_OWNED(i) {
    const int row = launch.first_row + i;
    const Twin r = twin_plus(residual[i], -for_d, -for_p, image[i]);
    solution[i] = twin_plus(solution[i], for_d, for_p, direction[row]);
    residual[i] = r;
    induced[row] = twin_times(kinds[places[row].kind].polarizability, r);
  }
}

KERNEL precondition(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                    GLOBAL const Place* places, GLOBAL const Neighbor* close, GLOBAL const int* counts,
                    GLOBAL const Coupling* couplings, GLOBAL const Twin* residual, GLOBAL const Twin* induced,
                    GLOBAL Twin* image, GLOBAL accum* block_sums) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Walk walk = start_walk(launch, progress->is_solved, launch.near_room, counts);
  const Twin field = sum_over_lanes(coupled_field(walk, close, couplings, induced), scratch);
  accum sums[INDUCTION_SUMS] = {0, 0, 0, 0};
  if (leads(walk)) {
    const Twin r = residual[walk.atom];
    Twin z =
        twin_times(kinds[places[walk.row].kind].polarizability, twin_plus(field, launch.diagonal, launch.diagonal, r));
    if (!launch.is_preconditioned) z = r;
    image[walk.atom] = z;
    sums[0] = wide_dot(r.d, z.d), sums[1] = wide_dot(r.p, z.p), sums[2] = wide_dot(r.d, r.d),
    sums[3] = wide_dot(r.p, r.p);
  }
  leave_sums(sums, launch, block_sums, scratch);
}

// This also decides whether the solve is done.
KERNEL redirect(const AmoebaLaunch launch, GLOBAL AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                GLOBAL const Place* places, const int blocks, GLOBAL const accum* block_sums, GLOBAL Course* course,
                GLOBAL const Twin* image, GLOBAL Twin* direction) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  LOCAL_ARRAY accum totals[INDUCTION_SUMS];
  finish_sums(block_sums, blocks, totals, scratch);
  if (progress->was_solved) return;
  const int iterations = progress->passes_before;
  const Course before = course[1];
  const real for_d = iterations == 0 ? 0 : ratio_or_0(totals[0], before.r_dot_z[0]);
  const real for_p = iterations == 0 ? 0 : ratio_or_0(totals[1], before.r_dot_z[1]);
  FOR_EACH_OWNED(i)
  direction[launch.first_row + i] = twin_plus(image[i], for_d, for_p, direction[launch.first_row + i]);
  if (thread_index() != 0) return;
  const Course now = {{totals[0], totals[1]}, sqrt(fmax(totals[2], totals[3]) * launch.error_scale)};
  course[0] = now;
  const bool has_run_out = iterations >= launch.most_iterations;
  progress->passes = iterations + 1;
  progress->is_solved = iterations > 0 && (now.error < launch.tolerance || has_run_out);
  progress->has_failed = has_run_out || (iterations > 1 && now.error > before.error);
}

// Stores the dipoles, after a *peek*: a last step along the residual.
KERNEL take_dipoles(const AmoebaLaunch launch, GLOBAL const AmoebaProgress* progress, GLOBAL const SiteKind* kinds,
                    GLOBAL const Place* places, GLOBAL const Twin* solution, GLOBAL const Twin* residual,
                    GLOBAL Twin* dipoles) {
  const int i = thread_index(), row = launch.first_row + i;
  if (i >= launch.owned) return;
  const real step = launch.peek * kinds[places[row].kind].polarizability;
  dipoles[row] = twin_plus(solution[i], step, step, residual[i]);
}
