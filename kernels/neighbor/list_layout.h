// How a full neighbor list lies in memory.
//
// Four entries make a word. An atom's words are dealt in turn to its THREADS_PER_ATOM threads, and each thread has
// `rows` of them. The words of LIST_TILE threads are interleaved, so that a row is one contiguous read. The last word
// is padded with the atom's own index.
//
// A list that is too large for one buffer is cut into pieces of PIECE_THREADS threads, a multiple of the block size;
// otherwise that is 0. A kernel is then launched in full for each piece, and the other pieces' threads stay idle.
#pragma once

#include "kernels/core/precision.h"
#include "kernels/core/records.h"
#include "kernels/domain/records.h"
#include "kernels/neighbor/records.h"

#if PIECE_THREADS
DEVICE bool is_in_piece(const int thread, const int piece) { return thread / PIECE_THREADS == piece; }
DEVICE int place_in_piece(const int thread) { return thread % PIECE_THREADS; }
#else
DEVICE bool is_in_piece(const int thread, const int piece) { return true; }
DEVICE int place_in_piece(const int thread) { return thread; }
#endif

// Returns whether this block's threads belong to a piece.
DEVICE bool block_is_in_piece(const int piece) { return is_in_piece(block_index() * BLOCK_SIZE, piece); }

// Returns the index of a thread's first word within its piece. Its further words follow LIST_TILE apart.
DEVICE int64 first_word_of_thread(const int thread, const int rows) {
  return (int64)(place_in_piece(thread) / LIST_TILE) * rows * LIST_TILE + thread % LIST_TILE;
}

// Returns the index of an atom's word number `word`, for code that takes all the atom's words with one thread.
DEVICE int64 word_of_atom(const int atom, const int word, const int threads_per_atom, const int rows) {
  return first_word_of_thread(atom * threads_per_atom + word % threads_per_atom, rows) +
         word / threads_per_atom * LIST_TILE;
}

// Returns the place of an atom's word number `word`, given that of its first.
DEVICE GLOBAL uint4* word_at(GLOBAL uint4* first, const uint word) {
  return first + (word / THREADS_PER_ATOM * LIST_TILE + word % THREADS_PER_ATOM);
}

DEVICE uint entry_in(const uint4 word, const int k) {
  return k == 0 ? word.x : k == 1 ? word.y : k == 2 ? word.z : word.w;
}
// Returns the packed atom that an entry names.
DEVICE int atom_of_entry(const uint entry) { return entry & ((1u << SPECIAL_SHIFT) - 1); }

// Returns how many words so many entries fill.
DEVICE int words_for(const int entries) { return (entries + ENTRIES_PER_WORD - 1) / ENTRIES_PER_WORD; }

// Returns whether a launch for `part`, which is INTERIOR_ATOMS, BORDER_ATOMS or ALL_ATOMS, takes atom i.
DEVICE bool is_in_part(const int i, const int part, GLOBAL const int* borders) {
  return part == ALL_ATOMS || borders[i / BORDER_TILE] == part;
}

// Returns a word without its first entry, and with a new last one.
DEVICE uint4 shifted_in(uint4 word, const uint entry) {
  word.x = word.y, word.y = word.z, word.z = word.w, word.w = entry;
  return word;
}

// Tracks one atom's list while a single thread writes it, a word at a time.
typedef struct {
  GLOBAL uint4* words;
  uint4 pending;
  int count, capacity;
} ListWriter;

// Returns a writer for an atom's list, which starts empty.
DEVICE ListWriter start_list(GLOBAL uint4* list, const int atom, const int rows) {
  ListWriter writer;
  writer.words = list + first_word_of_thread(atom * THREADS_PER_ATOM, rows);
  writer.pending.x = writer.pending.y = writer.pending.z = writer.pending.w = 0;
  writer.count = 0;
  writer.capacity = rows * THREADS_PER_ATOM * ENTRIES_PER_WORD;
  return writer;
}

// Appends an entry. Past the capacity it only counts.
DEVICE void append(ListWriter* writer, const uint entry) {
  writer->pending = shifted_in(writer->pending, entry);
  const uint word = (uint)writer->count++ / ENTRIES_PER_WORD;
  if ((uint)writer->count % ENTRIES_PER_WORD == 0 && writer->count <= writer->capacity)
    *word_at(writer->words, word) = writer->pending;
}

// Stores the list's length and pads its last word. `longest` gets the length of the longest list that did not fit.
DEVICE void finish_list(ListWriter* writer, const int atom, GLOBAL int* counts, GLOBAL int* longest) {
  counts[atom] = writer->count;
  if (writer->count > writer->capacity) atomic_max(longest, writer->count);
  while (writer->count % ENTRIES_PER_WORD != 0) append(writer, atom);
}
