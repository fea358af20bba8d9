#pragma once

#include "lib/ops/baths/langevin.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/gjf.cl"

/// Adds the operations that turn velocity Verlet into the Langevin integrator of Gronbech-Jensen and Farago; see
/// kernels/ops/baths/gjf.cl. With h = dt / (2 damp), a = (1 - h) / (1 + h), b = 1 / (1 + h) and Gaussian forces F_r,
///   F = a (F_c - (m / damp) v + (F_r + F_r of the step before) / 2)
/// The second kick takes F, and the next step's first takes F / a. Between the two, the atoms show the half-step
/// velocity v / sqrt(b) or the on-site velocity.
/// Gronbech-Jensen and Farago, Mol Phys, 111, 983 (2013).
class GjfScheme {
 public:
  /// Both arrays have three accums for each atom, in the host's order. `spare_velocities` holds whichever of the two
  /// kinds of velocity the atoms do not have at the moment.
  GjfScheme(const LangevinBath& bath, AtomArray& last_noise, AtomArray& spare_velocities)
      : bath_(bath),
        h_(bath.timestep / (2 * bath.damping_time)),
        a_((1 - h_) / (1 + h_)),
        root_(std::sqrt(1 + h_)),
        last_noise_(last_noise),
        spare_velocities_(spare_velocities) {}

  /// Prepares the first kick of a step.
  void resume(Task& task) const {
    task.add<ResumeGjf>({file, "resume_gjf", 0, ATOM_FORCE | ATOM_VELOCITY, {}, {spare_velocities_, Access::read}},
                        [&](auto& p) { p.inverse_a = 1 / a_; });
  }

  /// Draws the random part of F. Only with Access::modify does the next step learn of it.
  void draw_force(Task& task, Access access) const {
    ops::draw_force(task, bath_, Distribution::gaussian);
    task.add<AverageNoise>({file, "average_noise", 0, 0, {}, {last_noise_, access}}, [&](auto& p) {
      p.a = a_;
      p.moves_on = access == Access::modify;
    });
  }

  /// Turns F_c into F, and leaves the bath's force at the half step for keep_noise.
  void apply(Task& task, const NoiseSums& noise_sums) const {
    draw_force(task, Access::modify);
    task.add<KeepScaledVelocity>(
        {file, "keep_scaled_velocity", ATOM_VELOCITY, 0, {}, {spare_velocities_, Access::modify}},
        [&](auto& p) { p.factor = root_; });
    task.add<GjfForce>({file, "gjf_force", ATOM_VELOCITY | ATOM_MASS, ATOM_FORCE, {}, &bath_.coupling_of_type},
                       [&](auto& p) {
                         p.a = a_;
                         p.root = root_;
                         p.friction = bath_.friction();
                         p.sums_offset = noise_sums ? task.read_scalars(*noise_sums) : -1;
                       });
  }

  /// Gives the atoms their half-step velocities, after the second kick.
  void show_half_step(Task& task) const {
    task.add({file, "exchange_velocity", 0, ATOM_VELOCITY, {}, {spare_velocities_, Access::modify}});
  }

  /// Goes on from show_half_step to the on-site velocities. `bath_forces` is what keep_noise has stored.
  void show_on_site(Task& task, AtomArray& bath_forces) const {
    const double half_kick = bath_.acceleration_unit * bath_.timestep / 2;
    task.add<FindOnSiteVelocity>({file, "find_on_site_velocity", ATOM_FORCE | ATOM_MASS, ATOM_VELOCITY}, [&](auto& p) {
      p.of_half_step = (root_ * a_ + h_ / root_) / 2;
      p.of_verlet = (1 + h_) / 2;
      p.time = half_kick / a_;
    });
    add_impulse(task, bath_forces, root_ * half_kick / 2);
    add_impulse(task, last_noise_, -half_kick / 2);
  }

 private:
  static constexpr const char* file = "kernels/ops/baths/gjf.cl";

  static void add_impulse(Task& task, AtomArray& forces, double time) {
    task.add<AddImpulse>({file, "add_impulse", ATOM_MASS, ATOM_VELOCITY, {}, {forces, Access::read}},
                         [&](auto& p) { p.time = time; });
  }

  LangevinBath bath_;
  double h_, a_;
  /// This is 1 / sqrt(b).
  double root_;
  AtomArray& last_noise_;
  AtomArray& spare_velocities_;
};

}  // namespace mdaccel::ops
