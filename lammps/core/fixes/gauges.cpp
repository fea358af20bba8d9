#include "lammps/core/fixes/gauges.h"

#include "compute_pressure.h"
#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/arguments.h"

namespace mdaccel::lammps {
namespace {

using namespace LAMMPS_NS::FixConst;

// Protected members of another object are in reach only through member pointers.
struct PressureParts : LAMMPS_NS::ComputePressure {
  static bool is_whole(const ComputePressure& pressure, const Compute& of) {
    for (const auto part : {&PressureParts::keflag, &PressureParts::pairflag, &PressureParts::bondflag,
                            &PressureParts::angleflag, &PressureParts::dihedralflag, &PressureParts::improperflag,
                            &PressureParts::kspaceflag, &PressureParts::fixflag}) {
      if (pressure.*part == 0) return false;
    }
    return pressure.*(&PressureParts::pairhybridflag) == 0 && pressure.*(&PressureParts::temperature) == &of;
  }

  static SymTensor sum(const ComputePressure& pressure, MPI_Comm ranks) {
    SymTensor own{};
    for (int part = 0; part < pressure.*(&PressureParts::nvirial); ++part) {
      for (int k = 0; k < 6; ++k) own[k] += (pressure.*(&PressureParts::vptr))[part][k];
    }
    SymTensor total{};
    MPI_Allreduce(own.data(), total.data(), 6, MPI_DOUBLE, MPI_SUM, ranks);
    // Every rank has the whole of this part.
    for (int k = 0; k < 6 && pressure.*(&PressureParts::kspace_virial) != nullptr; ++k)
      total[k] += (pressure.*(&PressureParts::kspace_virial))[k];
    return total;
  }
};

}  // namespace

bool can_gauge_temperature(const Compute& temperature) {
  const auto* on_device = dynamic_cast<const DeviceTemperature*>(&temperature);
  return on_device != nullptr && on_device->measures_without_host() && temperature.dof > 0;
}

bool can_gauge_pressure(LAMMPS* lmp, const Placement& placement, const Compute& pressure, const Compute& temperature,
                        int hook) {
  // A barostat carries its sums of m v v from step to step, and changes the positions on which a bias may depend.
  const auto* on_device = dynamic_cast<const DeviceTemperature*>(&temperature);
  if (on_device == nullptr || !on_device->is_plain_sum()) return false;
  // fix adapt changes the tail correction and the long-range sum, which the gauge takes to be fixed.
  const bool has_corrections =
      lmp->force->kspace != nullptr || (lmp->force->pair != nullptr && lmp->force->pair->tail_flag != 0);
  if (typeid(pressure) != typeid(LAMMPS_NS::ComputePressure) || placement.has_early_forces() ||
      (lmp->modify->n_pre_force > 0 && has_corrections) || placement.has_host_forces() ||
      !PressureParts::is_whole(dynamic_cast<const LAMMPS_NS::ComputePressure&>(pressure), temperature))
    return false;
  // A style is at most two terms.
  std::size_t inputs = 2 * (LAMMPS_NS::FixGPU::pair_slots(lmp).size() + term_slots(lmp).size());
  const int since_forces = PRE_REVERSE | POST_FORCE | FINAL_INTEGRATE | hook;
  for (const Placement::PlacedFix& placed : placement.fixes()) {
    // Code with ghosts may compute forces of its own, and so replace the device's sums.
    if ((placed.hooks & since_forces) != 0 && (placed.data_mask.reads & neighbors) != 0) return false;
    if (placed.fix->virial_global_flag == 0 || placed.fix->thermo_virial == 0) continue;
    if (placed.on_device == nullptr) return false;
    inputs += placed.on_device->virial_parts();
  }
  return inputs <= most_virial_inputs;
}

CoupledAtoms coupled_atoms(const Fix& fix, Compute& temperature) {
  auto& on_device = dynamic_cast<DeviceTemperature&>(temperature);
  return {group_bits_of(fix),
          group_bits_of(temperature),
          [&on_device](Task& task) { on_device.add_bias(task); },
          [&on_device](System& system) { on_device.renew_bias(system); },
          on_device.thermal_motion(),
          temperature.tempbias != 0};
}

HostGauge gauge_of(LAMMPS* lmp, const Compute& temperature) {
  const LAMMPS_NS::Force& force = *lmp->force;
  const double tail = force.pair != nullptr && force.pair->tail_flag != 0 ? force.pair->ptail : 0;
  return {force.mvv2e, force.nktv2p, force.boltz, temperature.dof, tail, lmp->domain->dimension, {1, 2, 4}};
}

HostGauge gauge_of(LAMMPS* lmp, const Compute& temperature, int style, int coupling) {
  // These are the axes of `couple` none, xyz, xy, yz and xz, in LAMMPS's order.
  constexpr std::array<int, 5> coupled{0, 7, 3, 6, 5};
  HostGauge gauge = gauge_of(lmp, temperature);
  const int all_axes = gauge.dimensions == 3 ? 7 : 3 | COUNTS_MOTION_ACROSS;
  const int bits = style == isotropic ? all_axes : coupled.at(coupling);
  for (int& axes : gauge.coupled_axes) axes = style == isotropic || (bits & axes) != 0 ? bits : axes;
  return gauge;
}

Progress progress_of(LAMMPS* lmp) {
  const LAMMPS_NS::Update& run = *lmp->update;
  return {run.ntimestep - run.beginstep, run.endstep - run.beginstep};
}

SymTensor virial_on_host(LAMMPS* lmp, const Compute& pressure) {
  return PressureParts::sum(dynamic_cast<const LAMMPS_NS::ComputePressure&>(pressure), lmp->world);
}

void use_virial(LAMMPS* lmp, Compute& pressure) {
  if (lmp->update->vflag_global != lmp->update->ntimestep) pressure.compute_scalar();
  pressure.addstep(lmp->update->ntimestep + 1);
}

void Measurement::hand_to(LAMMPS* lmp, Compute& temperature, const double* kinetic) const {
  const double unit = lmp->force->mvv2e;
  if (has_scalar && step >= temperature.invoked_scalar) {
    temperature.invoked_scalar = step;
    temperature.scalar = unit * (kinetic[0] + kinetic[1] + kinetic[2]) / (temperature.dof * lmp->force->boltz);
  }
  if (has_vector && step >= temperature.invoked_vector) {
    temperature.invoked_vector = step;
    for (int k = 0; k < 6; ++k) temperature.vector[k] = unit * kinetic[k];
  }
}

}  // namespace mdaccel::lammps
