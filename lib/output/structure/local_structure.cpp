#include "lib/output/structure/local_structure.h"

#include <array>
#include <utility>

namespace mdaccel {
namespace {

using WalkThreads = NeighborWalk::Threads;

constexpr const char* common_neighbors_file = "kernels/output/structure/common_neighbors.cl";
constexpr const char* cluster_labels_file = "kernels/output/structure/cluster_labels.cl";

Neighborhood around_all_atoms(Neighborhood neighborhood) {
  neighborhood.center_groups = 0;
  return neighborhood;
}

KernelParams no_parameters(const Context& context) {
  return context.format().params<NoParameters>([](auto&) {});
}

}  // namespace

LocalStructure::LocalStructure(System& system, Neighborhood neighborhood, NeighborWalk::Analysis analysis, int width)
    : context_(system.context()),
      atoms_(system.atoms()),
      packed_(system.packed()),
      walk_(system, std::move(neighborhood), analysis),
      program_(system.program()),
      columns_(program_, atoms_, width) {}

void LocalStructure::record() {
  columns_.field().claim(Access::overwrite);
  program_.add(std::make_unique<PlainStage>([this] { launch(columns_.field().claim(Access::overwrite)); }));
}

const Buffer& LocalStructure::groups_for(int group_bits) {
  return group_bits != 0 ? atoms_.groups.on_device(Access::read) : none_;
}

Coordination::Coordination(System& system, Neighborhood neighborhood, const std::vector<TypeSpan>& spans,
                           std::optional<Alignment> alignment)
    : LocalStructure(system, std::move(neighborhood),
                     {"kernels/output/structure/coordination.cl", WalkThreads::several, static_cast<int>(spans.size())},
                     static_cast<int>(spans.size())),
      alignment_(alignment) {
  context_.device().assign(spans_, spans);
}

void Coordination::launch(const Buffer& results) {
  const KernelParams parameters = context_.format().params<BondAlignment>([&](auto& p) {
    if (!alignment_) return;
    p.threshold = alignment_->threshold;
    p.components = alignment_->columns;
    p.first = alignment_->first_column;
    p.width = alignment_->source->width();
  });
  walk_.launch(parameters, {spans_, alignment_ ? alignment_->source->field().with_remote() : none_, none_, results});
}

TouchingSpheres::TouchingSpheres(System& system, Neighborhood neighborhood)
    : LocalStructure(system, std::move(neighborhood),
                     {"kernels/output/structure/touching_spheres.cl", WalkThreads::several}, 1) {}

void TouchingSpheres::launch(const Buffer& results) {
  const NumberFormat& format = context_.format();
  walk_.launch(format.accums({1 / format.length_unit}), {none_, atoms_.radii.with_remote(), none_, results});
}

Centrosymmetry::Centrosymmetry(System& system, Neighborhood neighborhood, int nearest)
    : LocalStructure(system, std::move(neighborhood),
                     {"kernels/output/structure/centrosymmetry.cl", WalkThreads::nearest, /*columns=*/0, nearest}, 1) {}

void Centrosymmetry::launch(const Buffer& results) {
  const NumberFormat& format = context_.format();
  walk_.launch(format.accums({format.length_unit * format.length_unit}), {none_, none_, none_, results});
}

// An atom's pattern depends on its neighbors' shells, whatever their group.
CommonNeighbors::CommonNeighbors(System& system, const Neighborhood& neighborhood)
    : LocalStructure(system, around_all_atoms(neighborhood),
                     {"kernels/output/structure/first_shell.cl", WalkThreads::one}, 1),
      group_bits_(neighborhood.center_groups) {}

void CommonNeighbors::launch(const Buffer& results) {
  const auto atoms = static_cast<std::size_t>(atoms_.owned());
  const std::size_t bytes = (CNA_COUNTS + (1 + MOST_CNA_NEIGHBORS) * atoms) * sizeof(int);
  context_.device().reserve(shells_, bytes);
  context_.device().fill(shells_, 0, CNA_COUNTS * sizeof(int));
  walk_.launch(no_parameters(context_), {none_, none_, shells_, none_});
  context_.kernel("classify_shells", {common_neighbors_file})(
      {atoms, static_cast<double>(bytes)}, walk_.launch_params(group_bits_), packed_.as_they_are(),
      atoms_.order.host_index, groups_for(group_bits_), shells_, results, context_.status().for_reading());
  warn_of_crowding();
}

void CommonNeighbors::warn_of_crowding() {
  Communicator& ranks = context_.ranks();
  // The first rank warns for all.
  if (ranks.drivers() > 1) {
    std::vector<int> counts = context_.device().read<int>(shells_, CNA_COUNTS);
    std::array<std::int64_t, CNA_COUNTS> totals{counts[0], counts[1]};
    ranks.sum_exactly(totals.data(), totals.size());
    for (std::size_t k = 0; k < totals.size(); ++k) counts[k] = ranks.rank() == 0 ? static_cast<int>(totals[k]) : 0;
    context_.device().assign(shells_, counts);
  }
  context_.kernel("warn_of_crowding", {common_neighbors_file})({CNA_COUNTS}, shells_, context_.status().for_writing(),
                                                               context_.status().slot());
}

Clusters::Clusters(System& system, const Neighborhood& neighborhood)
    : LocalStructure(system, neighborhood, {"kernels/output/structure/cluster_links.cl", WalkThreads::several}, 1),
      group_bits_(neighborhood.center_groups) {}

void Clusters::launch(const Buffer& results) {
  geryon::Device& device = context_.device();
  const std::size_t bytes = atoms_.total() * sizeof(int);
  const bool is_split = packed_.halo() != nullptr;
  const Buffer& ids = atoms_.ids.with_remote();
  device.reserve(parents_, bytes);
  device.fill(parents_, /*value=*/0xff, bytes);
  // LAMMPS brings the ghosts up to date for this compute alone.
  packed_.current();
  walk_.launch(no_parameters(context_), {ids, none_, parents_, none_});
  if (is_split) {
    device.reserve(labels_, bytes);
    device.reserve(drops_, bytes + sizeof(int));
    device.fill(drops_, 0, bytes);
  }
  do {
    context_.unitless_kernel("label_clusters", cluster_labels_file)(
        {static_cast<std::size_t>(atoms_.owned()), 20.0 * atoms_.owned()}, atoms_.owned(), group_bits_,
        groups_for(group_bits_), ids, parents_, drops_, labels_, results, context_.status().for_reading(),
        context_.status().slot());
  } while (is_split && take_remote_labels(ids));
}

bool Clusters::take_remote_labels(const Buffer& ids) {
  geryon::Device& device = context_.device();
  const std::size_t place_of_flag = atoms_.total() * sizeof(int);
  packed_.halo()->share(labels_, sizeof(int), Halo::Order::host);
  device.fill(drops_, 0, sizeof(int), place_of_flag);
  context_.unitless_kernel("take_remote_labels", cluster_labels_file)(
      {static_cast<std::size_t>(atoms_.total() - atoms_.owned())}, atoms_.owned(), atoms_.total(), ids, parents_,
      labels_, drops_);
  int has_changed = 0;
  device.download(&has_changed, drops_, sizeof(int), place_of_flag);
  return context_.ranks().any(has_changed != 0);
}

}  // namespace mdaccel
