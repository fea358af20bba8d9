#pragma once

#include <vector>

#include "lib/force_term.h"

namespace mdaccel {

/// See Cluster in kernels/records.h. Atoms are owned ones, in the host's order, and no two clusters share one.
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

  /// Holds until the atoms are loaded again.
  void set_clusters(const std::vector<ConstrainedCluster>& clusters);
  void compute(Buffer& forces, bool adds, Tallies tallies) override;
  /// For each cluster, the places of four atoms as seen from its first.
  std::vector<double> outlines();

  Settings settings;

 private:
  geryon::Kernel& kernel(const char* name, bool tallies);

  std::size_t count_ = 0;
  Buffer clusters_;
};

}  // namespace mdaccel
