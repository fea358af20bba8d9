#pragma once

#include <utility>
#include <vector>

#include "lammps/core/host/host.h"
#include "thermo.h"

namespace mdaccel::lammps {

/// While it lives, thermo's columns fmax and fnorm are found on the device. LAMMPS has no hook for those, so their
/// entries in its table of functions are exchanged.
class ThermoForceNorms {
 public:
  explicit ThermoForceNorms(LAMMPS* lmp);
  ThermoForceNorms(const ThermoForceNorms&) = delete;
  ThermoForceNorms& operator=(const ThermoForceNorms&) = delete;
  ~ThermoForceNorms();

  /// Records and waits for the task of such a column, in a rehearsal.
  void rehearse();

  using ColumnFunction = void (LAMMPS_NS::Thermo::*)();

 private:
  LAMMPS* lmp_;
  /// Each of these is a column and its function.
  std::vector<std::pair<std::size_t, ColumnFunction>> originals_;
};

}  // namespace mdaccel::lammps
