#include "lammps/core/host/host_regions.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <tuple>

#include "lammps/core/host/formulas/host_formulas.h"
#include "lammps/core/host/region_arguments.h"
#include "region_block.h"
#include "region_cone.h"
#include "region_cylinder.h"
#include "region_ellipsoid.h"
#include "region_intersect.h"
#include "region_plane.h"
#include "region_prism.h"
#include "region_sphere.h"
#include "region_union.h"

namespace mdaccel::lammps {
namespace region_members {

using namespace LAMMPS_NS;

// Most regions keep their shapes private, and may have been made before the plugin's subclasses were in use. An
// explicit instantiation may name such members. Each of these functions returns references to those that are listed
// below.
template <typename Style>
struct Key {};
auto read(const Region& region, Key<Region> key);
auto read(const RegBlock& region, Key<RegBlock> key);
auto read(const RegCone& region, Key<RegCone> key);
auto read(const RegCylinder& region, Key<RegCylinder> key);
auto read(const RegEllipsoid& region, Key<RegEllipsoid> key);
auto read(const RegPlane& region, Key<RegPlane> key);
auto read(const RegPrism& region, Key<RegPrism> key);
auto read(const RegSphere& region, Key<RegSphere> key);

template <typename Style, auto... members>
struct List {
  friend auto read(const Style& region, Key<Style> /*key*/) { return std::tie(region.*members...); }
};
template struct List<Region, &Region::point, &Region::runit>;
template struct List<RegBlock, &RegBlock::xlo, &RegBlock::ylo, &RegBlock::zlo, &RegBlock::xhi, &RegBlock::yhi,
                     &RegBlock::zhi>;
template struct List<RegCone, &RegCone::axis, &RegCone::c1, &RegCone::c2, &RegCone::lo, &RegCone::hi,
                     &RegCone::radiuslo, &RegCone::radiushi, &RegCone::maxradius>;
template struct List<RegCylinder, &RegCylinder::axis, &RegCylinder::c1, &RegCylinder::c2, &RegCylinder::lo,
                     &RegCylinder::hi, &RegCylinder::radius>;
template struct List<RegEllipsoid, &RegEllipsoid::xc, &RegEllipsoid::yc, &RegEllipsoid::zc, &RegEllipsoid::a,
                     &RegEllipsoid::b, &RegEllipsoid::c>;
template struct List<RegPlane, &RegPlane::xp, &RegPlane::yp, &RegPlane::zp, &RegPlane::normal>;
template struct List<RegPrism, &RegPrism::clo, &RegPrism::chi, &RegPrism::a, &RegPrism::b, &RegPrism::c,
                     &RegPrism::hinv, &RegPrism::face>;
template struct List<RegSphere, &RegSphere::xc, &RegSphere::yc, &RegSphere::zc, &RegSphere::radius>;

template <typename Style>
auto of(const Region& region) {
  return read(dynamic_cast<const Style&>(region), Key<Style>{});
}

}  // namespace region_members

namespace {

using HostRegion = LAMMPS_NS::Region;

// A part counts each time that it is named, so a few commands can make a tree of any size. This bounds the table, which
// the host writes out on every step, to 2 MB.
constexpr int most_region_nodes = 4096;

// In later releases a compound has a match() and surface() of its own. They ignore its `open`, and turn the contacts of
// a rotating part a second time.
constexpr bool compounds_match_by_themselves =
    !std::is_same_v<decltype(&LAMMPS_NS::RegUnion::match), decltype(&HostRegion::match)>;

// A subclass with another name may have another shape.
std::optional<int> region_style_of(const HostRegion& region) {
  static constexpr std::pair<std::string_view, int> styles[] = {
      {"block", REGION_BLOCK}, {"sphere", REGION_SPHERE},       {"cylinder", REGION_CYLINDER},
      {"cone", REGION_CONE},   {"ellipsoid", REGION_ELLIPSOID}, {"plane", REGION_PLANE},
      {"prism", REGION_PRISM}, {"union", REGION_UNION},         {"intersect", REGION_INTERSECT}};
  for (const auto& [name, style] : styles) {
    if (name == region.style) return style;
  }
  return std::nullopt;
}

std::vector<const HostRegion*> parts_of(const HostRegion& region) {
  return {region.reglist, region.reglist + (region.reglist != nullptr ? region.nregion : 0)};
}

// Returns whether `holds` is true of the region and of all its parts, and there are not too many of those.
template <typename Predicate>
bool holds_throughout(const HostRegion& root, const Predicate& holds) {
  std::vector<const HostRegion*> nodes{&root};
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    if (nodes.size() > most_region_nodes || !holds(*nodes[k])) return false;
    for (const HostRegion* part : parts_of(*nodes[k])) nodes.push_back(part);
  }
  return true;
}

Vec3 triple_of(const double (&values)[3]) { return {values[0], values[1], values[2]}; }

// Copies what a cylinder and a cone share. LAMMPS numbers their faces low cap, high cap, side.
void view_axis(const HostRegion& region, char axis, double first, double second, double low, double high,
               ops::Region& shape) {
  shape.axis = axis - 'x';
  shape.center[axis == 'x' ? 1 : 0] = first;
  shape.center[axis == 'z' ? 1 : 2] = second;
  shape.low[shape.axis] = low;
  shape.high[shape.axis] = high;
  shape.open_faces = (region.open_faces[0] | region.open_faces[1] << 1) << 2 * shape.axis | region.open_faces[2]
                                                                                                << CURVED_FACE;
}

// A prism keeps its pairs of faces in the order z, y, x, and sets only the upper triangle of its inverse.
void view_prism(const HostRegion& region, ops::Region& shape) {
  const auto [low, high, a, b, c, inverse, normals] = region_members::of<LAMMPS_NS::RegPrism>(region);
  shape.low = triple_of(low);
  shape.high = triple_of(high);
  shape.edges = {triple_of(a), triple_of(b), triple_of(c)};
  for (int axis = 0; axis < 3; ++axis) {
    const int face = 4 - 2 * axis;
    std::copy(inverse[axis] + axis, inverse[axis] + 3, shape.inverse_edges[axis].begin() + axis);
    shape.normals[axis] = triple_of(normals[face]);
    shape.open_faces |= (region.open_faces[face] | region.open_faces[face + 1] << 1) << 2 * axis;
  }
}

void view_shape(const HostRegion& region, ops::Region& shape) {
  const auto [pivot, rotation_axis] = region_members::of<HostRegion>(region);
  if (region.moveflag != 0) shape.shift = {region.dx, region.dy, region.dz};
  if (region.rotateflag != 0) shape.rotation = {triple_of(pivot), triple_of(rotation_axis), region.theta};
  if (shape.style == REGION_BLOCK) {
    std::tie(shape.low[0], shape.low[1], shape.low[2], shape.high[0], shape.high[1], shape.high[2]) =
        region_members::of<LAMMPS_NS::RegBlock>(region);
    for (int face = 0; face < CURVED_FACE; ++face) shape.open_faces |= region.open_faces[face] << face;
  } else if (shape.style == REGION_SPHERE) {
    std::tie(shape.center[0], shape.center[1], shape.center[2], shape.size[0]) =
        region_members::of<LAMMPS_NS::RegSphere>(region);
  } else if (shape.style == REGION_CYLINDER) {
    const auto [axis, first, second, low, high, radius] = region_members::of<LAMMPS_NS::RegCylinder>(region);
    view_axis(region, axis, first, second, low, high, shape);
    shape.size[0] = radius;
  } else if (shape.style == REGION_CONE) {
    const auto [axis, first, second, low, high, low_radius, high_radius, widest] =
        region_members::of<LAMMPS_NS::RegCone>(region);
    view_axis(region, axis, first, second, low, high, shape);
    shape.size = {low_radius, high_radius, widest};
  } else if (shape.style == REGION_ELLIPSOID) {
    std::tie(shape.center[0], shape.center[1], shape.center[2], shape.size[0], shape.size[1], shape.size[2]) =
        region_members::of<LAMMPS_NS::RegEllipsoid>(region);
    // In two dimensions it ignores z. Its test changes nothing, but is not declared const.
    if (const_cast<HostRegion&>(region).inside(shape.center[0], shape.center[1], ops::Region::far) != 0)
      shape.style = REGION_ELLIPSE;
  } else if (shape.style == REGION_PLANE) {
    const auto [x, y, z, normal] = region_members::of<LAMMPS_NS::RegPlane>(region);
    shape.center = {x, y, z};
    shape.normals[0] = triple_of(normal);
  } else {
    view_prism(region, shape);
  }
}

// LAMMPS measures some contacts from a corner. If that lies at INF, rounding leaves nothing of the atom's position.
bool measures_from_infinity(const HostRegion& region) {
  if (region.reglist != nullptr) return false;
  const ops::Region shape = view_region(region);
  if (shape.style != REGION_CONE && shape.style != REGION_PRISM && !(shape.style == REGION_BLOCK && shape.is_open))
    return false;
  // INF stands for ten times this, or more.
  constexpr double largest_bound = 1e19;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_bounded = shape.style != REGION_CONE || axis == shape.axis;
    if (is_bounded && shape.high[axis] - shape.low[axis] > largest_bound) return true;
  }
  return false;
}

}  // namespace

