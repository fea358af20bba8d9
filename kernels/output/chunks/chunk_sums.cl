// Sums and maxima by chunk, whose bits do not depend on the order of the threads; see lib/output/chunks/chunk_table.h.
//
// A first pass finds the largest term of each cell. A second adds the terms up in 64-bit fixed point, with the scale
// that just fits that term times the cell's number of atoms. A third puts each chunk's cells together in a fixed order.
// These kernels read the two words of a double, and so are not for single precision.
#include "kernels/core/status.h"
#include "kernels/output/chunks/records.h"

// All cells are zero between two reductions. The first of a row counts its atoms in `high`. For a sum, `high` is the
// upper word of the largest size, and `low` the power of two of the scale. For a maximum, the two are its ordered
// words.
typedef struct {
  int64 sum;
  uint high, low;
} ChunkCell;

typedef union {
  accum number;
  uint words[2];
} NumberWords;

#define SIGN_BIT 0x80000000u
// A size whose upper word reaches this is infinite or not a number.
#define INFINITE_WORD 0x7ff00000u

// Returns words that compare as unsigned integers like the numbers do.
DEVICE NumberWords ordered_words(const accum number) {
  NumberWords result;
  result.number = number;
  const uint flip = result.words[1] & SIGN_BIT ? ~0u : 0u;
  result.words[0] ^= flip, result.words[1] ^= flip | SIGN_BIT;
  return result;
}

DEVICE accum number_of_ordered(const uint high, const uint low) {
  const uint flip = high & SIGN_BIT ? 0u : ~0u;
  NumberWords result;
  result.words[0] = low ^ flip, result.words[1] = high ^ (flip | SIGN_BIT);
  return result.number;
}

// This is an atomic maximum of unsigned words.
DEVICE void raise_word(GLOBAL uint* target, const uint word) {
  for (uint seen = *target; seen < word;) seen = (uint)atomic_cmpxchg((GLOBAL int*)target, (int)seen, (int)word);
}

// Returns the index of the first cell in this thread's atom's row, or -1 if the thread has nothing to add.
DEVICE int64 first_cell(const ChunkLaunch launch, GLOBAL const accum* rows, GLOBAL const Status* status) {
  const int atom = thread_index();
  if (atom >= launch.atoms || is_halted(status, launch.slot)) return -1;
  const int chunk = (int)rows[(int64)atom * launch.width];
  if (chunk < 1 || chunk > launch.chunks) return -1;
  return ((int64)(chunk - 1) * launch.copies + (atom & (launch.copies - 1))) * launch.width;
}

KERNEL size_chunk_terms(const ChunkLaunch launch, GLOBAL const accum* rows, GLOBAL ChunkCell* cells,
                        GLOBAL const Status* status) {
  const int64 first = first_cell(launch, rows, status);
  if (first < 0) return;
  atomic_add((GLOBAL int*)&cells[first].high, 1);
  for (int k = 1; k < launch.width; ++k) {
    NumberWords term;
    term.number = rows[(int64)thread_index() * launch.width + k];
    if (!launch.finds_maxima) {
      atomic_max((GLOBAL int*)&cells[first + k].high, (int)(term.words[1] & ~SIGN_BIT));
    } else if (!isnan(term.number)) {
      raise_word(&cells[first + k].high, ordered_words(term.number).words[1]);
    }
  }
}

