#include "lib/constraints.h"

#include <algorithm>

namespace mdaccel {

HeldRows::Layout Constraints::layout() const {
  const auto first = static_cast<int>(vector_bytes() / sizeof(int));
  return {static_cast<int>(context_.format().record<Cluster>([](auto&) {}).size() / sizeof(int)), first, first, 4};
}

std::vector<int> Constraints::rows_of(const std::vector<ConstrainedCluster>& clusters) const {
  const std::size_t width = layout().width;
  std::vector<int> rows(clusters.size() * width);
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    const Record row = context_.format().record<Cluster>([&](auto& c) {
      std::copy_n(clusters[k].distance, 3, c.distance);
      std::copy_n(clusters[k].atom, 4, c.atom);
      c.is_triangle = clusters[k].is_triangle;
    });
    std::memcpy(&rows[k * width], row.data(), row.size());
  }
  return rows;
}

void Constraints::set_clusters(const std::vector<ConstrainedCluster>& clusters) {
  count_ = clusters.size();
  context_.device().assign(clusters_, rows_of(clusters));
}

std::vector<int> Constraints::follow_atoms(const std::vector<ConstrainedCluster>& added, bool keeps_others) {
  held_.update(layout(), rows_of(added), keeps_others);
  count_ = held_.linked_count();
  return held_.missing();
}

geryon::Kernel& Constraints::kernel(const char* name, bool tallies) {
  return context_.kernel(name, {"kernels/shake.cl"}, {{"TALLIES", tallies}});
}

void Constraints::compute(Buffer& forces, bool /*adds*/, Tallies tallies) {
  const Record launch = context_.format().record<ShakeLaunch>([&](auto& p) {
    p.timestep = settings.timestep;
    p.drift_per_acceleration = settings.drift_per_acceleration;
    p.tolerance = settings.tolerance;
    p.clusters = static_cast<int>(count_);
    p.owned = atoms_.owned();
    p.most_iterations = settings.most_iterations;
    p.mass_is_per_atom = atoms_.mass_is_per_atom();
    p.step = context_.faults().step_tag();
  });
  const Buffer& atom_tallies = room_for_atom_tallies(tallies);
  if (tallies == Tallies::per_atom) context_.device().fill(atom_tallies_, 0, receivers() * tally_bytes());
  const Buffer& positions = sites_.positions();
  const Buffer& velocities = atoms_.velocities.with_foreign();
  const Buffer& masses =
      atoms_.mass_is_per_atom() ? atoms_.masses.with_foreign() : atoms_.masses.on_device(Access::read);
  Halo* halo = sites_.halo();
  if (halo != nullptr) {
    halo->share(forces, vector_bytes(), Halo::Order::device);
    const std::size_t bytes = (atoms_.total() - atoms_.owned()) * vector_bytes();
    context_.device().reserve(foreign_pulls_, bytes);
    context_.device().fill(foreign_pulls_, 0, bytes);
  }
  kernel("shake", tallies != Tallies::none)({count_, 400.0 * static_cast<double>(count_)}, launch, sites_.periods(),
                                            clusters(), sites_.device_index(), positions, velocities, sites_.of_atoms(),
                                            masses, forces, foreign_pulls_, atom_tallies,
                                            room_for_totals(tallies, count_, TALLY_COUNT), context_.faults().log());
  if (halo != nullptr) halo->return_sums(foreign_pulls_, 0, forces, {3, Halo::Order::device});
}

std::vector<double> Constraints::outlines() {
  const Buffer places = context_.device().allocate(4 * count_ * vector_bytes());
  kernel("outline_clusters", true)({count_}, static_cast<int>(count_), sites_.periods(), clusters(),
                                   sites_.device_index(), sites_.positions(), places);
  return context_.read_numbers(places, 12 * count_, context_.format().precision == Precision::single);
}

std::vector<int> Constraints::centers() {
  const HeldRows::Layout row = layout();
  const std::vector<int> rows = context_.device().read<int>(clusters(), count_ * row.width);
  std::vector<int> firsts(count_);
  for (std::size_t k = 0; k < count_; ++k) firsts[k] = rows[k * row.width + row.holder];
  return firsts;
}

}  // namespace mdaccel
