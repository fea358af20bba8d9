#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mdaccel {

/// Connects the MPI ranks that share a system. Every rank must make the same calls in the same order. This base class
/// serves a lone rank.
class Communicator {
 public:
  /// Describes what goes to one rank, and what comes from it.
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
  /// Returns whether `exchange` is to be given addresses on the device, as GPU-aware MPI allows.
  virtual bool takes_device_memory() const { return false; }

  /// Replaces each value by its sum over all ranks.
  virtual void sum(double* /*values*/, std::size_t /*count*/) {}
  /// Replaces each integer by its sum over all ranks.
  virtual void sum_exactly(std::int64_t* /*values*/, std::size_t /*count*/) {}
  /// Replaces each value by its maximum over all ranks.
  virtual void maximize(double* /*values*/, std::size_t /*count*/) {}
  /// Carries out the swaps, and returns when all is sent and received.
  virtual void exchange(const std::vector<Swap>& /*swaps*/) {}

  /// Returns the sum of one value over all ranks.
  double sum_of(double value) {
    sum(&value, 1);
    return value;
  }
  /// Returns the maximum of one value over all ranks.
  double largest_of(double value) {
    maximize(&value, 1);
    return value;
  }
  /// Returns whether the condition holds on any rank.
  bool any(bool holds) { return largest_of(holds ? 1 : 0) != 0; }

  /// Sends each neighbor rank its count, and returns theirs in the same order.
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
