#include "lib/ops/group_reductions.h"

#include <utility>

#include "lib/ops/sums.h"

namespace mdaccel {

std::uint64_t GroupReductions::version() const {
  return atoms_.velocities.version() + atoms_.groups.version() + atoms_.masses.version() + atoms_.types.version();
}

void GroupReductions::drop_stale_tensors() {
  if (std::exchange(version_of_tensors_, version()) != version()) tensors_.clear();
}

SymTensor GroupReductions::kinetic_tensor(int group_bits) {
  drop_stale_tensors();
  if (const auto kept = tensors_.find(group_bits); kept != tensors_.end()) return kept->second;
  Task task(context_, group_bits);
  ops::sum_kinetic_tensor(task);
  const SymTensor tensor = tasks_.push(task).tensor(0);
  return tensors_[group_bits] = tensor;
}

void GroupReductions::scale_velocities(int group_bits, double factor) {
  drop_stale_tensors();
  Task task(context_, group_bits);
  ops::scale_velocity(task, factor);
  tasks_.push(task);
  auto kept = tensors_.extract(group_bits);
  drop_stale_tensors();
  if (!kept) return;
  for (double& value : kept.mapped()) value *= factor * factor;
  tensors_.insert(std::move(kept));
}

Vec3 GroupReductions::velocity(int group_bits, double mass) {
  if (mass <= 0) return {};
  Task task(context_, group_bits);
  ops::sum_momentum(task);
  const ReductionResult momentum = tasks_.push(task);
  return {momentum[0] / mass, momentum[1] / mass, momentum[2] / mass};
}

Vec3 GroupReductions::center(int group_bits, double mass, const Box& box) {
  if (mass <= 0) return {};
  Task task(context_, group_bits);
  ops::sum_mass_moment(task, box);
  const ReductionResult moment = tasks_.push(task);
  Vec3 center{};
  for (int axis = 0; axis < 3; ++axis) {
    center[axis] = (context_.format().length_unit * moment[axis] + box.low[axis] * moment[3]) / mass;
  }
  return center;
}

GroupReductions::Rotation GroupReductions::rotation(int group_bits, const Box& box, const Vec3& center) {
  Task task(context_, group_bits);
  ops::sum_rotation(task, box, center);
  const ReductionResult sum = tasks_.push(task);
  const double unit = context_.format().length_unit;
  Rotation rotation{};
  for (int k = 0; k < 3; ++k) {
    rotation.angular_momentum[k] = unit * sum[k];
    rotation.inertia[k] = unit * unit * (sum[3 + (k + 1) % 3] + sum[3 + (k + 2) % 3]);
    rotation.inertia[3 + k] = -unit * unit * sum[6 + k];
  }
  return rotation;
}

}  // namespace mdaccel
