#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "lib/output/atom_columns.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Names a per-atom quantity that force terms tally. Each has as many columns as its value says. A virial is xx, yy,
/// zz, xy, xz, yz, and the centroid virial goes on with yx, zx, zy.
enum class TallyKind { energy = 1, virial = 6, centroid_virial = 9 };

/// Adds up one quantity for each atom over some force terms and fixes, in energy units.
class TallySum {
 public:
  TallySum(System& system, TallyKind kind) : system_(system), kind_(kind) {}

  /// Begins a new sum.
  void clear();
  /// Takes the per-atom tallies that the term's last recorded compute leaves.
  void add(const ForceTerm& term);
  /// Takes an array that is laid out like ForceTerm::atom_tallies, and that recorded work fills.
  void add(const Buffer& tallies) { inputs_.push_back({&tallies, /*is_centroid=*/false}); }
  /// Takes the host's numbers for the first atoms, with the columns of `given`. The other atoms get 0.
  void add(const double* rows, std::size_t atoms, TallyKind given);
  /// Records the stage that adds the parts up. A single part needs none, so that its readers fuse with other tasks.
  void finish();

  /// Returns a column of the finished sum, from 0.
  Value value(int column);

 private:
  struct Input {
    const Buffer* rows;
    bool is_centroid;
  };

  void launch(const std::vector<Input>& inputs, AtomColumns& sums);

  System& system_;
  TallyKind kind_;
  std::vector<Input> inputs_;
  std::deque<Buffer> uploads_;
  std::size_t uploads_in_use_ = 0;
  std::optional<AtomColumns> sums_;
};

}  // namespace mdaccel
