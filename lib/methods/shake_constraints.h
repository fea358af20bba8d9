#pragma once

#include <vector>

#include "kernels/methods/records.h"
#include "lib/atoms/local_topology.h"
#include "lib/forces/force_term.h"

namespace mdaccel {

/// See Cluster in kernels/core/records.h. No two clusters share an atom.
using HostShakeCluster = ShakeCluster<double, double, double>;

/// SHAKE. As a term it needs the other forces, and so can only add to them.
class ShakeConstraints : public ForceTerm {
 public:
  struct Settings {
    double timestep = 0;
    /// Times force over mass, this is how far the force moves an atom in the next step.
    double drift_per_acceleration = 0;
    /// Of the multipliers, which are masses.
    double tolerance = 0;
    int most_iterations = 0;
  };

  using ForceTerm::ForceTerm;

  /// Holds until the atoms are loaded again. They are in the host's order.
  void set_clusters(const std::vector<HostShakeCluster>& clusters);
  /// The same for several ranks, after a load and after each migration. Atoms are IDs, and the first is the holder; see
  /// LocalTopology. The result is the IDs of a cluster that lacks an atom, if there is one.
  std::vector<int> follow_atoms(const std::vector<HostShakeCluster>& added, Arrival arrival);

  bool reaches_remote() const override { return true; }
  /// What remote atoms get, it returns to their owners itself.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  /// For each cluster, the places of four atoms as seen from its first.
  std::vector<double> outlines();
  /// Each cluster's first atom, in the host's order.
  std::vector<int> centers();

  Settings settings;

 private:
  geryon::Kernel& kernel(const char* name, Tallies tallies);

  LocalTopology::Layout layout() const;
  std::vector<int> rows_of(const std::vector<HostShakeCluster>& clusters) const;
  const Buffer& clusters() { return packed_.halo() != nullptr ? local_.linked() : clusters_; }

  LocalTopology local_{context_, atoms_, packed_};
  Buffer remote_forces_;
  std::size_t count_ = 0;
  std::optional<std::uint64_t> generation_of_clusters_;
  Buffer clusters_;
};

}  // namespace mdaccel
