// These functions stand in for compute temp and compute pressure where a thermostat or barostat advances on the device.
#pragma once

#include "lammps/core/bind/placement.h"
#include "lib/methods/coupled_atoms.h"

namespace mdaccel::lammps {

/// Holds a Gauge (see kernels/methods/couplings.h) in doubles.
using HostGauge = Gauge<double, double, double>;

/// Returns whether the device can turn its sum of m v v into this compute's temperature by itself.
bool can_gauge_temperature(const Compute& temperature);
/// Returns whether `pressure` is that of `temperature` and the whole virial, and the device has all of that at the
/// barostat's `hook`.
bool can_gauge_pressure(LAMMPS* lmp, const Placement& placement, const Compute& pressure, const Compute& temperature,
                        int hook);

/// Returns the atoms that `fix` changes and `temperature` measures.
CoupledAtoms coupled_atoms(const Fix& fix, Compute& temperature);
/// Returns the gauge of a temperature.
HostGauge gauge_of(LAMMPS* lmp, const Compute& temperature);
/// Returns the gauge of a pressure. `style` and `coupling` are a CPU barostat's pstyle and pcouple.
HostGauge gauge_of(LAMMPS* lmp, const Compute& temperature, int style, int coupling);
/// LAMMPS's barostats number their styles so.
enum BarostatStyle { isotropic, anisotropic, triclinic };

/// Returns how far the present step lies into the run.
Progress progress_of(LAMMPS* lmp);
/// Returns the virial that the styles hold on the host, without the tail correction.
SymTensor virial_on_host(LAMMPS* lmp, const Compute& pressure);
/// Stops with the CPU's error unless this step's forces have tallied the virial, and asks for it on the next step.
void use_virial(LAMMPS* lmp, Compute& pressure);

/// Remembers how a CPU fix would have left its temperature compute, since a pressure on the same step reuses that.
struct Measurement {
  bigint step = -1;
  bool has_scalar = false;
  bool has_vector = false;

  /// Gives the compute the result, from the device's sum of m v v, unless it has a later one.
  void hand_to(LAMMPS* lmp, Compute& temperature, const double* kinetic) const;
};

}  // namespace mdaccel::lammps
