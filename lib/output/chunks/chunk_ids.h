#pragma once

#include <vector>

#include "lib/output/atom_columns.h"
#include "lib/output/chunks/spatial_bins.h"

namespace mdaccel {

/// Keeps the ID that each atom has chosen, and turns it into a chunk from 1, or 0 for none. The work needs doubles.
class ChunkIds {
 public:
  ChunkIds(StepProgram& program, Atoms& atoms);

  /// Records the choice of each atom in a group, or of all for 0. An ID is cut off to an int, and other atoms have
  /// none.
  void choose(const ChunkChoice& choice, int group_bits);
  /// Waits for the largest ID on any rank, which is -1 at least.
  int largest();
  /// Waits for the IDs of this rank's atoms, and returns each once, in ascending order.
  std::vector<int> in_use();
  /// Waits for the device, and sets the ascending IDs that `compressed` numbers.
  void keep(const std::vector<int>& ids);

  /// Returns each atom's ID if that is from 1 to `chunks`, and `stray` if it is another.
  Value limited(int chunks, int stray);
  /// Records the work that finds the place of each atom's ID among those kept. Returns that, or `stray` for another ID.
  Value compressed(int stray);

 private:
  StepProgram& program_;
  Context& context_;
  Atoms& atoms_;
  /// These are the ID and its place.
  AtomColumns columns_;
  Buffer seen_;
  Buffer list_;
  Buffer kept_;
  int kept_count_ = 0;
};

}  // namespace mdaccel