KERNEL add_chunk_terms(const ChunkLaunch launch, GLOBAL const accum* rows, GLOBAL ChunkCell* cells,
                       GLOBAL const Status* status) {
  const int64 first = first_cell(launch, rows, status);
  if (first < 0) return;
  const int headroom = ilogb((float)cells[first].high) + 1;
  for (int k = 1; k < launch.width; ++k) {
    const accum term = rows[(int64)thread_index() * launch.width + k];
    GLOBAL ChunkCell* cell = cells + first + k;
    const uint high = cell->high;
    if (launch.finds_maxima) {
      const NumberWords own = ordered_words(term);
      if (own.words[1] == high && !isnan(term)) raise_word(&cell->low, own.words[0]);
    } else if (high < INFINITE_WORD) {
      // Every term is below 2^(exponent - 1022), so the sum stays within 2^62. All atoms store the same power.
      const int power = 62 - headroom - ((int)(high >> 20) - 1022);
      cell->low = (uint)power;
      atomic_add_wide(&cell->sum, (int64)rint(ldexp(term, power)));
    } else if (!isfinite(term)) {
      // The two words count the terms that are infinite in each direction, and NaN is both.
      atomic_add_wide(&cell->sum, (int64)(term < 0 ? 0 : 1) + ((int64)(term > 0 ? 0 : 1) << 32));
    }
  }
}

DEVICE accum sum_in_cell(const int64 sum, const uint high, const uint low) {
  if (high < INFINITE_WORD) return ldexp((accum)sum, -(int)low);
  return (accum)((uint)sum != 0 ? INFINITY : 0) - (accum)(sum >> 32 != 0 ? INFINITY : 0);
}

// Leaves each chunk's row in `table`, and clears the cells. The maximum of no atoms is minus infinity.
KERNEL finish_chunks(const ChunkLaunch launch, GLOBAL ChunkCell* cells, GLOBAL accum* table,
                     GLOBAL const Status* status) {
  LOCAL_ARRAY accum shares[BLOCK_SIZE];
  const int entry = thread_index() / launch.lanes, lane = thread_index() % launch.lanes;
  const int chunk = entry / launch.width, column = entry % launch.width;
  const bool runs = chunk < launch.chunks && !is_halted(status, launch.slot);
  const bool is_maximum = launch.finds_maxima && column > 0;
  accum result = is_maximum ? -INFINITY : 0;
  for (int copy = lane; copy < launch.copies && runs; copy += launch.lanes) {
    GLOBAL ChunkCell* cell = cells + ((int64)chunk * launch.copies + copy) * launch.width + column;
    const int64 sum = cell->sum;
    const uint high = cell->high, low = cell->low;
    cell->sum = 0, cell->high = 0, cell->low = 0;
    if (!is_maximum) {
      result += column == 0 ? (accum)high : sum_in_cell(sum, high, low);
    } else if (high != 0) {
      result = fmax(result, number_of_ordered(high, low));
    }
  }
  shares[local_index()] = result;
  block_barrier();
  if (runs && lane == 0) {
    for (int other = 1; other < launch.lanes; ++other) {
      const accum share = shares[local_index() + other];
      result = is_maximum ? fmax(result, share) : result + share;
    }
    table[entry] = result;
  }
}

// Replaces each atom's terms by its chunk's numbers, or by zeros if it has none.
KERNEL spread_chunks(const ChunkLaunch launch, GLOBAL const accum* table, GLOBAL accum* rows,
                     GLOBAL const Status* status) {
  if (thread_index() >= launch.atoms || is_halted(status, launch.slot)) return;
  GLOBAL accum* row = rows + (int64)thread_index() * launch.width;
  const int chunk = (int)row[0];
  const bool has_chunk = chunk >= 1 && chunk <= launch.chunks;
  for (int k = 1; k < launch.width; ++k) row[k] = has_chunk ? table[(chunk - 1) * launch.width + k] : 0;
}

// Adds the rows of the chunks that have atoms to `totals`. Each column has two numbers a and b among `divisors`, and is
// divided by a + b times the chunk's number of atoms.
KERNEL add_chunk_sample(const ChunkLaunch launch, GLOBAL const accum* table, GLOBAL const accum* divisors,
                        GLOBAL accum* totals, GLOBAL const Status* status) {
  const int entry = thread_index(), column = entry % launch.width;
  if (entry / launch.width >= launch.chunks || is_halted(status, launch.slot)) return;
  const accum atoms = table[entry - column];
  if (atoms > 0) totals[entry] += table[entry] / (divisors[2 * column] + divisors[2 * column + 1] * atoms);
}
