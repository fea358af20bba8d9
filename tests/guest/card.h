// The part of the guest that uses CUDA's runtime, as the plugin of a learned potential would.
#pragma once

#include <memory>
#include <vector>

namespace guest {

/// Holds one step's atoms. Center i has the neighbors from starts[i] to before starts[i + 1].
struct Work {
  double cutoff = 0;
  std::vector<double> positions;
  std::vector<int> starts, neighbors;
};

/// Holds a center's force, energy and virial, the last as xx, yy, zz, xy, xz, yz.
struct Result {
  double force[3], energy, virial[6];
};

/// Computes E = (1 - r^2 / cutoff^2)^3 for each pair. Where the runtime finds no card, the host does.
class Card {
 public:
  Card();
  ~Card();

  bool is_present() const { return memory_ != nullptr; }
  /// Throws if a call fails, or if memory that the card has held since the start has changed.
  std::vector<Result> compute(const Work& work, bool has_new_lists);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace guest
