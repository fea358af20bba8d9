#pragma once

#include <cstdint>
#include <map>

#include "lib/step/step_program.h"

namespace mdaccel {

/// Computes properties of whole groups of atoms, over all ranks and in the host's units. `group_bits` is 0 for all
/// atoms.
class GroupReductions {
 public:
  GroupReductions(Context& context, Atoms& atoms, StepProgram& program)
      : context_(context), atoms_(atoms), program_(program) {}

  /// Returns the sum of m v v, as xx, yy, zz, xy, xz, yz. A barostat asks several times in a step, so the result is
  /// cached until the atoms change.
  SymTensor kinetic_tensor(int group_bits);
  /// Records the sum for a later call of kinetic_tensor, and returns its launch for StepProgram::fetch.
  BlockSums* request_kinetic_tensor(int group_bits) { return tensor_of(group_bits).sums.launch(); }
  /// Scales the groups' velocities, and with them the groups' cached tensor, which spares another sum.
  void scale_velocities(int group_bits, double factor);

  struct Size {
    double count, mass;
  };
  /// Returns the number of atoms and their mass. The result is cached until the groups or the masses change.
  Size size(int group_bits);

  /// Returns the velocity of the center of mass. `mass` is the groups' total mass; if it is 0, so is the result.
  Vec3 velocity(int group_bits, double mass);

  /// Returns a number that changes whenever an array on which the kinetic tensor depends is, or is going to be,
  /// changed.
  std::uint64_t version() const;

 private:
  struct Tensor {
    ReductionResult sums;
    double factor = 1;
  };

  Tensor& tensor_of(int group_bits);
  void drop_stale_tensors();

  Context& context_;
  Atoms& atoms_;
  StepProgram& program_;
  std::map<int, Tensor> tensors_;
  /// Each size comes with the revision at which it was found.
  std::map<int, std::pair<std::uint64_t, Size>> sizes_;
  std::uint64_t version_of_tensors_ = 0;
};

}  // namespace mdaccel
