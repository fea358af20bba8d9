#pragma once

#include <vector>

#include "kernels/output/chunks/records.h"
#include "lib/output/atom_columns.h"

namespace mdaccel {

/// Says which chunk each atom of a group is in. `id` is from 1 to `count`, and any other number stands for no chunk.
struct Chunks {
  int count;
  Value id;
  int group_bits = 0;
};

/// Reduces some terms over the atoms of each chunk, and hands numbers from chunks back to their atoms. Each chunk has a
/// row, which holds its number of atoms and then a column for each term. The work needs doubles.
///
/// The results have the same bits on every run. A sum is rounded to about 2^-60 of its chunk's largest term times its
/// number of atoms, whatever the units are and whatever other chunks hold.
class ChunkTable {
 public:
  enum class Combine { sum, maximum };

  ChunkTable(StepProgram& program, Atoms& atoms, int terms);

  int width() const { return rows_.width(); }
  /// Returns the number of chunks in the work that was recorded last.
  int chunks() const { return chunks_; }
  /// These two return the rows that the recorded work leaves, as accums, and how many numbers they hold.
  const Buffer& buffer() const { return table_; }
  std::size_t size() const { return static_cast<std::size_t>(chunks_) * width(); }

  /// Records the work that fills the rows from this rank's atoms. A maximum skips NaN, and starts from minus infinity.
  void reduce(const Chunks& chunks, const std::vector<Value>& terms, Combine combine = Combine::sum);
  /// Replaces sums by those over all ranks. The host waits only if there are several.
  void sum_over_ranks();
  /// Waits for the device, and takes the rows from the host. Their first column does not matter.
  void assign(const Chunks& chunks, const std::vector<double>& rows);
  /// Records the work that gives each atom its chunk's columns, and returns them. They are 0 for an atom in no chunk.
  std::vector<Value> spread();

 private:
  void store_ids(const Chunks& chunks);
  void store(const Value& value, int column, int group_bits);
  ChunkLaunch launch_over(int chunks) const;
  void launch_reduction(int chunks, Combine combine);

  StepProgram& program_;
  Context& context_;
  Atoms& atoms_;
  AtomColumns rows_;
  int chunks_ = 0;
  Buffer cells_;
  Buffer table_;
};

/// Adds up the rows of a ChunkTable over many steps, without a wait.
class ChunkTotals {
 public:
  /// A sample of a chunk with n atoms is divided by `constant` + `per_atom` n. One with no atoms counts as 0.
  struct Divisor {
    double constant = 1;
    double per_atom = 0;
  };

  /// Takes a divisor for each column, with that of the number of atoms first.
  ChunkTotals(StepProgram& program, const std::vector<Divisor>& divisors);

  /// Records the addition of the table's rows. Their number may change only right after `take`.
  void add(const ChunkTable& sample);
  /// Waits for the totals, returns them row by row, and starts again from 0.
  std::vector<double> take();

 private:
  StepProgram& program_;
  Context& context_;
  std::size_t size_ = 0;
  Buffer divisors_;
  Buffer totals_;
};

}  // namespace mdaccel
