#include "lib/step/group_reductions.h"

#include <utility>

#include "lib/ops/sums.h"
#include "lib/ops/values/sources.h"

namespace mdaccel {

std::uint64_t GroupReductions::version() const {
  return atoms_.velocities.revision() + atoms_.groups.revision() + atoms_.masses.revision() + atoms_.types.revision();
}

void GroupReductions::drop_stale_tensors() {
  if (std::exchange(version_of_tensors_, version()) != version()) tensors_.clear();
}

GroupReductions::Tensor& GroupReductions::tensor_of(int group_bits) {
  drop_stale_tensors();
  if (const auto kept = tensors_.find(group_bits); kept != tensors_.end()) return kept->second;
  Task task(context_, group_bits);
  ops::sum_kinetic_tensor(task);
  return tensors_[group_bits] = {program_.add(std::move(task))};
}

SymTensor GroupReductions::kinetic_tensor(int group_bits) {
  const Tensor& kept = tensor_of(group_bits);
  SymTensor tensor = kept.sums.tensor(0);
  for (double& value : tensor) value *= kept.factor;
  return tensor;
}

void GroupReductions::scale_velocities(int group_bits, double factor) {
  drop_stale_tensors();
  Task task(context_, group_bits);
  ops::scale_velocity(task, factor);
  program_.add(std::move(task));
  auto kept = tensors_.extract(group_bits);
  drop_stale_tensors();
  if (!kept) return;
  kept.mapped().factor *= factor * factor;
  tensors_.insert(std::move(kept));
}

GroupReductions::Size GroupReductions::size(int group_bits) {
  const auto revision = [&] { return version() - atoms_.velocities.revision(); };
  if (const auto kept = sizes_.find(group_bits); kept != sizes_.end() && kept->second.first == revision())
    return kept->second.second;
  Task task(context_, group_bits);
  ops::count_atoms(task);
  task.reduce(values::mass(), /*finds_maximum=*/false);
  const ReductionResult sums = program_.add(std::move(task));
  Size size{sums[0], sums[1]};
  // A rehearsal must go on as it would with atoms.
  if (context_.is_rehearsing()) size = {1, 1};
  sizes_[group_bits] = {revision(), size};
  return size;
}

Vec3 GroupReductions::velocity(int group_bits, double mass) {
  if (mass <= 0) return {};
  Task task(context_, group_bits);
  ops::sum_momentum(task);
  const ReductionResult momentum = program_.add(std::move(task));
  return {momentum[0] / mass, momentum[1] / mass, momentum[2] / mass};
}

}  // namespace mdaccel
