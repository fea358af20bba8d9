#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace mdaccel {

/// Connects the MPI ranks that share a system. Every rank must make the same calls in the same order. This base class
/// serves a lone rank.
///
/// While the ranks are *pooled*, the first has all atoms and drives the device. The others go through the same code
/// without atoms, on a device on standby, so sums and maxima are simply the first rank's values.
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
  bool is_pooled() const { return is_pooled_; }
  /// Returns how many ranks work on a device.
  int drivers() const { return is_pooled_ ? 1 : size(); }

  /// Replaces each value by its sum over all ranks.
  void sum(double* values, std::size_t count) {
    is_pooled_ ? broadcast(values, count * sizeof(double)) : reduce(values, count, Reduction::sum);
  }
  /// Replaces each integer by its sum over all ranks.
  void sum_exactly(std::int64_t* values, std::size_t count) {
    is_pooled_ ? broadcast(values, count * sizeof(std::int64_t)) : reduce(values, count, Reduction::exact_sum);
  }
  /// Replaces each value by its maximum over all ranks.
  void maximize(double* values, std::size_t count) {
    is_pooled_ ? broadcast(values, count * sizeof(double)) : reduce(values, count, Reduction::maximum);
  }
  /// Returns what the rank that drives the device has found there. That is `own` unless the ranks are pooled.
  template <typename Plain>
  Plain as_driver_has(Plain own) {
    if (is_pooled_) broadcast(&own, sizeof(own));
    return own;
  }
  /// Does the same for values of which every rank has equally many.
  template <typename Plain>
  void take_from_driver(std::vector<Plain>& values) {
    constexpr std::size_t most_at_once = (std::size_t{1} << 30) / sizeof(Plain);
    for (std::size_t first = 0; is_pooled_ && first < values.size(); first += most_at_once)
      broadcast(&values[first], std::min(most_at_once, values.size() - first) * sizeof(Plain));
  }
  /// Carries out the swaps, and returns when all is sent and received. Empty messages are left out.
  virtual void exchange(const std::vector<Swap>& /*swaps*/) {}
  /// Puts every rank's `bytes` into `all`, in the order of the ranks.
  virtual void gather_from_all(const void* own, std::size_t bytes, void* all) { std::memcpy(all, own, bytes); }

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
  bool any(bool holds) {
    double value = holds ? 1 : 0;
    reduce(&value, 1, Reduction::maximum);
    return value != 0;
  }

  /// Returns every rank's value, in the order of the ranks.
  template <typename Plain>
  std::vector<Plain> of_all(const Plain& own) {
    std::vector<Plain> all(size());
    gather_from_all(&own, sizeof(own), all.data());
    return all;
  }

  /// Returns every rank's values, end to end in the order of the ranks.
  template <typename Plain>
  std::vector<Plain> joined(const std::vector<Plain>& own) {
    const std::vector<std::size_t> counts = of_all(own.size());
    std::vector<Plain> all(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    std::vector<Swap> swaps;
    Plain* place = all.data();
    for (int other = 0; other < size(); place += counts[other++])
      swaps.push_back({other, own.data(), own.size() * sizeof(Plain), place, counts[other] * sizeof(Plain)});
    exchange(swaps);
    return all;
  }

  /// Sends each neighbor rank its count, and returns theirs in the same order.
  std::vector<int> swap_counts(const std::vector<int>& neighbor_ranks, const std::vector<int>& counts) {
    std::vector<int> theirs(neighbor_ranks.size());
    std::vector<Swap> swaps(neighbor_ranks.size());
    for (std::size_t k = 0; k < neighbor_ranks.size(); ++k)
      swaps[k] = {neighbor_ranks[k], &counts[k], sizeof(int), &theirs[k], sizeof(int)};
    exchange(swaps);
    return theirs;
  }

 protected:
  /// The exact sum is of 64-bit integers, and the others are of doubles.
  enum class Reduction { sum, exact_sum, maximum };

  /// Replaces each value by the result over all ranks.
  virtual void reduce(void* /*values*/, std::size_t /*count*/, Reduction /*reduction*/) {}
  /// Gives every rank the first rank's bytes.
  virtual void broadcast(void* /*bytes*/, std::size_t /*count*/) {}

 private:
  friend class Context;

  bool is_pooled_ = false;
};

}  // namespace mdaccel
