// Decides how the ranks share the work of a run.
#pragma once

#include <string>

#include "geryon/survey.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

class Placement;
class Session;

/// Says who uses the busiest device.
enum class DeviceUsers { one_rank, some_ranks, all_ranks };

/// Compares the ranks' devices. All ranks must call it together.
DeviceUsers find_device_users(LAMMPS* lmp, const geryon::DeviceInfo& device);

/// Says which ranks have atoms during a run.
enum class Arrangement {
  /// Each has those of its subdomain, as LAMMPS has laid them out.
  subdomains,
  /// The first has all of them, and drives the device alone.
  pooled,
  /// The last has none, so that its device is free for PPPM's mesh.
  mesh_apart,
};

/// Holds the arrangement for a run.
struct ChosenArrangement {
  Arrangement arrangement = Arrangement::subdomains;
  /// This is a line of the report on why the ranks keep their subdomains. It is empty if that goes without saying.
  std::string remark;
};

/// Chooses the arrangement for a resident run.
ChosenArrangement choose_arrangement(LAMMPS* lmp, const Session& session, const Placement& placement);

}  // namespace mdaccel::lammps
