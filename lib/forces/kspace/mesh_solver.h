#pragma once

#include "kernels/forces/group_records.h"
#include "lib/core/block_sums.h"
#include "lib/forces/kspace/pppm_settings.h"
#include "lib/forces/kspace/small_mesh.h"

namespace mdaccel {

/// Holds PPPM's whole mesh on one device, and turns the charges on it into fields. The equations are in pppm.h.
class MeshSolver {
 public:
  MeshSolver(Context& context, const PppmSettings& mesh) : context_(context), mesh_(mesh) {}

  /// Follows the settings. It comes before all else, whenever they may have changed.
  void make_room();
  /// Has the influence function found anew before its next use.
  void forget_influence() { has_influence_ = false; }
  /// Returns the fixed-point charge at each point, for the caller to add to. Each transform clears it.
  const Buffer& density() const { return density_; }

  /// Transforms the charges and finds the fields. Unless `tallies` is null, it gets the energy and the virial.
  void solve(const MeshParams& params, BlockSums* tallies);
  /// Returns the complex mesh with the field's x and y. Analytic differentiation does not use it.
  const Buffer& first_field() const { return fields_[0]; }
  /// Returns the buffer whose points from second_start() on hold the field's z, or else the potential.
  const Buffer& second_field() const { return fields_[pairs_fields() ? 0 : 1]; }
  int second_start() const { return pairs_fields() ? static_cast<int>(shape().points()) : 0; }
  /// Puts the potentials for this column of the per-atom tallies and the next at the start of second_field().
  void solve_tallies(const MeshParams& params, int column);

  /// Transforms the charges, and keeps them as one of the CHARGE_SETS.
  void keep_as_set(const MeshParams& params, int set);
  /// Sums the interaction between those sets; see KSpaceForce::sum_between.
  void sum_sets(const MeshParams& params, BlockSums& interaction);

  /// Returns, for each axis, what the two harmonics of the self force are proportional to. The host waits for them.
  const std::vector<double>& sum_self_force(const MeshParams& params);

  geryon::FftShape shape() const { return {mesh_.size, context_.format().precision == Precision::full}; }

 private:
  geryon::Kernel& kernel(const char* name) {
    return context_.unitless_kernel(name, "kernels/forces/kspace/pppm_solve.cl");
  }
  /// Returns whether both meshes of fields lie in one buffer, and are transformed together.
  bool pairs_fields() const;
  Buffer& room_of_second() { return fields_[pairs_fields() ? 0 : 1]; }
  void transform_density(const MeshParams& params, Buffer& spectrum);

  Context& context_;
  const PppmSettings& mesh_;
  geryon::FftShape allocated_;
  int order_of_splines_ = 0;
  bool has_influence_ = false;
  SmallMeshSolver small_{context_, mesh_};
  BlockSums self_force_sums_{context_};
  const Buffer none_;
  Buffer splines_;
  Buffer influence_;
  Buffer density_;
  Buffer spectrum_;
  std::array<Buffer, CHARGE_SETS> spectra_of_sets_;
  std::array<Buffer, 2> fields_;
};

}  // namespace mdaccel
