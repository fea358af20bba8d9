#pragma once

#include <utility>

#include "lammps/core/host/host.h"
#include "lib/forces/force_term.h"

namespace mdaccel::lammps {

/// A fix on the device derives from this if it tallies energy or virial for each atom. Those stay on the device until
/// host code needs them.
class TallyingFix {
 public:
  /// Describes the latest hook that has tallied for each atom.
  struct AtomTallies {
    /// These two hold the per-atom bits of LAMMPS's eflag and vflag that the fix has met.
    int eflag = 0;
    int vflag = 0;
    /// The tallies are those of this term, or else in this array of the same layout, or else all 0.
    ForceTerm* term = nullptr;
    const Buffer* rows = nullptr;
    bigint step = -1;
    bool is_rehearsed = false;
  };

  // LAMMPS's destructors may throw.
  virtual ~TallyingFix() noexcept(false) {}  // NOLINT(modernize-use-equals-default)

  const AtomTallies& atom_tallies() const { return latest_; }
  /// Fills the CPU style's per-atom arrays, unless they have the latest tallies. That waits for the device.
  void hand_tallies_to_host() {
    if (std::exchange(host_lacks_latest_, false)) copy_tallies_to_host(latest_);
  }

 protected:
  static constexpr int per_atom_virials = LAMMPS_NS::VIRIAL_ATOM | LAMMPS_NS::VIRIAL_CENTROID;

  virtual void copy_tallies_to_host(const AtomTallies& tallies) = 0;
  void note_atom_tallies(const AtomTallies& tallies) {
    latest_ = tallies;
    host_lacks_latest_ = !tallies.is_rehearsed;
  }
  /// Leaves the CPU style's arrays alone from now on, as a hook on the host needs.
  void forget_atom_tallies() {
    latest_ = {};
    host_lacks_latest_ = false;
  }

 private:
  AtomTallies latest_;
  bool host_lacks_latest_ = false;
};

/// Gives the host the per-atom tallies of every fix.
inline void hand_fix_tallies_to_host(LAMMPS* lmp) {
  for (Fix* fix : fixes_of(*lmp->modify)) {
    if (auto* tallying = dynamic_cast<TallyingFix*>(fix)) tallying->hand_tallies_to_host();
  }
}

}  // namespace mdaccel::lammps
