/// \file
/// Forces for a host that keeps its own integrator.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "mdaccel/device.h"
#include "mdaccel/model.h"

namespace mdaccel {

/// Says whose memory an address belongs to.
enum class Location {
  host,
  /// Memory of the calculator's device, as cudaMalloc or hipMalloc gives it. Under OpenCL only a CPU device takes such
  /// arrays, and its memory is the host's.
  device,
};

/// Points to the caller's arrays, which hold doubles in every precision, atom by atom in the model's order. The results
/// overwrite what is there.
struct ForceArrays {
  std::size_t atoms = 0;              ///< the number of rows in each array, which must be the model's
  const double* positions = nullptr;  ///< x, y, z; along a periodic axis they may be those of any image
  double* forces = nullptr;           ///< x, y, z
  double* energies = nullptr;         ///< each atom's share of the energy, or null
  double* virials = nullptr;          ///< each atom's share of the virial, as xx, yy, zz, xy, xz, yz, or null
  Location location = Location::host;
};

/// Holds totals over all atoms, in the model's energy units.
struct ForceTotals {
  double energy = 0;
  std::array<double, 6> virial{};  ///< the sum of r_a f_b, as xx, yy, zz, xy, xz, yz
};

/// Computes a model's forces at the caller's positions. It keeps its neighbor lists from call to call, and rebuilds
/// them when an atom has moved half the skin. Use each calculator from one thread at a time.
class ForceCalculator {
 public:
  /// Opens a device and takes the model's box, types, charges and force field. The model needs no positions,
  /// velocities, masses or timestep, and must have no constraints. Throws if the model or the request is bad.
  explicit ForceCalculator(Model model, const DeviceRequest& request = {});
  ForceCalculator(ForceCalculator&&) noexcept;
  ForceCalculator& operator=(ForceCalculator&&) noexcept;
  ~ForceCalculator();

  /// Sets the box for the next calls. A small change keeps the lists.
  void set_box(const Box& box);
  /// Fills the arrays and returns the totals. The results are complete on return. Positions on the device must be
  /// complete at the call, or their writing must be queued on stream(). Throws if a position or a force is not a
  /// number, after which the calculator can be used again.
  ForceTotals compute(const ForceArrays& arrays);
  /// Does the same without the totals, which is a little quicker.
  void compute_forces(const ForceArrays& arrays);

  /// Returns the cudaStream_t or hipStream_t on which the calculator works. It is null under OpenCL.
  void* stream();
  /// Returns how often the neighbor lists have been built.
  long neighbor_builds() const;
  /// Returns the device that was chosen.
  DeviceInfo device() const;
  /// Returns the precision that was chosen.
  Precision precision() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace mdaccel
