// Takes the solver through its phases. qeq.cl or acks2.cl comes before this file.
//
// A phase is cut into chunks, whose sums are added up in a fixed order. BY_TICKETS, one launch does the whole
// solve: each block draws a ticket for the next chunk, waits until that chunk's phase is open, and serves it. The block
// that serves a phase's last ticket opens the next. A block only ever waits for tickets that running blocks hold, so it
// does not matter how many of them the device runs at once, nor which block serves which chunk.

DEVICE int chunks_of(const SolverLaunch launch, const int phase) {
  return is_heavy(phase) ? launch.heavy_chunks : launch.light_chunks;
}

DEVICE void multiply(const Vectors v, const int thread, accum* sums) {
  const int i = thread / THREADS_PER_ATOM;
  Duo part = {0, 0};
  if (i < v.owned) {
    const Duo p = v.p[i];
    part = product_with_row(v, thread);
    if (HAS_COUPLINGS) part.second = 0;
    if (thread % THREADS_PER_ATOM == 0) part = duo_plus(part, 1, diagonal_term(v.hardness[i], p));
    sums[0] += p.first * part.first, sums[1] += p.second * part.second;
  }
  store_part(v.w, thread, v.owned, part);
}

// Does this thread's share of a chunk, and adds to its `sums`. There is no barrier in it.
DEVICE void serve_chunk(const Vectors v, const SolverLaunch launch, GLOBAL const SolverState* state, const int phase,
                        const int chunk, accum* sums) {
  const int64 end = (int64)launch.owned * (is_heavy(phase) ? THREADS_PER_ATOM : 1);
  for (int64 first = chunk * BLOCK_SIZE; first < end; first += chunks_of(launch, phase) * BLOCK_SIZE) {
    const int thread = first + local_index();
    if (phase == PHASE_MULTIPLY) {
      multiply(v, thread, sums);
    } else if (phase == PHASE_PRECONDITION) {
      precondition(v, thread, sums);
    } else if (thread < launch.owned) {
      if (phase == PHASE_UPDATE) update_atom(v, state, thread, sums);
      if (phase == PHASE_DIRECT) direct_atom(v, state, thread, sums);
    }
  }
}

// Adds up so many `rows` of SOLVER_SUMS numbers into `totals`, for all threads of the block.
DEVICE void add_up_rows(GLOBAL const accum* numbers, const int rows, LOCAL accum* totals, LOCAL accum* scratch) {
  accum sums[SOLVER_SUMS] = {0, 0, 0, 0, 0, 0};
#pragma unroll 4
  for (int row = local_index(); row < rows; row += BLOCK_SIZE) {
#pragma unroll
    for (int k = 0; k < SOLVER_SUMS; ++k) sums[k] += numbers[row * SOLVER_SUMS + k];
  }
  REDUCE_BLOCK(sums, SOLVER_SUMS, 0, true, totals, 1, scratch);
  block_barrier();
}

#if BY_TICKETS
// Orders the block's earlier stores before this thread's later ones, and its later loads after this thread's earlier
// ones, for all blocks.
DEVICE void fence(void) { asm volatile("membar.gl;" ::: "memory"); }

// `number` counts the phases of the solve, and `end` is the first ticket of the next.
typedef struct {
  int number, phase, chunk, end;
} Ticket;

DEVICE Ticket read_ticket(const SolverLaunch launch, const int ticket) {
  int per_iteration = 0;
  for (int phase = 0; phase < SOLVER_PHASES; ++phase) per_iteration += chunks_of(launch, phase);
  Ticket read = {ticket / per_iteration * SOLVER_PHASES, FIRST_PHASE, ticket % per_iteration, 0};
  while (read.chunk >= chunks_of(launch, read.phase)) {
    read.chunk -= chunks_of(launch, read.phase);
    ++read.number, read.phase = (read.phase + 1) % SOLVER_PHASES;
  }
  read.end = ticket - read.chunk + chunks_of(launch, read.phase);
  return read;
}
#endif