std::string region_unsupported_reason(HostRegion& region) {
  const bool is_known =
      holds_throughout(region, [](const HostRegion& part) { return region_style_of(part).has_value(); });
  return is_known ? "" : std::string("region ") + region.id;
}

std::string region_wall_unsupported_reason(HostRegion& region) {
  if (std::string reason = region_unsupported_reason(region); !reason.empty()) return reason;
  const auto has = [&](const auto& trait) { return !holds_throughout(region, std::not_fn(trait)); };
  const std::string name = std::string(" in region ") + region.id;
  if (has([](const HostRegion& part) { return part.reglist != nullptr && part.openflag != 0; }))
    return "an open union or intersection" + name;
  if (compounds_match_by_themselves && region.reglist != nullptr &&
      has([](const HostRegion& part) { return part.rotateflag != 0; }))
    return "a rotating part" + name;
  return has(&measures_from_infinity) ? "a corner at INF" + name : "";
}

bool region_depends_on_time_alone(LAMMPS* lmp, const HostRegion& region) {
  return !region_changes(region) || holds_throughout(region, [&](const HostRegion& part) {
    if (part.reglist != nullptr || !region_changes(part)) return true;
    const auto* given = dynamic_cast<const RegionArguments*>(&part);
    return given != nullptr && depends_on_time_alone(lmp, given->words);
  });
}

ops::Region view_region(const HostRegion& region) {
  ops::Region view;
  view.style = region_style_of(region).value();
  view.is_outside = region.interior == 0;
  view.is_open = region.openflag != 0 && !(compounds_match_by_themselves && region.reglist != nullptr);
  if (region.reglist == nullptr) view_shape(region, view);
  for (const HostRegion* part : parts_of(region)) view.parts.push_back(view_region(*part));
  return view;
}

}  // namespace mdaccel::lammps
