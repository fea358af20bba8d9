// Constant-energy molecular dynamics on one device.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "mdaccel/box.h"
#include "mdaccel/device.h"
#include "mdaccel/potentials.h"

namespace mdaccel {

/// Lists are rebuilt on every `every`-th step from `delay` on; with `check`, only once an atom has moved half the skin.
struct NeighborSettings {
  double skin = 0;
  int every = 1;
  int delay = 0;
  bool check = true;
};

/// Units must be consistent: force over mass is acceleration.
struct Model {
  Box box;
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;
  std::vector<int> types;
  std::vector<double> masses;  ///< of each type
  Potential potential;
  NeighborSettings neighbors;
  double timestep = 0;
};

struct Observables {
  double potential_energy = 0;
  double kinetic_energy = 0;
  std::array<double, 6> virial{};  ///< xx, yy, zz, xy, xz, yz
};

struct KernelTime {
  std::string name;
  long launches = 0;
  double seconds = 0;
  double bytes = 0;  ///< the least that its launches had to move through device memory
};

class Simulation {
 public:
  explicit Simulation(Model model, const DeviceRequest& request = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Returns when the steps are done. Throws if an atom leaves through a face that is not periodic.
  void run(int steps);
  /// Like run, but times each kernel, which slows the run.
  std::vector<KernelTime> profile(int steps);

  Observables observe();
  /// In the model's order; valid until the next call. Atoms are wrapped into the box when lists are rebuilt.
  const std::vector<Vec3>& positions();
  const std::vector<Vec3>& velocities();
  const std::vector<Vec3>& forces();

  DeviceInfo device() const;
  Precision precision() const;
  std::size_t peak_device_bytes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace mdaccel
