#include "lammps/core/host/host_regions.h"

#include <optional>

#include "lib/ops/selection.h"
#include "region_block.h"
#include "region_sphere.h"

namespace mdaccel::lammps {
namespace {

using HostRegion = LAMMPS_NS::Region;

// The parameters of all parts of a region must fit among one kernel's arguments.
constexpr int most_parts = 5;

// These two read the protected members of region block and region sphere.
struct Block : LAMMPS_NS::RegBlock {
  static ops::Shape shape(const RegBlock& block) {
    return {{block.*(&Block::xlo), block.*(&Block::ylo), block.*(&Block::zlo)},
            {block.*(&Block::xhi), block.*(&Block::yhi), block.*(&Block::zhi)}};
  }
};

struct Sphere : LAMMPS_NS::RegSphere {
  static ops::Shape shape(const RegSphere& sphere) {
    ops::Shape shape;
    shape.center = {sphere.*(&Sphere::xc), sphere.*(&Sphere::yc), sphere.*(&Sphere::zc)};
    shape.radius.fill(sphere.*(&Sphere::radius));
    return shape;
  }
};

// A cylinder's members are private, but its bounding box and a few probes give them away.
std::optional<ops::Shape> shape_of_cylinder(HostRegion& cylinder) {
  if (cylinder.bboxflag == 0 || cylinder.varshape != 0) return std::nullopt;
  ops::Shape shape{{cylinder.extent_xlo, cylinder.extent_ylo, cylinder.extent_zlo},
                   {cylinder.extent_xhi, cylinder.extent_yhi, cylinder.extent_zhi}};
  const auto probe = [&](int axis, double offset) {
    return (shape.low[axis] + shape.high[axis]) / 2 + offset * (shape.high[axis] - shape.low[axis]) / 2;
  };
  for (int across = 0; across < 3; ++across) {
    // This point is near a corner of the bounding box, unless `across` is one of the round directions.
    const auto place = [&](int axis) { return probe(axis, axis == across ? 0 : 0.9); };
    if (cylinder.inside(place(0), place(1), place(2)) == 0) continue;
    shape.center[across] = probe(across, 0);
    shape.radius[across] = (shape.high[across] - shape.low[across]) / 2;
  }
  return shape;
}

std::optional<ops::Shape> shape_of(HostRegion& region) {
  if (const auto* block = dynamic_cast<LAMMPS_NS::RegBlock*>(&region)) return Block::shape(*block);
  if (const auto* sphere = dynamic_cast<LAMMPS_NS::RegSphere*>(&region)) return Sphere::shape(*sphere);
  return std::string(region.style) == "cylinder" ? shape_of_cylinder(region) : std::nullopt;
}

bool is_compound(const HostRegion& region) {
  return std::string(region.style) == "union" || std::string(region.style) == "intersect";
}

// Counts the simple shapes in a region. The result is above the limit for a region that the device cannot test.
int count_parts(HostRegion& region) {
  if (region.openflag != 0 || region.rotateflag != 0) return most_parts + 1;
  if (!is_compound(region)) return shape_of(region) ? 1 : most_parts + 1;
  int parts = 0;
  for (int k = 0; k < region.nregion; ++k) parts += count_parts(*region.reglist[k]);
  return parts;
}

void add_test(Task& task, HostRegion& region, Vec3 offset) {
  if (region.moveflag != 0) offset = {offset[0] + region.dx, offset[1] + region.dy, offset[2] + region.dz};
  if (is_compound(region)) {
    for (int k = 0; k < region.nregion; ++k) add_test(task, *region.reglist[k], offset);
    return ops::join_tests(task, region.nregion, std::string(region.style) == "intersect", region.interior == 0);
  }
  ops::Shape shape = shape_of(region).value();
  for (int axis = 0; axis < 3; ++axis) {
    for (Vec3* point : {&shape.low, &shape.high, &shape.center}) (*point)[axis] += offset[axis];
  }
  ops::test_shape(task, shape, region.interior == 0);
}

}  // namespace

std::string region_unsupported_reason(HostRegion& region) {
  return count_parts(region) <= most_parts ? "" : std::string("region ") + region.id;
}

void add_region_test(Task& task, HostRegion& region) { add_test(task, region, {}); }

}  // namespace mdaccel::lammps
