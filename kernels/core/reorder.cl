// Moves per-atom data between the host's order and the device's. A row is `width` 32-bit words.
#include "kernels/core/prelude.h"

// Scatters rows: row i of `sorted` goes to row host_index[i] of `unsorted`.
KERNEL to_host_order(const int count, const int width, GLOBAL const int* host_index, GLOBAL const uint* sorted,
                     GLOBAL uint* unsorted) {
  const int i = thread_index();
  if (i >= count) return;
  for (int k = 0; k < width; ++k) unsorted[(int64)host_index[i] * width + k] = sorted[(int64)i * width + k];
}

// Gathers rows: row i of `sorted` comes from row host_index[i] of `unsorted`.
KERNEL to_device_order(const int count, const int width, GLOBAL const int* host_index, GLOBAL const uint* unsorted,
                       GLOBAL uint* sorted) {
  const int i = thread_index();
  if (i >= count) return;
  for (int k = 0; k < width; ++k) sorted[(int64)i * width + k] = unsorted[(int64)host_index[i] * width + k];
}

// Writes the identity permutation.
KERNEL number_in_order(const int count, GLOBAL int* indices) {
  const int i = thread_index();
  if (i < count) indices[i] = i;
}

// Writes the inverse of the permutation `host_index`.
KERNEL invert_order(const int count, GLOBAL const int* host_index, GLOBAL int* device_index) {
  const int i = thread_index();
  if (i < count) device_index[host_index[i]] = i;
}

// Copies row x over row y for each of the moves. No row may be both a source and a target.
KERNEL move_rows(const int count, const int width, GLOBAL const int2* moves, GLOBAL uint* rows) {
  if (thread_index() >= count) return;
  const int2 move = moves[thread_index()];
  for (int k = 0; k < width; ++k) rows[(int64)move.y * width + k] = rows[(int64)move.x * width + k];
}

// Copies the rows that `indices` lists into records of `record_width` words, from the word `column` on.
KERNEL pack_rows(const int count, const int width, const int record_width, const int column, GLOBAL const int* indices,
                 GLOBAL const uint* rows, GLOBAL uint* records) {
  const int i = thread_index();
  if (i >= count) return;
  for (int k = 0; k < width; ++k) records[(int64)i * record_width + column + k] = rows[(int64)indices[i] * width + k];
}

// Copies those words of each record back, into the rows from `first` on.
KERNEL unpack_rows(const int count, const int width, const int record_width, const int column, const int first,
                   GLOBAL const uint* records, GLOBAL uint* rows) {
  const int i = thread_index();
  if (i >= count) return;
  for (int k = 0; k < width; ++k) rows[(int64)(first + i) * width + k] = records[(int64)i * record_width + column + k];
}
