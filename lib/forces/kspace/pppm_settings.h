#pragma once

#include <array>

#include "geryon/device.h"

namespace mdaccel {

/// Describes PPPM's mesh. Arrays are for x, y and z.
struct PppmSettings {
  std::array<int, 3> size{};
  /// This is the order of the B-splines, from 2: the number of points that a charge touches along each axis.
  int order = 0;
  /// If this is set, forces are the slope of the interpolated potential (kspace_modify diff ad), and not a field of
  /// their own. It needs a box without tilts.
  bool is_analytic = false;
  /// Along each edge, the influence function sums over this inverse length times the mesh's spacing of aliases each
  /// way, rounded down.
  double alias_reach = 0;
  /// These bound the points that this rank's stencils may touch before they are wrapped into the mesh.
  std::array<int, 3> lowest{};
  std::array<int, 3> highest{};
  /// This is a factor on the influence function.
  double strength = 1;
  /// With analytic differentiation, this is a factor on the slope along z, and on the self force's wave number there.
  double z_slope_factor = 1;
};

/// Holds the KSpaceLaunch, with PppmSettings::strength, and the Mesh of the kernels that solve the mesh.
struct MeshParams {
  KernelParams launch;
  KernelParams mesh;
};

}  // namespace mdaccel
