// The launches before and after the iterations. qeq.cl or acks2.cl comes before this file. The histories, the charges,
// `groups` and `field` are in the host's order.
#include "potentials/qeq/softness.cl"

// Extrapolates the guess, and resets the solver. `field` is the potential of an external field, and may be null.
KERNEL guess_charges(const SolverLaunch launch, GLOBAL const OfType* of_type, GLOBAL const PosType* postypes,
                     GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL const accum* charges,
                     GLOBAL const accum* field, GLOBAL const accum* first_history, GLOBAL const accum* second_history,
                     GLOBAL accum* hardness, GLOBAL Duo* x, GLOBAL Duo* r, GLOBAL Duo* p, GLOBAL int* counters,
                     GLOBAL Status* status) {
  const int i = thread_index();
  const bool is_idle = is_halted(status, launch.slot);
  if (i == 0) {
    GLOBAL SolverState* state = SCALARS_AT(SolverState, status, launch.state_offset);
    state->is_done = is_idle;
    for (int k = 0; k < 2 && !is_idle; ++k) state->iterations[k] = 0, state->is_active[k] = 1, state->gamma[k] = 0;
    counters[TICKETS_TAKEN] = counters[TICKETS_SERVED] = counters[OPEN_PHASE] = 0;
  }
  if (is_idle || i >= launch.owned) return;
  const int64 row = host_index[i];
  const OfType own = of_type[type_of(postypes[i])];
  const bool is_free = is_member(i, launch.group_bits, groups, host_index);
  const accum fixed_charge = is_free ? 0 : charges[row];
  hardness[i] = is_free ? own.eta : 0;
  r[i] = make_duo(0, 0);
  p[i] = make_duo(launch.outside_shares[0] * fixed_charge, launch.outside_shares[1] * fixed_charge);
  if (!is_free) return;
  const Vectors v = {0, 0, 0, 0, 0, 0, 0, x, r, 0, p, 0, launch.owned, launch.rows};
  start_atom(v, i, own.chi + (field ? field[row] : 0), first_history + row * launch.history_width,
             second_history + row * launch.history_width);
}

// Tracks a thread's part of a row while it is written, a word at a time.
typedef struct {
  GLOBAL MatrixWord* words;
  MatrixWord pending;
  uint count;
} RowWriter;

DEVICE void append_entry(RowWriter* writer, const uint column, const real value) {
  MatrixWord word = writer->pending;
  word.columns.x = word.columns.y, word.columns.y = word.columns.z, word.columns.z = word.columns.w;
  word.values.x = word.values.y, word.values.y = word.values.z, word.values.z = word.values.w;
  word.columns.w = column, word.values.w = value;
  writer->pending = word;
  if (++writer->count % ENTRIES_PER_WORD == 0) writer->words[(writer->count / ENTRIES_PER_WORD - 1) * LIST_TILE] = word;
}

// Keeps the listed pairs that are within the cutoff. Unless there are couplings, `w` gets the product with `p`.
KERNEL build_matrix(const SolverLaunch launch, GLOBAL const OfTypes* of_types, GLOBAL const PosType* postypes,
                    GLOBAL const int2* periodic_ghosts, GLOBAL const int* host_index, GLOBAL const int* groups,
                    GLOBAL const uint4* list, GLOBAL const int* counts, GLOBAL const accum* hardness,
                    GLOBAL const Duo* p, GLOBAL MatrixWord* matrix, GLOBAL int* word_counts, GLOBAL Coupling* couplings,
                    GLOBAL int* coupling_counts, GLOBAL Duo* w, GLOBAL const Status* status) {
  if (is_halted(status, launch.slot)) return;
  const int thread = thread_index(), i = thread / THREADS_PER_ATOM, lane = thread % THREADS_PER_ATOM;
  Duo sum = {0, 0};
  if (i < launch.owned) {
    const PosType center = postypes[i];
    const accum eta = hardness[i];
    const int64 first = first_word_of_thread(thread, launch.rows);
    const int words = eta == 0 ? 0 : (words_for(counts[i]) - lane + THREADS_PER_ATOM - 1) / THREADS_PER_ATOM;
    RowWriter writer = {matrix + first, {{0, 0, 0, 0}, {0, 0, 0, 0}}, 0};
    int coupled = 0;
    if (!HAS_COUPLINGS && lane == 0) sum = diagonal_term(eta, p[i]);
    uint4 next = writer.pending.columns;
    if (words > 0) next = stream_word(list + first);
    for (int n = 0; n < words; ++n) {
      const uint4 word = next;
      if (n + 1 < words) next = stream_word(list + first + (n + 1) * LIST_TILE);
      // No store comes among these loads, so that they are all in flight together.
      int columns[ENTRIES_PER_WORD];
      real values[ENTRIES_PER_WORD], squares[ENTRIES_PER_WORD], ranges[ENTRIES_PER_WORD];
#pragma unroll
      for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
        const int j = atom_of_entry(entry_in(word, k));
        const PosType neighbor = postypes[j];
        const OfTypes pair = of_types[type_of(center) * launch.types + type_of(neighbor)];
        columns[k] = column_of(j, launch.atoms, periodic_ghosts);
        squares[k] = squared_distance_between(center, neighbor), ranges[k] = pair.range;
        const real value = interaction(launch, fmax(squares[k], REAL(1e-20)), pair.shielding);
        values[k] = j != i && squares[k] < launch.cutoff_squared ? value : 0;
        if (!HAS_COUPLINGS) sum = duo_plus(sum, values[k], p[columns[k]]);
      }
#pragma unroll
      for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
        if (values[k] == 0) continue;
        append_entry(&writer, columns[k], values[k]);
        if (!HAS_COUPLINGS || !(squares[k] < ranges[k] * ranges[k])) continue;
        if (!is_member(columns[k], launch.group_bits, groups, host_index)) continue;
        const Coupling coupling = {columns[k], coupling_at(sqrt(squares[k]), ranges[k], launch.softness).value};
        couplings[first_word_of_thread(thread, launch.rows * ENTRIES_PER_WORD) + coupled++ * LIST_TILE] = coupling;
      }
    }
    while (writer.count % ENTRIES_PER_WORD != 0) append_entry(&writer, i, 0);
    word_counts[thread] = writer.count / ENTRIES_PER_WORD;
    if (HAS_COUPLINGS) coupling_counts[thread] = coupled;
  }
  if (!HAS_COUPLINGS) store_part(w, thread, launch.owned, sum);
}

// Gives the atoms of the group their charges, and adds the solution to their histories.
KERNEL store_charges(const SolverLaunch launch, GLOBAL const int* host_index, GLOBAL const accum* hardness,
                     GLOBAL const Duo* x, GLOBAL const Duo* r, GLOBAL accum* charges, GLOBAL accum* first_history,
                     GLOBAL accum* second_history, GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= launch.owned || is_halted(status, launch.slot) || hardness[i] == 0) return;
  const int64 row = host_index[i];
  Duo kept;
  charges[row] = charge_from(x[i], r[i], SCALARS_AT(const SolverState, status, launch.state_offset), &kept);
  remember(first_history + row * launch.history_width, launch.history_width, kept.first);
  remember(second_history + row * launch.history_width, launch.history_width, kept.second);
}
