#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mdaccel {

/// The ranks that share a system. Every rank must make the same calls in the same order. This base is for a lone rank.
class Communicator {
 public:
  /// What goes to one rank, and what comes from it.
  struct Swap {
    int neighbor_rank;
    const void* out;
    std::size_t out_bytes;
    void* in;
    std::size_t in_bytes;
  };

  virtual ~Communicator() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  /// Whether `exchange` is to be given addresses on the device.
  virtual bool takes_device_memory() const { return false; }

  /// These three leave the result on every rank.
  virtual void sum(double* /*values*/, std::size_t /*count*/) {}
  virtual void sum_exactly(std::int64_t* /*values*/, std::size_t /*count*/) {}
  virtual void maximize(double* /*values*/, std::size_t /*count*/) {}
  /// Returns when all is sent and received.
  virtual void exchange(const std::vector<Swap>& /*swaps*/) {}

  double sum_of(double value) {
    sum(&value, 1);
    return value;
  }
  double largest_of(double value) {
    maximize(&value, 1);
    return value;
  }
  bool any(bool holds) { return largest_of(holds ? 1 : 0) != 0; }

  /// Tells each peer its count, and gives theirs.
  std::vector<int> swap_counts(const std::vector<int>& neighbor_ranks, const std::vector<int>& counts) {
    std::vector<int> theirs(neighbor_ranks.size());
    std::vector<Swap> swaps(neighbor_ranks.size());
    for (std::size_t k = 0; k < neighbor_ranks.size(); ++k)
      swaps[k] = {neighbor_ranks[k], &counts[k], sizeof(int), &theirs[k], sizeof(int)};
    exchange(swaps);
    return theirs;
  }
};

}  // namespace mdaccel
