#pragma once

#include <vector>

#include "kernels/methods/records.h"
#include "lib/atoms/local_topology.h"
#include "lib/forces/force_term.h"

namespace mdaccel {

/// Holds a ShakeCluster (see kernels/methods/records.h) in doubles. No two clusters have an atom in common.
using HostShakeCluster = ShakeCluster<double, double, double>;

/// Computes SHAKE's constraint forces, which lie along the present bonds r_ij and give each its length d_ij after the
/// next step:
///   |x_i(t + dt) - x_j(t + dt)| = d_ij,  F_i = sum_j lambda_ij r_ij / drift_per_acceleration
/// It needs the other forces to predict that step, and so can only add to them. See kernels/methods/shake.cl.
/// Ryckaert, Ciccotti and Berendsen, J of Comp Phys, 23, 327-341 (1977).
class ShakeConstraints : public ForceTerm {
 public:
  struct Settings {
    double timestep = 0;
    /// Multiplied by force over mass, this gives how far the force moves an atom in the next step.
    double drift_per_acceleration = 0;
    /// The iteration ends when no multiplier changes by more than this. The multipliers are masses.
    double tolerance = 0;
    int most_iterations = 0;
  };

  using ForceTerm::ForceTerm;

  /// Sets the clusters, whose atoms are indices in the host's order. They hold until the atoms are loaded again.
  void set_clusters(const std::vector<HostShakeCluster>& clusters);
  /// Takes the place of set_clusters on several ranks, after a load and after each migration. Atoms are given by ID,
  /// and the first owns the cluster; see LocalTopology. Returns the IDs of a cluster that lacks an atom, if there is
  /// one.
  std::vector<int> follow_atoms(const std::vector<HostShakeCluster>& added, Arrival arrival);

  bool reaches_remote() const override { return true; }
  /// Adds the constraint forces, and itself returns those on remote ghosts to their owners. `update` must be `add`.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;
  /// Returns 12 numbers for each cluster: the positions of its four members relative to the first, in the host's length
  /// units. A missing member has zeros.
  std::vector<double> outlines();
  /// Returns each cluster's first atom, as an index in the host's order.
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
