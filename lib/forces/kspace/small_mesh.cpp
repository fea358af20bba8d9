#include "lib/forces/kspace/small_mesh.h"

#include <algorithm>
#include <cmath>

namespace mdaccel {
namespace {

// The work for each point grows with the sides.
constexpr int longest_side = 64;
// The kernels' local memory grows with the block.
constexpr int largest_block = 256;
// This leaves a thread the registers for all loads of a line.
constexpr int resident_threads = 512;

int pair_count(int points) { return points / 2 + 1; }
int blocks_for(int items, int each) { return (items + each - 1) / each; }

}  // namespace

bool SmallMeshSolver::fits() const {
  const int side = *std::max_element(mesh_.size.begin(), mesh_.size.end());
  return side <= std::min(longest_side, context_.block_size() - 2) && context_.block_size() <= largest_block &&
         static_cast<long>(points()) <= context_.busy_threads();
}

void SmallMeshSolver::make_room() {
  if (!fits()) return;
  std::vector<double> roots;
  for (const int size : mesh_.size) {
    for (int turn = 0; turn < size; ++turn)
      roots.insert(roots.end(), {std::cos(2 * M_PI * turn / size), -std::sin(2 * M_PI * turn / size)});
  }
  context_.device().assign(roots_, context_.format().reals(roots));
  context_.device().reserve(half_transformed_, 4 * points() * context_.format().real_bytes());
}

void SmallMeshSolver::solve(const MeshParams& params, const Meshes& meshes, bool finds_influence, BlockSums* tallies) {
  const std::array<int, 3>& size = mesh_.size;
  const int block = context_.block_size();
  // Each pair of modes along y makes two rows, and each row has a thread for each of its pairs.
  const int pairs = block / (2 * pair_count(size[0]));
  const int columns = block / pair_count(size[2]);
  const auto plane_threads = static_cast<std::size_t>(size[2] * blocks_for(pair_count(size[1]), pairs)) * block;
  const auto column_threads = static_cast<std::size_t>(blocks_for(size[0] * size[1], columns)) * block;
  const auto mesh_bytes = static_cast<double>(2 * points() * context_.format().real_bytes());
  const auto launch = [&](const char* name, std::size_t threads, double meshes_moved, const auto&... arguments) {
    context_.kernel(name, {"kernels/forces/kspace/pppm_small_mesh.cl"},
                    {{"WIDTH", size[0]},
                     {"DEPTH", size[1]},
                     {"HEIGHT", size[2]},
                     {"PAIRS", pairs},
                     {"COLUMNS", columns},
                     {"ANALYTIC", mesh_.is_analytic},
                     {"RESIDENT_THREADS", resident_threads}})({threads, meshes_moved * mesh_bytes}, params.launch,
                                                              context_.status().for_reading(), params.mesh, roots_,
                                                              arguments...);
  };

  launch("transform_charge_planes", plane_threads + (finds_influence ? points() : 0), 2, meshes.density, meshes.scratch,
         mesh_.order, meshes.splines, meshes.influence);
  const auto solve_columns = [&](const char* name, const auto&... sums) {
    launch(name, column_threads, 5.5, meshes.scratch, meshes.influence, meshes.density, meshes.spectrum,
           half_transformed_, sums...);
  };
  tallies == nullptr ? solve_columns("solve_columns")
                     : solve_columns("solve_and_tally_columns", tallies->prepare(column_threads, TALLY_COUNT));
  const int fields = mesh_.is_analytic ? 1 : 2;
  launch("transform_field_planes", fields * plane_threads, 2 * fields, half_transformed_, meshes.first, meshes.second);
}

}  // namespace mdaccel
