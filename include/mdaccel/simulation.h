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

/// Says when neighbor lists are rebuilt, as LAMMPS's neighbor and neigh_modify commands do: on every `every`-th step
/// from `delay` on and, with `check`, only once an atom has moved half the skin.
struct NeighborSettings {
  double skin = 0;  ///< length, added to the potential's cutoffs
  int every = 1;    ///< steps
  int delay = 0;    ///< steps since the last rebuild
  bool check = true;
};

/// Describes the system to simulate. The units of length, time and mass are the caller's choice, but must be
/// consistent: force over mass is acceleration, and energy is mass times length^2 / time^2.
struct Model {
  Box box;
  std::vector<Vec3> positions;   ///< of each atom; length
  std::vector<Vec3> velocities;  ///< of each atom; length / time
  std::vector<int> types;        ///< of each atom, from 0
  std::vector<double> masses;    ///< of each type; mass
  Potential potential;
  NeighborSettings neighbors;
  double timestep = 0;  ///< time
};

/// Holds totals over all atoms, in the model's energy units.
struct Observables {
  double potential_energy = 0;
  double kinetic_energy = 0;
  std::array<double, 6> virial{};  ///< the sum of r_a f_b over the pairs, as xx, yy, zz, xy, xz, yz
};

/// Holds the totals of one kernel in a profile.
struct KernelTime {
  std::string name;
  long launches = 0;
  double seconds = 0;
  double bytes = 0;  ///< the least that its launches had to move through device memory
};

/// Integrates a model with velocity Verlet on one device. Use each simulation from one thread at a time.
class Simulation {
 public:
  /// Opens a device, loads the model and computes the first forces. Throws if the model or the request is bad.
  explicit Simulation(Model model, const DeviceRequest& request = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Advances by so many timesteps, and returns when they are done. Throws if an atom leaves through a face that is not
  /// periodic.
  void run(int steps);
  /// Advances as run does, and returns each kernel's time on the device. The timing slows the run.
  std::vector<KernelTime> profile(int steps);

  /// Returns the energies and the virial at the present step.
  Observables observe();
  /// Returns the positions, in the model's order and length units. They are valid until the next call. Atoms are
  /// wrapped into the box when lists are rebuilt.
  const std::vector<Vec3>& positions();
  /// Returns the velocities, in the model's order and in length / time. They are valid until the next call.
  const std::vector<Vec3>& velocities();
  /// Returns the forces, in the model's order and in energy / length. They are valid until the next call.
  const std::vector<Vec3>& forces();

  /// Returns the device that was chosen.
  DeviceInfo device() const;
  /// Returns the precision that was chosen.
  Precision precision() const;
  /// Returns the most device memory that the simulation's arrays have taken at one time.
  std::size_t peak_device_bytes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace mdaccel
