#pragma once

#include <cstddef>

#include "kernels/methods/timestep.h"
#include "lib/methods/relaxation.h"

namespace mdaccel {

/// Keeps the timestep on the device and adapts it there, as fix dt/reset does. Kicks and drifts read it from its
/// places.
class AdaptiveTimestep : public ScalarMethod<Clock> {
 public:
  using ScalarMethod::ScalarMethod;

  /// Holds the members of AdaptTimestep.
  struct Settings {
    double shortest, longest, acceleration_unit;
  };

  /// Records one choice of the timestep. `found` is the result of the last task, which is ops::find_timestep.
  void adapt(const ReductionResult& found, const Settings& settings, const Progress& progress) {
    Context& context = system_.context();
    const KernelParams parameters = context.format().params<AdaptTimestep>([&](auto& p) {
      progress.store(context.status(), p.run);
      p.shortest = settings.shortest;
      p.longest = settings.longest;
      p.acceleration_unit = settings.acceleration_unit;
    });
    system_.program().add({"kernels/methods/timestep.cl",
                           "adapt_timestep",
                           "Clock",
                           &scalars_,
                           parameters,
                           {timestep(), half_kick()},
                           {found.as_input(0)}});
  }

  ScalarPlace timestep() const { return place(offsetof(Record, timestep)); }
  ScalarPlace half_kick() const { return place(offsetof(Record, half_kick)); }
};

}  // namespace mdaccel
