#include "lammps/core/host/formulas/thermo_computes.h"

#include "compute_pressure.h"
#include "thermo.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::Thermo;

// Thermo keeps the computes that thermo_modify has given it private. An explicit instantiation may name such members.
using ThermoCompute = Compute* Thermo::*;
ThermoCompute thermo_compute(claims::ThermoSource source);

template <ThermoCompute temperature, ThermoCompute pressure, ThermoCompute energy>
struct ThermoMembers {
  friend ThermoCompute thermo_compute(claims::ThermoSource source) {
    return source == claims::temperature ? temperature : source == claims::pressure ? pressure : energy;
  }
};
template struct ThermoMembers<&Thermo::temperature, &Thermo::pressure, &Thermo::pe>;

// A run without set-up may find a pointer to a compute that has been deleted since.
Compute* if_alive(LAMMPS* lmp, Compute* wanted) {
  return any_compute(lmp, [&](const Compute& compute) { return &compute == wanted; }) ? wanted : nullptr;
}

struct PressureMembers : LAMMPS_NS::ComputePressure {
  // It looks its temperature up at set-up, and keeps that one even if it is given another ID.
  static Compute* temperature_of(LAMMPS* lmp, const Compute& compute) {
    const auto& pressure = dynamic_cast<const ComputePressure&>(compute);
    if (pressure.*(&PressureMembers::keflag) == 0) return nullptr;
    if (pressure.is_initialized()) return if_alive(lmp, pressure.*(&PressureMembers::temperature));
    return lmp->modify->get_compute_by_id(pressure.*(&PressureMembers::id_temp));
  }
};

}  // namespace

Compute* compute_of_thermo(LAMMPS* lmp, claims::ThermoSource source) {
  return if_alive(lmp, lmp->output->thermo->*thermo_compute(source));
}

Compute* temperature_of_pressure(LAMMPS* lmp, const Compute& pressure) {
  return PressureMembers::temperature_of(lmp, pressure);
}

}  // namespace mdaccel::lammps
