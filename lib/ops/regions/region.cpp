#include "lib/ops/regions/region.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "lib/ops/selection.h"
#include "lib/ops/walls.h"

namespace mdaccel::ops {

#include "kernels/ops/regions/match.cl"
#include "kernels/ops/regions/wall.cl"

namespace {

constexpr char region_match_file[] = "kernels/ops/regions/match.cl";
constexpr char region_wall_file[] = "kernels/ops/regions/wall.cl";

// A task takes so many shapes among its kernel's arguments, and the rest from tables, whose offsets are far smaller.
constexpr int most_shapes_as_arguments = 2;

// Returns the largest number whose rounded square root does not exceed `radius`, which spares the kernel that root.
double largest_square_within(double radius) {
  double square = radius * radius;
  if (!std::isfinite(square)) return square;
  while (square > 0 && std::sqrt(square) > radius) square = std::nextafter(square, 0.0);
  while (std::sqrt(std::nextafter(square, Region::far)) <= radius) square = std::nextafter(square, Region::far);
  return square;
}

bool fits_among_arguments(const Task& task, const Region& region) {
  const auto is_shape_test = [](const Operation& earlier) {
    return std::string_view(earlier.function) == "test_shape";
  };
  return region.style <= REGION_CYLINDER && !region.rotation && !region.is_open &&
         std::count_if(task.operations().begin(), task.operations().end(), is_shape_test) < most_shapes_as_arguments;
}

// Fills in the members that TestShape and RegionNode share.
template <typename Parameters>
void store_bounds(const Task& task, const Region& shape, Parameters& p) {
  task.store_point(shape.low, p.low);
  task.store_point(shape.high, p.high);
  task.store_point(shape.center, p.center);
  task.store_point(shape.shift, p.shift);
}

void test_shape(Task& task, const Region& shape) {
  task.add<TestShape>({selection_file, "test_shape", ATOM_POSITION}, [&](auto& p) {
    store_bounds(task, shape, p);
    p.largest_square = largest_square_within(shape.size[0]);
    p.round_axes = shape.style == REGION_BLOCK ? 0 : shape.style == REGION_SPHERE ? 7 : 7 ^ 1 << shape.axis;
    p.inverted = shape.is_outside;
  });
}

// Among equally short axes, this is the one along which LAMMPS looks for the nearest point of the surface.
int shortest_axis(const Region& ellipsoid) {
  const auto [a, b, c] = ellipsoid.size;
  if (ellipsoid.style == REGION_ELLIPSE) return a < b ? 0 : 1;
  return c <= std::min(a, b) ? 2 : a <= b ? 0 : 1;
}

// Holds a node's place in the tree, as RegionNode describes it.
struct RegionLinks {
  const Region* region;
  int parent;
  int end = 0;
  int if_match = 0;
  int if_not = 0;
  // As a wall, a compound that faces out turns each of its parts inside out.
  bool faces_out = false;
  int hides = 0;
};

void list_nodes(const Region& region, int parent, std::vector<RegionLinks>& nodes) {
  const auto own = static_cast<int>(nodes.size());
  nodes.push_back({&region, parent});
  for (const Region& part : region.parts) list_nodes(part, own, nodes);
  nodes[own].end = static_cast<int>(nodes.size());
}

// Returns where a test goes on from a point inside the node's surface, and from one outside it.
std::pair<int, int> exits_of(const RegionLinks& node) {
  if (node.region->is_open) return {node.if_match, node.if_match};
  return node.region->is_outside ? std::pair(node.if_not, node.if_match) : std::pair(node.if_match, node.if_not);
}

void link_to_parent(RegionLinks& node, const RegionLinks& parent) {
  const auto [if_inside, if_outside] = exits_of(parent);
  const bool is_union = parent.region->style == REGION_UNION;
  const bool is_last = node.end == parent.end;
  node.if_match = is_union || is_last ? if_inside : node.end;
  node.if_not = !is_union || is_last ? if_outside : node.end;
  node.faces_out = node.region->is_outside != parent.faces_out;
  constexpr int where_unmatched = 1;
  constexpr int where_matched = 2;
  if (parent.faces_out) {
    // LAMMPS treats a union like an intersection here.
    node.hides = node.region->is_open ? where_unmatched | where_matched : where_unmatched;
  } else {
    node.hides = !is_union ? where_unmatched : node.region->is_open ? 0 : where_matched;
  }
}

std::vector<RegionLinks> linked_nodes(const Region& root) {
  std::vector<RegionLinks> nodes;
  list_nodes(root, -1, nodes);
  nodes[0].if_match = nodes[0].end;
  nodes[0].if_not = nodes[0].end + 1;
  nodes[0].faces_out = root.is_outside;
  for (std::size_t k = 1; k < nodes.size(); ++k) link_to_parent(nodes[k], nodes[nodes[k].parent]);
  return nodes;
}

template <typename Node>
void store_shape(const Task& task, const Region& shape, Node& p) {
  store_bounds(task, shape, p);
  store(shape.size, p.size);
  for (int k = 0; k < 3; ++k) {
    store(shape.edges[k], p.edges[k]);
    store(shape.inverse_edges[k], p.inverse_edges[k]);
    store(shape.normals[k], p.normals[k]);
  }
  p.style = shape.style;
  p.axis = shape.style == REGION_ELLIPSOID || shape.style == REGION_ELLIPSE ? shortest_axis(shape) : shape.axis;
  p.open_faces = shape.open_faces;
  if (!shape.rotation) return;
  p.rotates = 1;
  task.store_point(shape.rotation->pivot, p.pivot);
  store(shape.rotation->axis, p.rotation_axis);
  p.sine = std::sin(shape.rotation->angle);
  p.cosine = std::cos(shape.rotation->angle);
}

ConstantTables::Place table_of(const Task& task, const Region& root) {
  KernelParams bytes;
  int next = 0;
  for (const RegionLinks& node : linked_nodes(root)) {
    ++next;
    const Region& region = *node.region;
    append(bytes, task.context().format().params<RegionNode>([&](auto& p) {
      store_shape(task, region, p);
      const std::pair<int, int> exits = region.parts.empty() ? exits_of(node) : std::pair(next, next);
      p.if_inside = exits.first;
      p.if_outside = exits.second;
      p.end = node.end;
      p.if_match = node.if_match;
      p.parent = node.parent;
      p.wall_side = region.is_open ? WALL_FACES_BOTH_WAYS : node.faces_out ? WALL_FACES_OUT : WALL_FACES_IN;
      p.hides = node.hides;
    }));
  }
  return task.context().constant_tables().find(bytes);
}

}  // namespace

ConstantTables::Place test_region_by_table(Task& task, const Region& region) {
  ConstantTables::Place table = table_of(task, region);
  task.add<TestRegion>({region_match_file, "test_region", ATOM_POSITION, 0, {}, OwnArray(table.buffer)},
                       [&](auto& p) { p.offset = table.offset; });
  return table;
}

void test_region(Task& task, const Region& region) {
  if (fits_among_arguments(task, region)) return test_shape(task, region);
  test_region_by_table(task, region);
}

void repel_from_region(Task& task, const Region& region, const WallPotential& potential) {
  const ConstantTables::Place table = test_region_by_table(task, region);
  task.may_raise_faults();
  const auto fill = [&](auto& p) {
    potential.store(p.potential);
    p.offset = table.offset;
  };
  const auto operation = [&](const char* function, unsigned reads) {
    return Operation{region_wall_file, function, reads, ATOM_FORCE, sums(4), OwnArray(table.buffer)};
  };
  if (potential.style != WALL_COLLOID)
    return task.add<RepelFromRegion>(operation("repel_from_region", ATOM_POSITION), fill);
  task.add<RepelColloidFromRegion>(operation("repel_colloid_from_region", ATOM_POSITION | ATOM_RADIUS), fill);
}

}  // namespace mdaccel::ops
