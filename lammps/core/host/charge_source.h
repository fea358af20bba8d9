#pragma once

#include <string>
#include <vector>

#include "lammps/core/host/host.h"
#include "lib/core/context.h"

namespace mdaccel::lammps {

/// A fix derives from this if it can change the atoms' charges on the device, from a list of neighbors.
class ChargeSource {
 public:
  // LAMMPS's destructors may throw.
  virtual ~ChargeSource() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  /// Names what keeps the fix on the host whatever the pair style does, or returns an empty string.
  virtual std::string obstacle() = 0;
  /// Returns whether the last set-up has put the fix's work on the device.
  virtual bool solves_on_device() const = 0;
  /// Is called after each build of the device's lists, before the atoms move.
  virtual void follow_rebuild(Haste haste) = 0;
  /// Gives the host's ghosts their owners' charges. All ranks must call it together.
  virtual void send_charges_to_ghosts() = 0;
};

/// Returns the fixes that change charges on the device in this run.
inline std::vector<ChargeSource*> charge_sources(LAMMPS* lmp) {
  std::vector<ChargeSource*> sources;
  for (Fix* fix : fixes_of(*lmp->modify)) {
    auto* source = dynamic_cast<ChargeSource*>(fix);
    if (source != nullptr && source->solves_on_device()) sources.push_back(source);
  }
  return sources;
}

}  // namespace mdaccel::lammps
