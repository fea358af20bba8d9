// Work on each atom by itself: integration, external forces, sums. See kernels/ops/atom.h.
#pragma once

#include <array>
#include <vector>

#include "kernels/ops/records.h"
#include "lib/core/context.h"
#include "lib/core/tensors.h"
#include "mdaccel/box.h"

namespace mdaccel {

struct Reduction {
  int count = 0;
  bool is_maximum = false;
};
constexpr Reduction sums(int count) { return {count, /*is_maximum=*/false}; }
constexpr Reduction maxima(int count) { return {count, /*is_maximum=*/true}; }

struct Operation {
  const char* file;
  /// Its parameters' struct has the same name in camel case.
  const char* function;
  /// ATOM_* bits. What is written counts as read.
  unsigned reads = 0;
  unsigned writes = 0;
  Reduction reduction = {};
  /// It must outlive the launch.
  const Buffer* data = nullptr;
  KernelParams parameters = {};
};

/// Operations that each atom of some groups goes through in order. The functions in lib/ops/ add them.
class Task {
 public:
  /// `group_bits` is 0 for all atoms.
  Task(Context& context, int group_bits);

  Context& context() const { return *context_; }
  const std::vector<Operation>& operations() const { return operations_; }

  void add(Operation operation) { operations_.push_back(std::move(operation)); }
  template <template <typename, typename, typename> class Parameters, typename Fill>
  void add(Operation operation, const Fill& fill) {
    operation.parameters = context_->format().params<Parameters>(fill);
    add(std::move(operation));
  }

  /// These fill in the members of a shared struct.
  template <typename Coord>
  void store_place(double place, Coord& coord) const {
    CoordScale(context_->format().length_unit).store_clamped(place, coord);
  }
  template <typename Coord>
  void store_point(const Vec3& point, Coord (&coords)[3]) const {
    for (int axis = 0; axis < 3; ++axis) store_place(point[axis], coords[axis]);
  }

 private:
  Context* context_;
  std::vector<Operation> operations_;
};

template <std::size_t count, typename Number>
void store(const std::array<double, count>& values, Number (&members)[count]) {
  for (std::size_t k = 0; k < count; ++k) members[k] = static_cast<Number>(values[k]);
}

}  // namespace mdaccel
