// Work on each atom by itself: integration, external forces, sums. See kernels/ops/atom.h.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "kernels/ops/records.h"
#include "lib/atoms/atom_array.h"
#include "lib/core/tensors.h"
#include "mdaccel/box.h"

namespace mdaccel {

/// Says how many numbers an operation reduces over the atoms, and whether to sums or to maxima.
struct Reduction {
  int count = 0;
  bool is_maximum = false;
};
constexpr Reduction sums(int count) { return {count, /*is_maximum=*/false}; }
constexpr Reduction maxima(int count) { return {count, /*is_maximum=*/true}; }

/// Refers to an operation's own array: a table, or a per-atom array in the host's order. It must outlive the launch.
struct OwnArray {
  OwnArray(const Buffer* table = nullptr) : table(table) {}  // NOLINT(google-explicit-constructor)
  /// Keeps a table alive for as long as the operation may be launched.
  explicit OwnArray(std::shared_ptr<const Buffer> table) : table(table.get()), owner(std::move(table)) {}
  OwnArray(AtomArray& field, Access access) : field(&field), access(access) {}

  bool exists() const { return table != nullptr || field != nullptr; }
  bool operator==(const OwnArray& other) const {
    return table == other.table && field == other.field && access == other.access;
  }

  const Buffer* table = nullptr;
  std::shared_ptr<const Buffer> owner;
  AtomArray* field = nullptr;
  Access access = Access::read;
};

/// Says where in the Status an operation on scalars leaves numbers for tasks.
struct ScalarPlace {
  static ScalarPlace of_box() { return {0}; }
  bool operator==(const ScalarPlace& other) const { return offset == other.offset; }

  int offset;
};

/// Describes one call of a device function in kernels/ops/.
struct Operation {
  const char* file;
  /// The struct of its parameters has the same name in camel case.
  const char* function;
  /// These two hold ATOM_* bits. What is written counts as read.
  unsigned reads = 0;
  unsigned writes = 0;
  Reduction reduction = {};
  OwnArray data = {};
  KernelParams parameters = {};
};

/// Lists operations that each atom of some groups goes through in order. The functions in lib/ops/ add them.
class Task {
 public:
  /// Starts a task on the groups in `group_bits`, or on all atoms for 0.
  Task(Context& context, int group_bits);

  Context& context() const { return *context_; }
  const std::vector<Operation>& operations() const { return operations_; }

  /// Appends an operation that has no parameters.
  void add(Operation operation) { operations_.push_back(std::move(operation)); }
  /// Appends an operation. `fill` is called with its zeroed parameters, in the context's precision.
  template <template <typename, typename, typename> class Parameters, typename Fill>
  void add(Operation operation, const Fill& fill) {
    operation.parameters = context_->format().params<Parameters>(fill);
    add(std::move(operation));
  }

  /// Notes that an operation reads these scalars, and returns their offset.
  int read_scalars(ScalarPlace place) { return scalars_.emplace_back(place).offset; }
  const std::vector<ScalarPlace>& scalars() const { return scalars_; }
  /// Notes that an operation may call raise_fault.
  void may_raise_faults() { can_fault_ = true; }
  bool can_fault() const { return can_fault_; }

  /// Converts a coordinate in the host's length units to a `coord` member of a shared struct.
  template <typename Coord>
  void store_place(double place, Coord& coord) const {
    CoordScale(context_->format().length_unit).store_clamped(place, coord);
  }
  /// Converts a point in the host's length units to three `coord` members of a shared struct.
  template <typename Coord>
  void store_point(const Vec3& point, Coord (&coords)[3]) const {
    for (int axis = 0; axis < 3; ++axis) store_place(point[axis], coords[axis]);
  }

 private:
  Context* context_;
  std::vector<Operation> operations_;
  std::vector<ScalarPlace> scalars_;
  bool can_fault_ = false;
};

/// Copies `values` into an array in a shared struct, in that array's precision.
template <std::size_t count, typename Number>
void store(const std::array<double, count>& values, Number (&members)[count]) {
  for (std::size_t k = 0; k < count; ++k) members[k] = static_cast<Number>(values[k]);
}

}  // namespace mdaccel
