// LAMMPS's Python module shows a pair style's neighbor list, which the host does not have for a style on the device.
// Building it after every run would cost more than a short run does, so the module is taught to ask for it.
#pragma once

#include <optional>

#include "lammps/core/host/host_view.h"

namespace mdaccel::lammps {

/// Builds the lists of device pair styles on the host when Python reads them.
class PythonPairLists {
 public:
  /// Teaches the module, if this process has imported it.
  PythonPairLists();

  /// Returns whether device styles must keep their requests, as occasional ones.
  bool are_wanted() const { return are_wanted_; }
  /// Notes that LAMMPS has been initialised, and may have new bins without atoms.
  void forget_bins() { binned_.reset(); }
  /// Notes that a run has left the host with ghosts and bins.
  void run_has_ended(LAMMPS* lmp) { binned_.emplace(lmp); }
  /// Builds the list with this index, if it is a device style's and out of date.
  void build(LAMMPS* lmp, int index) const;

 private:
  bool are_wanted_;
  std::optional<BuildStamp> binned_;
};

}  // namespace mdaccel::lammps
