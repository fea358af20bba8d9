#pragma once

#include <deque>

#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/formulas/force_norms.h"
#include "lammps/core/host/formulas/formula_compiler.h"

namespace mdaccel::lammps {

/// While it lives, the variables that LAMMPS evaluates find their group functions and atoms' values on the device.
/// LAMMPS has no hook for those, so each formula that has one is exchanged for a copy that asks fix GPU instead.
class ProbeServer {
 public:
  ProbeServer(LAMMPS* lmp, std::shared_ptr<FormulaCatalog> catalog);
  ProbeServer(const ProbeServer&) = delete;
  ProbeServer& operator=(const ProbeServer&) = delete;
  ~ProbeServer();

  /// Records and waits for the tasks of every probe that host code is known to need, in a rehearsal.
  void rehearse();

 private:
  struct Exchange {
    std::string name;
    char* original;
    std::string copy;
  };

  double value_of(const Probe& probe);
  bool host_is_current_for(const Term& term) const;

  LAMMPS* lmp_;
  LAMMPS_NS::FixGPU& fix_;
  FormulaCompiler compiler_;
  std::deque<Exchange> exchanges_;
  std::optional<ThermoForceNorms> force_norms_;
  /// The sums on the host were found on this step, and in this box.
  std::array<double, 7> moment_{};
};

}  // namespace mdaccel::lammps
