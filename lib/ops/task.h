// Work on each atom by itself: integration, external forces, sums. See kernels/ops/atom.h.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/ops/records.h"
#include "lib/atoms/atom_array.h"
#include "lib/core/temporarily.h"
#include "lib/core/tensors.h"
#include "lib/ops/values/value.h"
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

/// Describes one call of a device function in kernels/ops/, or some statements that evaluate values.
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
  /// These statements come before the call. In them, $ stands for the parameters, @ for the sums and # for the data.
  std::string code = {};

  /// Returns whether it has only those statements, and its parameters are an array of accums.
  bool is_code() const { return *function == 0; }
};

/// Lists operations that each atom of some groups goes through in order. The functions in lib/ops/ add them.
class Task {
 public:
  /// Starts a task on the groups in `group_bits`, or on all atoms for 0.
  Task(Context& context, int group_bits);

  Context& context() const { return *context_; }
  const std::vector<Operation>& operations() const { return operations_; }
  std::vector<Operation> take_operations() { return std::move(operations_); }

  /// Appends an operation that has no parameters.
  void add(Operation operation) { operations_.push_back(std::move(operation)); }
  /// Appends an operation. `fill` is called with its zeroed parameters, in the context's precision.
  template <template <typename, typename, typename> class Parameters, typename Fill>
  void add(Operation operation, const Fill& fill) {
    operation.parameters = context_->format().params<Parameters>([&](auto& p) {
      const Temporarily<const void*> fills(filled_, &p);
      fill(p);
    });
    operation.code = std::exchange(assignments_, {});
    add(std::move(operation));
  }

  /// Has each atom evaluate `value` at this point, unless it has before. Later uses in the task get that result.
  void evaluate(const Value& value);
  /// Appends the sum or the maximum of a value.
  void reduce(const Value& value, bool finds_maximum);
  /// Appends the storing of a value in one column of an array, which has `width` accums for each atom.
  void store(const Value& value, const OwnArray& array, int width = 1, int column = 0);
  /// Returns how many results of expressions an atom holds.
  std::size_t value_count() const { return results_.size(); }
  /// Sets an `accum` or a `coord` among the parameters that `add` is filling in, for each atom if the value is an
  /// expression. In single precision a `coord` must be known.
  template <typename Number>
  void store_value(const Value& value, Number& member) {
    if constexpr (std::is_floating_point_v<Number>) {
      member = static_cast<Number>(value.number());
    } else {
      store_place(value.number(), member);
    }
    if (!value.is_known()) assign(value, &member, std::is_floating_point_v<Number>);
  }
  template <typename Number>
  void store_value(const Value3& vector, Number (&members)[3]) {
    for (int axis = 0; axis < 3; ++axis) store_value(vector[axis], members[axis]);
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
  void assign(const Value& value, const void* member, bool is_floating);
  /// Appends the statement `target` = the node's code.
  void write(const std::string& target, const Value::Node& node, Reduction reduction = {}, OwnArray array = {});

  Context* context_;
  std::vector<Operation> operations_;
  std::vector<ScalarPlace> scalars_;
  bool can_fault_ = false;
  /// This says which of an atom's results each evaluated expression has.
  std::unordered_map<std::shared_ptr<const Value::Node>, std::size_t> results_;
  /// These two are the parameters that are being filled in, and the statements that complete them.
  const void* filled_ = nullptr;
  std::string assignments_;
};

/// Copies `values` into an array in a shared struct, in that array's precision.
template <std::size_t count, typename Number>
void store(const std::array<double, count>& values, Number (&members)[count]) {
  for (std::size_t k = 0; k < count; ++k) members[k] = static_cast<Number>(values[k]);
}

}  // namespace mdaccel
