// These are the two thermostats of Bussi and Parrinello, which sample the canonical ensemble at the end of each step.
// Both have c = exp(-dt / Tdamp).
#pragma once

#include <cmath>
#include <variant>

#include "kernels/methods/baths/canonical_sampling.h"
#include "lib/methods/relaxation.h"
#include "lib/ops/baths/noise.h"

namespace mdaccel {

/// Holds a ramp of the target temperature, and c.
struct SamplingSettings {
  double start, stop, decay;
};

/// Scales the thermal velocities by a random factor, without the host, as fix temp/csvr does. With N_f Gaussian numbers
/// R_i, and s = (1 - c) T_target / (N_f T),
///   factor^2 = c + s (sum of R_i^2) + 2 R_1 sqrt(c s)
/// Bussi, Donadio and Parrinello, J Chem Phys, 126, 014101 (2007).
class StochasticRescaling : public ScalarMethod<Rescaling> {
 public:
  using Draw = Resampling<double, double, double>;
  using Draws = std::array<Draw, RESAMPLINGS_AHEAD>;

  explicit StochasticRescaling(System& system)
      : ScalarMethod(system), draws_(system.context().status(), sizeof(Draws)) {}

  /// Takes the random numbers of the present step and the next ones, after a wait for the earlier steps.
  void set_draws(Draws draws, const Progress& progress);
  /// Records one scaling of the velocities, on a step that has its random numbers.
  void rescale(const CoupledAtoms& atoms, const SamplingSettings& settings, const Progress& progress);

 private:
  Scalars draws_;
};

/// Mixes random velocities u = R / sqrt(m) into the thermal velocities v, as fix temp/csld does. R is Gaussian, and T_u
/// is the temperature that the atoms have with u in place of their velocities:
///   v' = c v + sqrt((1 - c^2) T_target / T_u) u
/// Bussi and Parrinello, Phys Rev E, 75, 056707 (2007).
struct VelocityMixing {
  /// Returns the factor on u.
  static double random_weight(double decay, double target, double of_random_velocities) {
    return std::sqrt((1 - decay * decay) * target / of_random_velocities);
  }

  /// Records a task that sets the velocities aside, and gives the atoms u.
  void randomize() const;
  /// Records a task that gives the atoms v'. The factor on u is a number, or lies in the Status.
  void mix(double decay, const std::variant<double, ScalarPlace>& weight) const;

  System& system;
  CoupledAtoms atoms;
  /// This has room for three accums for each atom.
  AtomArray& held;
  ops::NoiseSource source;
};

/// Carries out a VelocityMixing and books its heat, without the host.
class MixingThermostat : public ScalarMethod<Rescaling> {
 public:
  using ScalarMethod::ScalarMethod;

  /// Records the work of one step.
  void mix(const VelocityMixing& mixing, const SamplingSettings& settings, const Progress& progress);
};

}  // namespace mdaccel
