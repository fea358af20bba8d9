// These methods scale the velocities or the box once in a step, without the host. The formulas are in couplings.h.
#pragma once

#include "lib/methods/coupled_atoms.h"

namespace mdaccel {

/// Owns the scalars of one method, which are a `State` in doubles.
template <template <typename, typename, typename> class State>
class ScalarMethod {
 public:
  using Record = State<double, double, double>;

  explicit ScalarMethod(System& system) : system_(system), scalars_(system.context().status(), sizeof(Record)) {}

  /// Returns the state after the work that has been launched.
  Record state() { return scalars_.read<Record>(); }
  /// Replaces the state. No recorded work may depend on it.
  void set_state(const Record& state) { scalars_.write(&state, sizeof(state)); }

 protected:
  ScalarPlace place(std::size_t member) const { return {scalars_.offset() + static_cast<int>(member)}; }

  System& system_;
  Scalars scalars_;
};

/// Takes the temperature a fraction of the way to its target, as fix temp/berendsen and temp/rescale do.
class TemperatureRelaxation : public ScalarMethod<Rescaling> {
 public:
  using ScalarMethod::ScalarMethod;

  /// Holds a ramp of the target. `window` is as in RelaxTemperature.
  struct Settings {
    double start, stop, fraction, window;
  };
  /// Records one scaling of the velocities.
  void relax(const CoupledAtoms& atoms, const Settings& settings, const Progress& progress);
};

/// Scales the box towards a target pressure, as fix press/berendsen does.
class PressureRelaxation : public ScalarMethod<Dilation> {
 public:
  using ScalarMethod::ScalarMethod;

  /// Holds a ramp of each axis's target. `compliance` is as in RelaxPressure.
  struct Settings {
    Vec3 start, stop, compliance;
  };
  /// Records one scaling of the box, which the atoms' `groups` follow. It needs the virial of this step's forces.
  void relax(const CoupledAtoms& atoms, const Settings& settings, const Progress& progress);
};

/// Moves the faces of an orthogonal box, as fix deform does, while a barostat on the device may move the others.
class BoxDeformation : public ScalarMethod<BoxChange> {
 public:
  using ScalarMethod::ScalarMethod;

  /// Holds the faces at the start and at the end of a run, between which they move steadily.
  struct Path {
    Box start, stop;
  };
  /// Records the move to the present point of the path, along the axes whose bits are set. The atoms of `groups`, if
  /// any are given, follow.
  void deform(const Path& path, const Progress& progress, int axes, std::optional<int> groups);
};

}  // namespace mdaccel
