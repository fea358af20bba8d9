#pragma once

#include <array>

namespace mdaccel {

/// Holds the x, y and z components of a vector.
using Vec3 = std::array<double, 3>;

/// Describes an orthogonal or triclinic box, in the model's length units. Its edges run from `low` along (lx, 0, 0),
/// (xy, ly, 0) and (xz, yz, lz), where l = high - low. The tilts xy, xz and yz are lengths, as in LAMMPS.
struct Box {
  Vec3 low{};
  Vec3 high{};
  double xy = 0;
  double xz = 0;
  double yz = 0;
  std::array<bool, 3> periodic{true, true, true};
};

}  // namespace mdaccel
