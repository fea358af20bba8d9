/// \file
/// Molecular dynamics and minimization on one device.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mdaccel/device.h"
#include "mdaccel/model.h"

namespace mdaccel {

/// Holds totals over all atoms, in the model's units.
struct Observables {
  double potential_energy = 0;
  double kinetic_energy = 0;
  std::array<double, 6> virial{};  ///< the sum of r_a f_b, with the constraints' forces, as xx, yy, zz, xy, xz, yz
  double temperature = 0;          ///< over 3 N - 3 degrees of freedom, less the constraints
  double pressure = 0;
};

/// Holds the arguments of LAMMPS's min_style, minimize and `min_modify dmax`. A tolerance of 0 is never met.
struct MinimizeSettings {
  std::string style = "cg";  ///< "cg", "sd", or "fire", which needs the model's timestep
  double etol = 0;           ///< on the relative change of the energy in one iteration
  double ftol = 1e-6;        ///< force; on the length of the vector of all forces
  int maxiter = 10000;
  int maxeval = 100000;  ///< evaluations of the forces, for cg and sd
  double dmax = 0.1;     ///< length; no atom moves further along an axis in one iteration
};

/// Says how a minimization has ended.
struct Minimum {
  bool converged = false;  ///< whether a tolerance was met, or all forces are 0
  std::string criterion;   ///< why it stopped, in LAMMPS's words, such as "force tolerance"
  double energy = 0;
  int iterations = 0;
  int evaluations = 0;
};

/// Holds the totals of one kernel in a profile.
struct KernelTime {
  std::string name;
  long launches = 0;
  double seconds = 0;
  double bytes = 0;  ///< the least that its launches had to move through device memory
};

/// Is asked on every step or iteration, on the calling thread, and returns true to end the work early. It must neither
/// throw nor use the simulation.
using ShouldStop = std::function<bool()>;

/// Keeps a model on one device, and integrates or minimizes it there. Use each simulation from one thread at a time.
/// Simulations in different threads run side by side. Bad arguments throw and change nothing. After a failure within a
/// run, the simulation cannot go on.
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
  /// Advances as run does, but ends after a whole step if `should_stop` says so. Returns the number of steps taken.
  int run(int steps, const ShouldStop& should_stop);
  /// Advances as run does, and returns each kernel's time on the device. The timing slows the run.
  std::vector<KernelTime> profile(int steps);
  /// Moves the atoms to a minimum of the energy, in a fixed box. The velocities and the step stay as they are. In mixed
  /// precision the last iterations are in double. Stiff springs stand in for constraints, as in LAMMPS.
  Minimum minimize(const MinimizeSettings& settings = {}, const ShouldStop& should_stop = {});

  /// Replaces the positions.
  void set_positions(const std::vector<Vec3>& positions);
  /// Replaces the velocities.
  void set_velocities(const std::vector<Vec3>& velocities);
  /// Draws Gaussian velocities with no total momentum, and scales them to this temperature.
  void create_velocities(double temperature, int seed);
  /// Replaces the box, and leaves the atoms where they are.
  void set_box(const Box& box);
  /// Replaces the ensemble. The new thermostat and barostat start at rest.
  void set_ensemble(const Ensemble& ensemble);

  /// Returns the energies, the virial, the temperature and the pressure at the present step.
  Observables observe();
  /// Returns the positions, in the model's order and length units. They are valid until the next call. Atoms are
  /// wrapped into the box when lists are rebuilt.
  const std::vector<Vec3>& positions();
  /// Returns the velocities, in the model's order and in length / time. They are valid until the next call.
  const std::vector<Vec3>& velocities();
  /// Returns the forces, in the model's order and in energy / length. They are valid until the next call. As in LAMMPS,
  /// they include those of the Langevin thermostat and the constraints.
  const std::vector<Vec3>& forces();
  /// Returns the present box.
  Box box() const;
  /// Returns the number of timesteps so far.
  std::int64_t step() const;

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
