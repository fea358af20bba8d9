// A factorized sparse approximate inverse, G^T G, of the matrix H. G is lower triangular. Its row i is the last row of
// the inverse Cholesky factor of H among atom i and those of its nearest neighbors that come before it. The product is
// positive definite however far the atoms have moved since, so its age can only cost iterations.
//
// The arrays have a row of atoms for each of INVERSE_SLOTS. A slot whose column comes before the atom has an entry of
// G, and one whose column comes after it has an entry of G^T. Only a rank's own atoms are coupled.
#include "potentials/qeq/matrix.cl"

// These take in an atom's first two shells in molecules and metals alike. More would spare no iteration.
#define REACH_OF_INVERSE REAL(4.0)
#define MOST_BEFORE 10
// A smaller pivot, as a share of eta, says that the atoms are too close for QEq. The row is then left uncoupled.
#define LEAST_PIVOT REAL(0.02)

// Puts each atom and its nearest neighbors into its slots. `nearest` gets them as packed atoms. Spare slots name the
// atom itself.
KERNEL choose_nearest(const SolverLaunch launch, GLOBAL const PosType* postypes, GLOBAL const int2* periodic_ghosts,
                      GLOBAL const int* host_index, GLOBAL const int* groups, GLOBAL const uint4* list,
                      GLOBAL const int* counts, GLOBAL int* nearest, GLOBAL int* columns, GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= launch.owned || is_halted(status, launch.slot)) return;
  int atoms[INVERSE_SLOTS];
  real squares[INVERSE_SLOTS];
#pragma unroll
  for (int slot = 0; slot < INVERSE_SLOTS; ++slot) {
    atoms[slot] = i;
    squares[slot] = slot == 0 ? -1 : fmin(REACH_OF_INVERSE * REACH_OF_INVERSE, launch.cutoff_squared);
  }
  const PosType center = postypes[i];
  const int words = is_member(i, launch.group_bits, groups, host_index) ? words_for(counts[i]) : 0;
  for (int n = 0; n < words; ++n) {
    const uint4 word = list[word_of_atom(i, n, THREADS_PER_ATOM, launch.rows)];
    uint near = 0;
#pragma unroll
    for (int k = 0; k < ENTRIES_PER_WORD; ++k) {
      const real square = squared_distance_between(center, postypes[atom_of_entry(entry_in(word, k))]);
      near |= (uint)(square < squares[INVERSE_SLOTS - 1]) << k;
    }
    for (; near != 0; near &= near - 1) {
      int j = atom_of_entry(entry_in(word, first_of(near)));
      const int column = column_of(j, launch.atoms, periodic_ghosts);
      if (column == i || column >= launch.owned || !is_member(column, launch.group_bits, groups, host_index)) continue;
      real square = squared_distance_between(center, postypes[j]);
#pragma unroll
      for (int slot = 1; slot < INVERSE_SLOTS; ++slot) {
        const int other = atoms[slot];
        const real other_square = squares[slot];
        if (square < other_square) atoms[slot] = j, squares[slot] = square, j = other, square = other_square;
      }
    }
  }
#pragma unroll
  for (int slot = 0; slot < INVERSE_SLOTS; ++slot) {
    nearest[(int64)slot * launch.owned + i] = atoms[slot];
    columns[(int64)slot * launch.owned + i] = column_of(atoms[slot], launch.atoms, periodic_ghosts);
  }
}

// Returns the first of an atom's slots that has this column, or 0. In a small box, several images may have it.
DEVICE int slot_of(GLOBAL const int* columns, const int owned, const int atom, const int column) {
  int found = 0;
#pragma unroll
  for (int slot = INVERSE_SLOTS - 1; slot > 0; --slot)
    found = columns[(int64)slot * owned + atom] == column ? slot : found;
  return found;
}

// Computes the entries of G, between atoms that have each other in their slots, and sets all others to 0.
KERNEL factor_rows(const SolverLaunch launch, GLOBAL const OfType* of_type, GLOBAL const OfTypes* of_types,
                   GLOBAL const PosType* postypes, GLOBAL const int* nearest, GLOBAL const int* columns,
                   GLOBAL real* values, GLOBAL const Status* status) {
  const int i = thread_index();
  if (i >= launch.owned || is_halted(status, launch.slot)) return;
  int slots[MOST_BEFORE + 1], size = 0;
  for (int slot = 1; slot < INVERSE_SLOTS; ++slot) {
    const int column = columns[(int64)slot * launch.owned + i];
    values[(int64)slot * launch.owned + i] = 0;
    if (column < i && size < MOST_BEFORE && slot_of(columns, launch.owned, i, column) == slot &&
        slot_of(columns, launch.owned, column, i) != 0)
      slots[size++] = slot;
  }
  slots[size++] = 0;

  // This is the Cholesky factor, row by row, with the reciprocals of its diagonal.
  real lower[(MOST_BEFORE + 1) * (MOST_BEFORE + 2) / 2];
  PosType places[MOST_BEFORE + 1];
  for (int a = 0; a < size; ++a) places[a] = postypes[nearest[(int64)slots[a] * launch.owned + i]];
  for (int a = 0; a < size; ++a) {
    const int row = a * (a + 1) / 2;
    const real eta = fmax((real)of_type[type_of(places[a])].eta, REAL(1e-3));
    real pivot = eta;
    for (int b = 0; b < a; ++b) {
      const real square = fmax(squared_distance_between(places[a], places[b]), REAL(1e-20));
      const real shielding = of_types[type_of(places[a]) * launch.types + type_of(places[b])].shielding;
      real entry = square < launch.cutoff_squared ? interaction(launch, square, shielding) : 0;
      for (int c = 0; c < b; ++c) entry -= lower[row + c] * lower[b * (b + 1) / 2 + c];
      entry *= lower[b * (b + 3) / 2];
      lower[row + b] = entry;
      pivot -= entry * entry;
    }
    const bool is_sound = pivot > LEAST_PIVOT * eta;
    for (int b = 0; b < a && !is_sound; ++b) lower[row + b] = 0;
    lower[row + a] = reciprocal_root(is_sound ? pivot : eta);
  }
  real g[MOST_BEFORE + 1];
  for (int a = size - 1; a >= 0; --a) {
    real entry = a == size - 1 ? 1 : 0;
    for (int b = a + 1; b < size; ++b) entry -= lower[b * (b + 1) / 2 + a] * g[b];
    g[a] = entry * lower[a * (a + 3) / 2];
    values[(int64)slots[a] * launch.owned + i] = g[a];
  }
}

// Copies each entry of G into the slot of G^T.
KERNEL transpose_rows(const SolverLaunch launch, GLOBAL const int* columns, GLOBAL real* values,
                      GLOBAL const Status* status) {
  const int i = thread_index() % max(launch.owned, 1), slot = thread_index() / max(launch.owned, 1);
  if (slot >= INVERSE_SLOTS || is_halted(status, launch.slot)) return;
  const int column = columns[(int64)slot * launch.owned + i];
  if (column <= i || slot_of(columns, launch.owned, i, column) != slot) return;
  const int mirror = slot_of(columns, launch.owned, column, i);
  if (mirror != 0) values[(int64)slot * launch.owned + i] = values[(int64)mirror * launch.owned + column];
}
