#pragma once

#include "lib/methods/coupled_atoms.h"
#include "lib/methods/rigid/rigid_bodies.h"

namespace mdaccel {

/// Holds a BodyCouplings (see kernels/methods/rigid/records.h) in doubles.
using BodyCouplingState = BodyCouplings<double, double, double>;

/// Couples rigid bodies to a thermostat, a barostat or both. Translation and rotation each have a Nose-Hoover chain.
/// With R the strain rates of the three edges, W their masses and N_f the bodies' degrees of freedom,
///   dX/dt = V + R X,   dV/dt = F / M - (R + tr R / N_f + deta_1/dt) V
///   W dR/dt = (P - p) volume + 2 K / N_f,   where K is the bodies' kinetic energy
/// A third chain acts on R. The splitting is LAMMPS's.
/// Kamberaj, Low and Neal, J Chem Phys, 122, 224114 (2005).
class BodyThermostat {
 public:
  explicit BodyThermostat(System& system)
      : system_(system), scalars_(system.context().status(), sizeof(BodyCouplingState)) {}

  /// Returns the state after the work that has been launched.
  BodyCouplingState state() { return scalars_.read<BodyCouplingState>(); }
  /// Replaces the state. No recorded work may depend on it.
  void set_state(const BodyCouplingState& state) { scalars_.write(&state, sizeof(state)); }
  ScalarPlace place(std::size_t member = 0) const { return {scalars_.offset() + static_cast<int>(member)}; }

  /// Records a step of the chains, which follows RigidBodies::start_step.
  void advance_chains(RigidBodies& bodies, const Progress& progress);
  /// Records a step of the box, which all bodies and the atoms of `groups` follow. The bits 0 stand for all atoms. Half
  /// way, `place_atoms` is called with where the box's edges of that moment lie.
  void dilate(int groups, const std::function<void(ScalarPlace)>& place_atoms);
  /// Records the push on the piston at the end of a step, by the pressure of these atoms and the step's virial.
  void push_piston(RigidBodies& bodies, const CoupledAtoms& atoms, const Progress& progress);
  /// Does the same with a pressure that the host has measured.
  void push_piston(RigidBodies& bodies, const Vec3& pressure, const Progress& progress);

 private:
  ScalarOperation operation(const char* function, KernelParams parameters = {}) const;
  void take_motion(RigidBodies& bodies);
  ScalarOperation push(const std::optional<Vec3>& pressure, const Progress& progress) const;

  System& system_;
  Scalars scalars_;
};

}  // namespace mdaccel
