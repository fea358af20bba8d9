#include "lib/methods/shake_constraints.h"

#include <algorithm>

#include "lib/core/error.h"

namespace mdaccel {

LocalTopology::Layout ShakeConstraints::layout() const {
  const auto first = static_cast<int>(vector_bytes() / sizeof(int));
  return {static_cast<int>(context_.format().params<ShakeCluster>([](auto&) {}).size() / sizeof(int)), first, first, 4};
}

std::vector<int> ShakeConstraints::rows_of(const std::vector<HostShakeCluster>& clusters) const {
  const std::size_t width = layout().width;
  std::vector<int> rows(clusters.size() * width);
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    const KernelParams row = context_.format().params<ShakeCluster>([&](auto& c) {
      std::copy_n(clusters[k].distance, 3, c.distance);
      std::copy_n(clusters[k].atom, 4, c.atom);
      c.has_angle = clusters[k].has_angle;
    });
    std::memcpy(&rows[k * width], row.data(), row.size());
  }
  return rows;
}

void ShakeConstraints::set_clusters(const std::vector<HostShakeCluster>& clusters) {
  count_ = clusters.size();
  generation_of_clusters_ = atoms_.generation();
  context_.device().assign(clusters_, rows_of(clusters));
}

std::vector<int> ShakeConstraints::follow_atoms(const std::vector<HostShakeCluster>& added, Arrival arrival) {
  local_.update(layout(), rows_of(added), arrival);
  count_ = local_.linked_count();
  generation_of_clusters_ = atoms_.generation();
  return local_.missing();
}

geryon::Kernel& ShakeConstraints::kernel(const char* name, Tallies tallies) {
  return context_.kernel(name, {"kernels/methods/shake.cl"}, {{"TALLIES", tallies != Tallies::none}});
}

void ShakeConstraints::compute(Buffer& forces, ForceUpdate update, Tallies tallies) {
  check_order(update == ForceUpdate::add && generation_of_clusters_ == atoms_.generation(),
              "SHAKE follows the other forces, and its clusters are set again after each load of the atoms");
  const KernelParams launch = context_.format().params<ShakeLaunch>([&](auto& p) {
    p.timestep = settings.timestep;
    p.drift_per_acceleration = settings.drift_per_acceleration;
    p.tolerance = settings.tolerance;
    p.clusters = static_cast<int>(count_);
    p.owned = atoms_.owned();
    p.most_iterations = settings.most_iterations;
    p.mass_is_per_atom = atoms_.mass_is_per_atom();
    p.slot = context_.status().slot();
  });
  const Buffer& atom_tallies = room_for_atom_tallies(tallies);
  if (tallies == Tallies::per_atom) context_.device().fill(atom_tallies_, 0, receivers() * tally_bytes());
  const Buffer& positions = packed_.positions();
  const Buffer& velocities = atoms_.velocities.with_remote();
  const Buffer& masses =
      atoms_.mass_is_per_atom() ? atoms_.masses.with_remote() : atoms_.masses.on_device(Access::read);
  Halo* halo = packed_.halo();
  if (halo != nullptr) {
    halo->share(forces, vector_bytes(), Halo::Order::device);
    const std::size_t bytes = (atoms_.total() - atoms_.owned()) * vector_bytes();
    context_.device().reserve(remote_forces_, bytes);
    context_.device().fill(remote_forces_, 0, bytes);
  }
  kernel("shake", tallies)({count_, 400.0 * static_cast<double>(count_)}, launch, clusters(), packed_.device_index(),
                           positions, velocities, packed_.of_atoms(), masses, forces, remote_forces_, atom_tallies,
                           room_for_totals(tallies, count_, TALLY_COUNT), context_.status().for_writing());
  if (halo != nullptr) halo->return_sums(remote_forces_, 0, forces, {3, Halo::Order::device});
}

std::vector<double> ShakeConstraints::outlines() {
  const Buffer places = context_.device().allocate(4 * count_ * vector_bytes());
  kernel("outline_clusters", Tallies::totals)({count_}, static_cast<int>(count_), context_.status().for_reading(),
                                              clusters(), packed_.device_index(), packed_.positions(), places);
  return context_.read_numbers(places, 12 * count_, context_.format().precision == Precision::single);
}

std::vector<int> ShakeConstraints::centers() {
  const LocalTopology::Layout row = layout();
  const std::vector<int> rows = context_.device().read<int>(clusters(), count_ * row.width);
  std::vector<int> firsts(count_);
  for (std::size_t k = 0; k < count_; ++k) firsts[k] = rows[k * row.width + row.owner];
  return firsts;
}

}  // namespace mdaccel
