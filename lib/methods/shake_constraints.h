#pragma once

#include <variant>
#include <vector>

#include "kernels/methods/records.h"
#include "lib/atoms/local_topology.h"
#include "lib/system/system.h"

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
  /// Describes the step after which the constraints must hold.
  struct Step {
    double timestep;
    /// Multiplied by force over mass, this gives how far the force moves an atom in the next step.
    double drift_per_acceleration;
    /// The iteration ends when no multiplier changes by more than this. The multipliers are masses.
    double tolerance;
    int most_iterations;
  };
  /// Asks for E = K (r_ij - d_ij)^2 in place of each constraint, as a minimization needs. K is in energy/distance^2.
  struct Restraint {
    double stiffness;
  };
  using Method = std::variant<Step, Restraint>;

  explicit ShakeConstraints(System& system)
      : ForceTerm(system.context(), system.atoms(), system.packed()), program_(system.program()) {}

  /// Sets the clusters, whose atoms are indices in the host's order. They hold until the atoms are loaded again.
  void set_clusters(const std::vector<HostShakeCluster>& clusters);
  /// Takes the place of set_clusters on several ranks. Atoms are given by ID, and the first owns the cluster; see
  /// LocalTopology. Returns the IDs of a cluster that lacks an atom, if there is one.
  std::vector<int> set_local_clusters(const std::vector<HostShakeCluster>& clusters);
  /// Sends those clusters after their owners, which is due after each migration. It returns the same.
  std::vector<int> follow_migration();

  /// Records that the forces which are recorded from now on are those of this method.
  void use(const Method& method);
  bool reaches_remote() const override { return true; }
  /// Adds the method's forces, and itself returns those on remote ghosts to their owners. `update` must be `add`.
  void compute(Buffer& forces, ForceUpdate update, Tallies tallies) override;

  /// Records RATTLE's correction of the velocities, after which a kick of v += half_kick f / m leaves no bond's length
  /// changing. See kernels/methods/rattle.cl.
  /// Andersen, J of Comp Phys, 52, 24-34 (1983).
  void correct_velocities(double half_kick);
  /// Records a stage that fills the returned array for ops::select_wrapped_inside. The bits 0 stand for all atoms.
  const Buffer& find_centers_of_mass(int group_bits);

  /// Returns 12 numbers for each cluster: the positions of its four members relative to the first, in the host's length
  /// units. A missing member has zeros.
  std::vector<double> outlines();
  /// Returns each cluster's first atom, as an index in the host's order.
  std::vector<int> centers();

 private:
  geryon::Kernel& shake_kernel(const char* name, Tallies tallies);
  /// Returns a ShakeLaunch, of which `fill` sets the method's own members.
  template <typename Fill>
  KernelParams launch_with(const Fill& fill);
  geryon::Launch size() const { return {count_, 400.0 * static_cast<double>(count_)}; }
  const Buffer& masses();
  /// Returns the rank of each owned atom and remote ghost in the host's order, or an empty buffer on one rank.
  const Buffer& owners();
  /// Gives the remote ghosts their owners' forces.
  void share(Buffer& forces);
  /// Returns a zeroed vector for each remote ghost, which return_changes then adds to its owner's row of `vectors`.
  Buffer& room_for_changes();
  void return_changes(Buffer& vectors);
  void constrain(const Step& step, Buffer& forces, const Buffer& atom_tallies, Tallies tallies);
  void restrain(const Restraint& restraint, Buffer& forces, const Buffer& atom_tallies);
  void launch_rattle(double half_kick);
  void launch_centers(int group_bits);

  std::vector<int> take_local_clusters();
  LocalTopology::Layout layout() const;
  std::vector<int> rows_of(const std::vector<HostShakeCluster>& clusters) const;
  const Buffer& clusters() { return packed_.halo() != nullptr ? local_.linked() : clusters_; }

  StepProgram& program_;
  /// This is the method of the stage that is being launched.
  Method method_;
  LocalTopology local_{context_, atoms_, packed_};
  Buffer remote_changes_;
  Buffer centers_of_mass_;
  Buffer owners_;
  bool knows_owners_ = false;
  std::size_t count_ = 0;
  std::optional<std::uint64_t> generation_of_clusters_;
  Buffer clusters_;
};

}  // namespace mdaccel
