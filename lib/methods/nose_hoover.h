#pragma once

#include "lib/methods/coupled_atoms.h"

namespace mdaccel {

/// Holds a NoseHooverScalars (see kernels/methods/couplings.h) in doubles.
using NoseHooverState = NoseHooverScalars<double, double, double>;

/// Integrates at constant temperature, pressure or both, with the chains, the piston and the box on the device. With h
/// the box's edges, R the strain rates, W their masses, and eta and Q the chain's positions and masses,
///   dx/dt = v + R x,   dv/dt = f / m - (R + tr R / N_f + deta_1/dt) v,   dh/dt = R h
///   W dR/dt = V (P - p I) - h sigma h^T + (sum of m v^2) / N_f
///   Q_1 d^2eta_1/dt^2 = sum of m v^2 - N_f k T - Q_1 deta_1/dt deta_2/dt, and each link likewise for the one before
/// A second chain acts on R. The splitting, and where it takes 3 N for N_f, are LAMMPS's.
/// Shinoda, Shiga, and Mikami, Phys Rev B, 69, 134103 (2004).
/// Tuckerman, Alejandre, Lopez-Rendon, Jochim, and Martyna, J Phys A: Math Gen, 39, 5629 (2006).
class NoseHooverIntegrator {
 public:
  explicit NoseHooverIntegrator(System& system)
      : system_(system), scalars_(system.context().status(), sizeof(NoseHooverState)) {}

  /// Returns the state after the work that has been launched.
  NoseHooverState state() { return scalars_.read<NoseHooverState>(); }
  /// Replaces the state. No recorded work may depend on it.
  void set_state(const NoseHooverState& state);

  /// Records the first half of a step, which ends in the drift.
  void initial_integrate(const Progress& progress);
  /// Records the second half, which needs the virial of the forces just recorded if there is a barostat.
  void final_integrate();

  CoupledAtoms atoms;
  /// Its group is that of `atoms`.
  Integration integration;
  /// These atoms follow the box. The bits 0 stand for all.
  int dilated_groups = 0;

 private:
  ScalarPlace place(std::size_t member) const { return {scalars_.offset() + static_cast<int>(member)}; }
  ScalarOperation operation(const char* function, KernelParams parameters, std::vector<ScalarPlace> outputs) const;
  SumInput sum_over_measured_and_moved(void (*sum)(Task&));
  void pass_virial_of_bodies(const char* function);
  SumInput kick_and_sum_kinetic_energy();

  System& system_;
  Scalars scalars_;
  BlockSums kinetic_sums_{system_.context()};
  bool has_thermostat_ = false;
  bool has_barostat_ = false;
  /// The state's sums of m v v hold for this GroupReductions::version.
  std::optional<std::uint64_t> version_of_sums_;
};

}  // namespace mdaccel