// Does the phase `given`, with a block for each chunk, or else all phases until the solve is done.
KERNEL iterate(const SolverLaunch launch, const int given, GLOBAL const MatrixWord* matrix,
               GLOBAL const int* word_counts, GLOBAL const Coupling* couplings, GLOBAL const int* coupling_counts,
               GLOBAL const int* inverse_columns, GLOBAL const real* inverse_values, GLOBAL const accum* hardness,
               GLOBAL Duo* x, GLOBAL Duo* r, GLOBAL Duo* y, GLOBAL Duo* p, GLOBAL Duo* w, GLOBAL accum* chunk_sums,
               GLOBAL int* counters, GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  const Vectors v = {matrix, word_counts, couplings, coupling_counts, inverse_columns, inverse_values, hardness, x, r,
                     y,      p,           w,         launch.owned,    launch.rows};
  GLOBAL SolverState* state = SCALARS_AT(SolverState, status, launch.state_offset);
#if ONE_PHASE_AT_A_TIME
  accum sums[SOLVER_SUMS] = {0, 0, 0, 0, 0, 0};
  if (!state->is_done) serve_chunk(v, launch, state, given, block_index(), sums);
  REDUCE_BLOCK(sums, SOLVER_SUMS, 0, true, chunk_sums + block_index() * SOLVER_SUMS, 1, scratch);
#elif !BY_TICKETS
  LOCAL_ARRAY accum totals[SOLVER_SUMS];
  int phase = FIRST_PHASE;
  do {
    accum sums[SOLVER_SUMS] = {0, 0, 0, 0, 0, 0};
    if (!state->is_done) serve_chunk(v, launch, state, phase, 0, sums);
    REDUCE_BLOCK(sums, SOLVER_SUMS, 0, true, totals, 1, scratch);
    block_barrier_for_globals();
    if (local_index() == 0 && !state->is_done) advance(state, launch, phase, totals, status->turns[launch.slot]);
    phase = (phase + 1) % SOLVER_PHASES;
    block_barrier_for_globals();
  } while (!state->is_done);
#else
  LOCAL_ARRAY accum totals[SOLVER_SUMS];
  LOCAL_ARRAY int drawn, is_last;
  if (is_halted(status, launch.slot)) return;
  volatile GLOBAL int* open_phase = counters + OPEN_PHASE;
  while (true) {
    if (local_index() == 0) {
      const int ticket = atomic_add(counters + TICKETS_TAKEN, 1), number = read_ticket(launch, ticket).number;
      int open = *open_phase;
      while (open >= 0 && open < number) open = *open_phase;
      fence();
      drawn = open >= 0 ? ticket : -1;
    }
    block_barrier_for_globals();
    if (drawn < 0) return;
    const Ticket ticket = read_ticket(launch, drawn);
    accum sums[SOLVER_SUMS] = {0, 0, 0, 0, 0, 0};
    serve_chunk(v, launch, state, ticket.phase, ticket.chunk, sums);
    REDUCE_BLOCK(sums, SOLVER_SUMS, 0, true, chunk_sums + ticket.chunk * SOLVER_SUMS, 1, scratch);
    block_barrier_for_globals();
    if (local_index() == 0) {
      fence();
      is_last = atomic_add(counters + TICKETS_SERVED, 1) + 1 == ticket.end;
      if (is_last) fence();
    }
    block_barrier_for_globals();
    if (!is_last) continue;
    add_up_rows(chunk_sums, chunks_of(launch, ticket.phase), totals, scratch);
    if (local_index() == 0) {
      advance(state, launch, ticket.phase, totals, status->turns[launch.slot]);
      const int next = state->is_done ? -1 : ticket.number + 1;
      fence();
      *open_phase = next;
    }
  }
#endif
}

#if ONE_PHASE_AT_A_TIME
// Adds up the sums of a phase's chunks, or of the ranks, in one block. They go to `own`, or to the state if it is null.
KERNEL close_phase(const SolverLaunch launch, const int phase, const int rows, GLOBAL const accum* numbers,
                   GLOBAL accum* own, GLOBAL Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  LOCAL_ARRAY accum totals[SOLVER_SUMS];
  GLOBAL SolverState* state = SCALARS_AT(SolverState, status, launch.state_offset);
  add_up_rows(numbers, rows, totals, scratch);
  if (own && local_index() < SOLVER_SUMS) own[local_index()] = totals[local_index()];
  if (!own && local_index() == 0 && !state->is_done) advance(state, launch, phase, totals, status->turns[launch.slot]);
}
#endif
