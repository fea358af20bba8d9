#include "lib/forces/kspace/mesh_bricks.h"

#include "lib/core/error.h"

namespace mdaccel {

MeshBrick MeshBricks::brick_for(const PppmSettings& mesh) {
  MeshBrick brick{};
  for (int axis = 0; axis < 3; ++axis) {
    brick.size[axis] = std::min(mesh.highest[axis] - mesh.lowest[axis] + 1, mesh.size[axis]);
    brick.first[axis] = brick.size[axis] < mesh.size[axis] ? mesh.lowest[axis] : 0;
  }
  return brick;
}

std::size_t MeshBricks::points_of(const MeshBrick& brick) {
  return static_cast<std::size_t>(brick.size[0]) * brick.size[1] * brick.size[2];
}

void MeshBricks::plan(const PppmSettings& mesh) {
  mesh_ = {{}, {mesh.size[0], mesh.size[1], mesh.size[2]}};
  bricks_ = context_.ranks().of_all(brick_for(mesh));
  points_of_all_ = 0;
  for (const MeshBrick& brick : bricks_) points_of_all_ += points_of(brick);
  if (points_of_all_ >= std::size_t{1} << 31)
    throw SharedError(
        "the ranks' parts of PPPM's mesh must have fewer than 2^31 points in all; use package gpu fft host");
  if (has_mesh()) context_.device().assign(table_, bricks_);
}

Transport::Routes MeshBricks::routes(Way way, std::size_t point_bytes) const {
  const int last = context_.ranks().size() - 1;
  const bool sends = has_mesh() == (way == Way::from_mesh);
  const auto route = [&](int rank, std::size_t points) {
    return Transport::Route{rank, sends ? points * point_bytes : 0, sends ? 0 : points * point_bytes};
  };
  if (!has_mesh()) return {route(last, own_points())};
  Transport::Routes all(last);
  for (int rank = 0; rank < last; ++rank) all[rank] = route(rank, points_of(bricks_[rank]));
  return all;
}

template <typename... Arguments>
void MeshBricks::launch(const char* kernel, const Arguments&... arguments) {
  context_.unitless_kernel(kernel, "kernels/forces/kspace/pppm_bricks.cl")(
      {points_of_all_}, static_cast<int>(points_of_all_), static_cast<int>(bricks_.size()), table_, mesh_,
      arguments...);
}

void MeshBricks::collect(Buffer& brick, const Buffer& whole) {
  constexpr std::size_t point_bytes = sizeof(std::int64_t);
  if (has_mesh()) context_.device().reserve(of_others_, (points_of_all_ - own_points()) * point_bytes);
  context_.transport().exchange(Cargo::mesh, routes(Way::to_mesh, point_bytes), brick, of_others_);
  if (has_mesh()) launch("add_bricks", of_others_, brick, whole);
  context_.device().fill(brick, 0, own_points() * point_bytes);
}

void MeshBricks::hand_out(const Buffer& first, const Buffer* second, int second_start, Buffer& bricks) {
  const std::size_t point_bytes = (second != nullptr ? 4 : 2) * context_.format().real_bytes();
  context_.device().reserve(bricks, own_points() * point_bytes);
  if (has_mesh()) {
    const Buffer none;
    context_.device().reserve(of_others_, (points_of_all_ - own_points()) * point_bytes);
    launch("cut_bricks", first, second != nullptr ? *second : none, second_start, of_others_, bricks);
  }
  context_.transport().exchange(Cargo::mesh, routes(Way::from_mesh, point_bytes), of_others_, bricks);
}

}  // namespace mdaccel
