#pragma once

#include <vector>

#include "lib/force_term.h"
#include "lib/held_rows.h"

namespace mdaccel {

/// See Cluster in kernels/records.h. No two clusters share an atom.
using ConstrainedCluster = Cluster<double, double, double>;

/// SHAKE. As a term it needs the other forces, and so can only add to them.
class Constraints : public ForceTerm {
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
  void set_clusters(const std::vector<ConstrainedCluster>& clusters);
  /// The same for several ranks, after a load and after each migration. Atoms are IDs, and the first is the holder; see
  /// HeldRows. The result is the IDs of a cluster that lacks an atom, if there is one.
  std::vector<int> follow_atoms(const std::vector<ConstrainedCluster>& added, bool keeps_others);

  bool reaches_foreign() const override { return true; }
  /// What foreign atoms get, it returns to their owners itself.
  void compute(Buffer& forces, bool adds, Tallies tallies) override;
  /// For each cluster, the places of four atoms as seen from its first.
  std::vector<double> outlines();
  /// Each cluster's first atom, in the host's order.
  std::vector<int> centers();

  Settings settings;

 private:
  geryon::Kernel& kernel(const char* name, bool tallies);

  HeldRows::Layout layout() const;
  std::vector<int> rows_of(const std::vector<ConstrainedCluster>& clusters) const;
  const Buffer& clusters() { return sites_.halo() != nullptr ? held_.linked() : clusters_; }

  HeldRows held_{context_, atoms_, sites_};
  Buffer foreign_pulls_;
  std::size_t count_ = 0;
  Buffer clusters_;
};

}  // namespace mdaccel
