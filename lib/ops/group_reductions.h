#pragma once

#include <cstdint>
#include <map>

#include "lib/ops/task_queue.h"

namespace mdaccel {

/// What groups of atoms do as a whole. `group_bits` is 0 for all atoms.
class GroupReductions {
 public:
  GroupReductions(Context& context, Atoms& atoms, TaskQueue& tasks) : context_(context), atoms_(atoms), tasks_(tasks) {}

  /// The sum of m v v. A barostat asks several times in a step, so the answer is kept while it holds.
  SymTensor kinetic_tensor(int group_bits);
  /// A kept tensor of the same atoms follows without another sum.
  void scale_velocities(int group_bits, double factor);

  /// Of the center of mass. `mass` is what the caller takes the groups' to be; for none, the result is 0.
  Vec3 velocity(int group_bits, double mass);
  Vec3 center(int group_bits, double mass, const Box& box);

  struct Rotation {
    Vec3 angular_momentum;
    SymTensor inertia;
  };
  Rotation rotation(int group_bits, const Box& box, const Vec3& center);

 private:
  std::uint64_t version() const;
  void drop_stale_tensors();

  Context& context_;
  Atoms& atoms_;
  TaskQueue& tasks_;
  std::map<int, SymTensor> tensors_;
  std::uint64_t version_of_tensors_ = 0;
};

}  // namespace mdaccel
