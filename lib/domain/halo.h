#pragma once

#include <functional>
#include <vector>

#include "lib/core/subsets.h"
#include "lib/domain/domain.h"

namespace mdaccel {

/// The traffic between owned atoms and their copies on other ranks. A rank gets each remote atom once and where its
/// owner has it, however many images it then makes of it. Remote atoms follow the owned ones in every array.
///
/// All ranks must make the same calls. `meanwhile` may queue work that touches nothing which is on its way.
class Halo {
 public:
  using Work = std::function<void()>;
  /// Of the owned atoms' rows.
  enum class Order { host, device };

  /// Sums are `accums`, row by row, or 64-bit `fixed_point` numbers, column by column as in scatter.h.
  enum class Format { accums, fixed_point };
  /// A table of numbers that add up.
  struct Sums {
    int columns;
    Order order;
    Format format = Format::accums;
  };

  explicit Halo(Context& context) : context_(context), sent_(context) {}

  /// Finds who needs which atoms, which must be in the host's order, and returns the number that this rank gets.
  int plan(const Domain& domain, const Buffer& positions, int owned);
  /// Follows the sort. `device_index` must keep its contents until the next.
  void follow_sort(const Domain& domain, const Buffer& positions, const Buffer& device_index);
  /// For is_in_part in kernels/neighbor/list_layout.h.
  const Buffer& borders() const { return borders_; }

  /// Fills in the remote atoms' rows.
  void share(Buffer& rows, std::size_t row_bytes, Order order, const Work& meanwhile = {});
  /// Adds the remote atoms' rows to their owners', and clears them.
  void return_sums(const Buffer& rows, Sums sums, const Work& meanwhile = {}) {
    return_sums(rows, owned_, rows, sums, meanwhile);
  }
  /// The same for remote rows that start at `first` in another buffer.
  void return_sums(const Buffer& remote, int first, const Buffer& rows, Sums sums, const Work& meanwhile = {});

 private:
  /// Sends `packed_`, and puts what arrives into `target` from `start` on.
  void transfer(const std::vector<int>& sent, const std::vector<int>& received, std::size_t row_bytes, Buffer& target,
                std::size_t start, const Work& meanwhile);

  Context& context_;
  int owned_ = 0;
  int remote_ = 0;
  std::vector<int> neighbor_ranks_;
  /// The atoms that each peer needs, in the host's order, and the same in the device's.
  Subsets sent_;
  Buffer sent_sorted_;
  const Buffer* device_index_ = nullptr;
  std::vector<int> sent_counts_;
  std::vector<int> received_counts_;
  Buffer reaches_;
  Buffer borders_;
  Buffer packed_;
  Buffer returned_;
  geryon::HostBuffer outgoing_;
  geryon::HostBuffer incoming_;
};

}  // namespace mdaccel
