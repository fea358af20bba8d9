#pragma once

#include <cstdint>
#include <map>

#include "lib/ops/task_queue.h"

namespace mdaccel {

/// Computes properties of whole groups of atoms, over all ranks and in the host's units. `group_bits` is 0 for all
/// atoms.
class GroupReductions {
 public:
  GroupReductions(Context& context, Atoms& atoms, TaskQueue& tasks) : context_(context), atoms_(atoms), tasks_(tasks) {}

  /// Returns the sum of m v v, as xx, yy, zz, xy, xz, yz. A barostat asks several times in a step, so the result is
  /// cached until the atoms change.
  SymTensor kinetic_tensor(int group_bits);
  /// Scales the groups' velocities, and with them the groups' cached tensor, which spares another sum.
  void scale_velocities(int group_bits, double factor);

  /// Returns the velocity of the center of mass. `mass` is the groups' total mass; if it is 0, so is the result.
  Vec3 velocity(int group_bits, double mass);
  /// Returns the center of mass of the unwrapped positions. `mass` is the groups' total mass; if it is 0, so is the
  /// result.
  Vec3 center(int group_bits, double mass, const Box& box);

  struct Rotation {
    Vec3 angular_momentum;
    SymTensor inertia;
  };
  /// Returns the angular momentum and the inertia tensor about `center`, from the unwrapped positions.
  Rotation rotation(int group_bits, const Box& box, const Vec3& center);

 private:
  /// Returns a number that changes whenever an array on which the kinetic tensor depends does.
  std::uint64_t version() const;
  void drop_stale_tensors();

  Context& context_;
  Atoms& atoms_;
  TaskQueue& tasks_;
  std::map<int, SymTensor> tensors_;
  std::uint64_t version_of_tensors_ = 0;
};

}  // namespace mdaccel
