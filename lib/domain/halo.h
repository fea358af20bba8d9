#pragma once

#include <functional>
#include <vector>

#include "lib/core/subsets.h"
#include "lib/domain/domain.h"

namespace mdaccel {

/// Carries data between owned atoms and their remote ghosts on other ranks, as LAMMPS's forward and reverse
/// communication do. A rank gets each remote ghost once and at its owner's position, however many periodic ghosts it
/// then makes of it. Remote ghosts follow the owned atoms in every array.
///
/// All ranks must make the same calls. `meanwhile` may queue work that touches nothing which is on its way.
class Halo {
 public:
  using Work = std::function<void()>;
  /// Says in which order the owned atoms' rows are.
  enum class Order { host, device };

  /// Sums are `accums`, row by row, or 64-bit `fixed_point` numbers, column by column as in scatter.h.
  enum class Format { accums, fixed_point };
  /// Describes a table of per-atom numbers that add up.
  struct Sums {
    int columns;
    Order order;
    Format format = Format::accums;
  };

  explicit Halo(Context& context) : context_(context), sent_(context) {}

  /// Finds which owned atoms each neighbor rank needs, and returns the number of remote ghosts that this rank gets.
  /// `positions` must be in the host's order.
  int plan(const Domain& domain, const Buffer& positions, int owned);
  /// Takes up the device's order after a sort, and finds the border atoms. `device_index` must keep its contents until
  /// the next sort.
  void follow_sort(const Domain& domain, const Buffer& positions, const Buffer& device_index);
  /// Returns INTERIOR_ATOMS or BORDER_ATOMS for each tile of atoms; see is_in_part in kernels/neighbor/list_layout.h.
  const Buffer& borders() const { return borders_; }

  /// Fills in the remote ghosts' rows from their owners'.
  void share(Buffer& rows, std::size_t row_bytes, Order order, const Work& meanwhile = {});
  /// Adds the remote ghosts' rows to their owners', and clears them.
  void return_sums(const Buffer& rows, Sums sums, const Work& meanwhile = {}) {
    return_sums(rows, owned_, rows, sums, meanwhile);
  }
  /// Adds the remote ghosts' rows, which start at row `first` of `remote`, to their owners' in `rows`, and clears them.
  void return_sums(const Buffer& remote, int first, const Buffer& rows, Sums sums, const Work& meanwhile = {});

 private:
  Context& context_;
  int owned_ = 0;
  int remote_ = 0;
  std::vector<int> neighbor_ranks_;
  /// This lists the atoms that each neighbor rank needs, in the host's order. `sent_sorted_` has them in the device's.
  Subsets sent_;
  Buffer sent_sorted_;
  const Buffer* device_index_ = nullptr;
  std::vector<int> sent_counts_;
  std::vector<int> received_counts_;
  Buffer reaches_;
  Buffer borders_;
  Buffer packed_;
  Buffer returned_;
};

}  // namespace mdaccel
