#pragma once

#include "lib/core/block_sums.h"
#include "lib/forces/kspace/pppm_settings.h"

namespace mdaccel {

/// Turns the charges on a small mesh into fields in three launches; see kernels/forces/kspace/pppm_small_mesh.cl.
class SmallMeshSolver {
 public:
  /// Names what a MeshSolver holds. `first` is empty under analytic differentiation, and `scratch` holds one mesh.
  struct Meshes {
    const Buffer& splines;
    const Buffer& influence;
    const Buffer& density;
    const Buffer& spectrum;
    const Buffer& scratch;
    const Buffer& first;
    const Buffer& second;
  };

  SmallMeshSolver(Context& context, const PppmSettings& mesh) : context_(context), mesh_(mesh) {}

  /// Returns whether this is quicker than an FFT library, for the present mesh.
  bool fits() const;
  /// Follows a change of the mesh or of the precision.
  void make_room();
  /// Does what MeshSolver::solve does, and finds the influence function first if `finds_influence` is set.
  void solve(const MeshParams& params, const Meshes& meshes, bool finds_influence, BlockSums* tallies);

 private:
  std::size_t points() const { return geryon::FftShape{mesh_.size}.points(); }

  Context& context_;
  const PppmSettings& mesh_;
  Buffer roots_;
  Buffer half_transformed_;
};

}  // namespace mdaccel
