#pragma once

#include <array>

namespace mdaccel {

using Vec3 = std::array<double, 3>;

/// The edges run from `low` along (lx, 0, 0), (xy, ly, 0) and (xz, yz, lz), where l = high - low.
struct Box {
  Vec3 low{};
  Vec3 high{};
  double xy = 0;
  double xz = 0;
  double yz = 0;
  std::array<bool, 3> periodic{true, true, true};
};

}  // namespace mdaccel
