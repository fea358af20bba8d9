// What the styles of dissipative particle dynamics share.
#pragma once

#include "lammps/core/device_pair.h"
#include "respa.h"

namespace mdaccel::lammps {

/// Adds the random numbers to a style on the device, whose CPU style has a member `seed`.
template <typename Style>
struct WithNoise : Style {
  explicit WithNoise(LAMMPS* lmp) : Style(lmp) {}

  std::optional<Noise> noise() const override {
    return Noise{this->seed, this->update->ntimestep, std::sqrt(thermal_energy() / this->update->dt)};
  }

  /// Unless the formula's amplitudes hold it.
  virtual double thermal_energy() const { return 1; }

  // The numbers are keyed on 32-bit IDs and the step, so there can be one draw in a step.
  bool device_can_run() const override {
    const auto* respa = dynamic_cast<const LAMMPS_NS::Respa*>(this->update->integrate);
    const bool has_substeps = respa != nullptr && (respa->level_pair < respa->nlevels - 1 || respa->nhybrid_styles > 0);
    return this->atom->tag_enable != 0 && sizeof(LAMMPS_NS::tagint) == sizeof(int) && !has_substeps;
  }
};

}  // namespace mdaccel::lammps
