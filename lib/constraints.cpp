#include "lib/constraints.h"

#include <algorithm>

namespace mdaccel {

void Constraints::set_clusters(const std::vector<ConstrainedCluster>& clusters) {
  count_ = clusters.size();
  Record all;
  for (const ConstrainedCluster& cluster : clusters) {
    append(all, context_.format().record<Cluster>([&](auto& c) {
      std::copy_n(cluster.distance, 3, c.distance);
      std::copy_n(cluster.atom, 4, c.atom);
      c.is_triangle = cluster.is_triangle;
    }));
  }
  context_.device().assign(clusters_, all);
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
    p.most_iterations = settings.most_iterations;
    p.mass_is_per_atom = atoms_.mass_is_per_atom();
    p.step = context_.faults().step_tag();
  });
  const Buffer& atom_tallies = room_for_atom_tallies(tallies);
  if (tallies == Tallies::per_atom) context_.device().fill(atom_tallies_, 0, receivers() * tally_bytes());
  kernel("shake", tallies != Tallies::none)({count_, 400.0 * static_cast<double>(count_)}, launch, sites_.periods(),
                                            clusters_, sites_.device_index(), atoms_.positions.on_device(Access::read),
                                            atoms_.velocities.on_device(Access::read), sites_.of_atoms(),
                                            atoms_.masses.on_device(Access::read), forces, atom_tallies,
                                            room_for_totals(tallies, count_, TALLY_COUNT), context_.faults().flag());
}

std::vector<double> Constraints::outlines() {
  const Buffer places = context_.device().allocate(4 * count_ * vector_bytes());
  kernel("outline_clusters", true)({count_}, static_cast<int>(count_), sites_.periods(), clusters_,
                                   sites_.device_index(), atoms_.positions.on_device(Access::read), places);
  return context_.read_numbers(places, 12 * count_, context_.format().precision == Precision::single);
}

}  // namespace mdaccel
