#pragma once

#include "kernels/methods/fire.h"
#include "lib/methods/minimizer.h"

namespace mdaccel {

/// Minimizes the energy by the fast inertial relaxation engine, in its second version. It runs dynamics in which the
/// velocity v of all atoms is steered towards the force f while the power f.v is positive:
///   v = (1 - alpha) v + alpha |v| f / |f|
/// After `delay` such steps in a row, the timestep grows and alpha shrinks. When f.v <= 0, the atoms stop, the timestep
/// shrinks and alpha is reset.
///
/// ABC-FIRE divides that velocity by 1 - (1 - alpha)^n, where n counts the steps since the last stop. QuickMin has a
/// fixed timestep, and steers by v = max(0, f.v) f / f.f.
///
/// This follows the algorithms of LAMMPS's min_style fire and quickmin step for step, so that a minimization takes the
/// same steps as on the CPU.
///
/// Bitzek, Koskinen, Gahler, Moseler, Gumbsch, Phys Rev Lett, 97, 170201 (2006).
/// Guenole, Noehring, Vaid, Houlle, Xie, Prakash, Bitzek, Comput Mater Sci, 175, 109584 (2020).
/// Echeverri Restrepo, Andric, Comput Mater Sci, 218, 111978 (2023).
/// Sheppard, Terrell, Henkelman, J Chem Phys, 128, 134106 (2008).
class Fire final : public MinimizerWith<FireState> {
 public:
  using Settings = FireSettings<double, double, double>;

  /// Starts from atoms that are at rest.
  Fire(System& system, const HostDescent& descent, const Settings& settings);

  bool starts_with_evaluation() const override { return state_.settings.scheme == FIRE_LEAPFROG; }
  void begin_iteration() override { begin_fire_iteration(&state_); }
  void move() override;
  ReductionResult measure() override;
  void take_evaluation(double energy, const ReductionResult& sums) override;
  void record_decisions() override;

  double timestep() const { return state_.timestep; }

 private:
  /// Records the kick with the new forces, where `time` is a number or a place, and returns the sums after it.
  template <typename Time>
  ReductionResult kick_and_sum(Time time);
};

}  // namespace mdaccel
