#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

/// Says which atoms a dump writes, and which numbers of each, in the words of dump custom.
struct DumpRequest {
  /// Holds the three words of `dump_modify thresh`.
  struct Threshold {
    std::string word;
    std::string comparison;
    double value;
  };

  /// Takes the settings that all dumps have, and those of dump custom. The style adds its columns and thresholds.
  explicit DumpRequest(const LAMMPS_NS::Dump& dump);

  /// Returns the words of the columns and the thresholds, and `x` for a region.
  std::vector<std::string> words() const;

  std::vector<std::string> columns;
  /// Each column is multiplied by this.
  double scale = 1;
  /// This is 0 for all atoms.
  int group_bits;
  std::string region;
  std::vector<Threshold> thresholds;
  bool sorts_by_id;
  /// These name the computes, fixes and variables that LAMMPS evaluates if it gathers the numbers itself.
  std::vector<std::string> references;
  /// This names the variable of `dump_modify skip`, if there is one.
  std::vector<std::string> skip_reference;
  /// These two are true under `dump_modify pbc yes` and `refresh`.
  bool wraps;
  bool refreshes;
  /// This is true if some other setting needs LAMMPS's own arrays.
  bool needs_host_arrays = false;
};

}  // namespace mdaccel::lammps
