#pragma once

#include <functional>
#include <optional>

#include "lib/methods/rigid/body_segments.h"
#include "lib/ops/baths/noise.h"
#include "lib/system/system.h"

namespace mdaccel {

/// Integrates the motion of rigid bodies, and makes their atoms follow. With M, V and L a body's mass, velocity and
/// angular momentum, q its orientation, and d an atom's place in the body,
///   M dV/dt = sum of f,   dL/dt = sum of (x - X) cross f + the atoms' own torques,   dq/dt = omega q / 2
///   x = X + q d q*,   v = V + omega cross (x - X)
/// Each step is split as in velocity Verlet. Every rank holds all bodies, and sums need doubles.
class RigidBodies : private BoxPassenger {
 public:
  /// Says how the orientation advances: by Richardson's extrapolation, or by the symplectic splitting of Miller,
  /// Eleftheriou, Pattnaik, Ndirango and Newns, J Chem Phys, 116, 8649 (2002).
  enum class Rotation { richardson, symplectic };
  /// Returns the BodyMember of each owned atom, in the host's order.
  using MemberSource = std::function<std::vector<HostMember>()>;

  /// Describes a step.
  struct Step {
    double timestep;
    /// This is dt / 2, in the unit that turns f / m into a velocity.
    double half_kick;
    /// This says where the BodyCouplings lie, if there are any.
    std::optional<ScalarPlace> couplings;
  };
  /// Describes a Langevin bath, which acts on the translation and on the rotation about each principal axis:
  ///   F = -friction M V + noise sqrt(M T) R,   with each component of R uniform in [-1/2, 1/2]
  struct Bath {
    double friction;
    double noise;
    /// The temperature follows a ramp between these two.
    double start;
    double stop;
    Progress progress;
    ops::NoiseSource source;
  };
  /// Holds what acts on a body beside the forces on its atoms.
  struct Surroundings {
    Vec3 gravity{};
    std::optional<Bath> bath;
  };

  /// `traits` has the MEMBER_* bits that any atom may have.
  RigidBodies(System& system, Rotation rotation, unsigned traits, MemberSource members);
  RigidBodies(const RigidBodies&) = delete;
  RigidBodies& operator=(const RigidBodies&) = delete;
  ~RigidBodies();

  using BoxPassenger::virial;

  /// Takes the bodies, and the atoms' ties to them, after a load of the atoms. All ranks must call it together.
  void load(const std::vector<HostBody>& bodies);
  /// Lists the atoms of each body anew, which is due after each migration.
  void follow_migration();
  /// Returns this rank's copy of the bodies after all recorded work, or nothing if they are as at the last call or
  /// load.
  std::optional<std::vector<HostBody>> changed_bodies();

  /// Records the first half of the bodies' step, which ends in their drift.
  void start_step(const Step& step);
  /// Records the summing of the forces and torques on the bodies, the second kick, or both. Without `surroundings`, the
  /// kick takes the last sums.
  void finish_step(const std::optional<Surroundings>& surroundings, const std::optional<Step>& kick);
  /// Returns twice the kinetic energies of translation and rotation that a Step with couplings has last left. Each rank
  /// has the whole of them.
  SumInput motion() { return {&motion_, 0, 2, 0}; }

  /// Adds to a task on all atoms that those in bodies take their velocities from them, and after the first half their
  /// places and orientations too. The task's later operations are for those atoms alone. With `virials`, which has six
  /// accums for each atom, the second half leaves the virial of the whole step in the atoms' tallies. `lattice` says
  /// where the box's edges lie if they are not the present ones.
  void move_atoms(Task& task, Half half, double half_kick, AtomArray* virials,
                  std::optional<ScalarPlace> lattice = std::nullopt);

 private:
  void follow_box(const std::vector<ScalarPlace>& changes) override;
  void follow_box(const Box& from, const Box& to) override;
  /// Records a stage that changes the bodies.
  void record(std::function<void()> launch);
  void record_carriage(const KernelParams& carriage);
  std::size_t threads() const { return static_cast<std::size_t>(count_); }
  KernelParams launch_params(const std::optional<Step>& step, const Vec3& gravity = {}) const;
  geryon::Kernel& kernel(const char* name, bool sums, bool kicks, bool has_bath);
  /// Wraps the centers if the atoms have been wrapped since the last call.
  void follow_rebuild();
  /// Calls `launch` with the arrays of a MemberArrays.
  template <typename Launch>
  void with_member_arrays(const Launch& launch);
  /// Launches the sums over each body's atoms, and returns their parts. It is empty if finish_bodies makes them.
  const Buffer& sum_in_parts();

  System& system_;
  Context& context_;
  Rotation rotation_;
  unsigned traits_;
  MemberSource member_source_;
  std::vector<HostMember> host_members_;
  Field members_;
  BodySegments segments_;
  int count_ = 0;
  std::uint64_t sorts_seen_ = 0;
  bool has_changed_ = false;
  const Buffer none_;
  Buffer table_;
  Buffer of_segments_;
  Buffer of_bodies_;
  Buffer of_ranks_;
  BlockSums motion_;
};

}  // namespace mdaccel
