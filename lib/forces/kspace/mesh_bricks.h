#pragma once

#include <vector>

#include "kernels/forces/kspace/records.h"
#include "lib/core/context.h"
#include "lib/forces/kspace/pppm_settings.h"

namespace mdaccel {

/// Carries PPPM's data between the ranks' bricks and the whole mesh, which only the last rank holds. A rank's *brick*
/// is the part of the mesh that its charges may touch. All ranks must make the same calls.
class MeshBricks {
 public:
  explicit MeshBricks(Context& context) : context_(context) {}

  /// Returns the least brick that holds the points from PppmSettings::lowest to highest.
  static MeshBrick brick_for(const PppmSettings& mesh);
  static std::size_t points_of(const MeshBrick& brick);

  /// Tells the ranks of each other's bricks.
  void plan(const PppmSettings& mesh);
  bool has_mesh() const { return context_.ranks().rank() == context_.ranks().size() - 1; }

  /// Adds every rank's `brick` of fixed-point charges to the last rank's `whole`, and clears the bricks.
  void collect(Buffer& brick, const Buffer& whole);
  /// Gives each rank its brick of the complex mesh `first`, and behind that its brick of `second`, if there is any.
  /// That mesh starts at the point `second_start`. Only the last rank's meshes are read.
  void hand_out(const Buffer& first, const Buffer* second, int second_start, Buffer& bricks);

 private:
  enum class Way { to_mesh, from_mesh };

  Transport::Routes routes(Way way, std::size_t point_bytes) const;
  std::size_t own_points() const { return points_of(bricks_.at(context_.ranks().rank())); }
  template <typename... Arguments>
  void launch(const char* kernel, const Arguments&... arguments);

  Context& context_;
  MeshBrick mesh_{};
  std::vector<MeshBrick> bricks_;
  std::size_t points_of_all_ = 0;
  Buffer table_;
  Buffer of_others_;
};

}  // namespace mdaccel
