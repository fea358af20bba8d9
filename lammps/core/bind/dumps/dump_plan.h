#pragma once

#include <vector>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/host/data_mask.h"

namespace mdaccel::lammps {

class Session;

/// Says how one dump gets its numbers in a resident run.
struct PlannedDump {
  LAMMPS_NS::Dump* dump;
  /// If this is false, LAMMPS gathers the numbers from its own arrays.
  bool takes_snapshots;
  /// This is what the host needs on the dump's steps, beside any snapshot.
  DataMask data_mask;
  /// These are the computes that host code may invoke for it.
  std::vector<const Compute*> computes;
};

/// Plans each of LAMMPS's dumps, in their order. All ranks must call it together.
std::vector<PlannedDump> plan_dumps(LAMMPS* lmp, Session& session, const DataMaskSurvey& survey);

}  // namespace mdaccel::lammps
