// Bonded and k-space styles with a device version share these classes.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lammps/core/bind/arrivals.h"
#include "lammps/core/host/host.h"
#include "lammps/core/host/style_names.h"
#include "lib/forces/force_term.h"

namespace mdaccel::lammps {

class Session;

/// Says whether a style has a mesh, and whether LAMMPS's parallel FFT solves that.
enum class MeshUse { none, device_fft, host_fft };

/// The session sees a bonded or k-space style with a device version through this interface.
class DeviceTerms : public SuffixedStyle {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DeviceTerms() noexcept(false);

  bool is_on_device() const { return session_ && unsupported_reason_.empty(); }
  /// Names what this run needs that only the CPU style has, or returns an empty string.
  const std::string& unsupported_reason() const { return unsupported_reason_; }
  /// Returns the style's force terms, brought up to date with the host. The atoms must be loaded.
  virtual std::vector<ForceTerm*> current_terms() = 0;
  /// Returns whether the style's term is a KSpaceForce that can sum the interaction between two groups as the CPU does.
  virtual bool can_sum_groups() { return false; }
  /// Makes the next call of current_terms start over, as after a load.
  void load_terms_again() { watch_ = {}; }

  /// Frees all that the style holds on the device, so that nothing of a rehearsal outlasts it.
  void start_over();

  /// These are what current_terms last gave the session, which the recorded forces use.
  std::vector<ForceTerm*> latest_terms;

  virtual MeshUse mesh_use() { return MeshUse::none; }
  /// Returns whether the ranks' devices send each other numbers for the style, even where the host supplies the ghosts.
  virtual bool links_devices() const { return false; }

 protected:
  /// Finds the session, and calls `forget_terms` first if that is another than before.
  void attach(LAMMPS* lmp, const std::function<void()>& forget_terms);
  /// Keeps the style on the host for this run if `condition` holds. The report prints `reason`.
  void keep_on_host_if(bool condition, const std::string& reason);
  Session& session() { return *session_; }
  /// Returns how atoms have arrived since the last call, if any have.
  std::optional<Arrival> arrivals();

 private:
  std::shared_ptr<Session> session_;
  std::function<void()> forget_terms_;
  std::string unsupported_reason_;
  ArrivalWatch watch_;
};

/// Turns a style's flags for any tally, and for per-atom tallies, into the library's request.
inline Tallies tallies_for(bool any, bool per_atom) {
  return per_atom ? Tallies::per_atom : any ? Tallies::totals : Tallies::none;
}

/// Points to where a style wants a term's energy and virial. Those that it does not want are null. Virials are in the
/// order xx, yy, zz, xy, xz, yz.
struct TallyTargets {
  double* energy;
  double* coulomb_energy;
  double* virial;
  double* atom_energies;
  double* atom_virials;

  /// Returns the targets that a pair style's flags ask for on this step.
  static TallyTargets of(Pair& pair);
  /// Adds the term's last results to the targets.
  void take_from(ForceTerm& term) const;
};

/// Describes a bonded or k-space style of the run, or a sub-style of a hybrid.
struct TermSlot {
  /// This reads like "bond harmonic".
  std::string name;
  /// This is null for a style without a device version.
  DeviceTerms* style;
  /// This is true for the style `zero`, which computes nothing.
  bool is_idle;
  /// This is true under `kspace_modify compute no`.
  bool is_switched_off = false;

  bool is_on_device() const { return style != nullptr && style->is_on_device(); }
};

/// Returns the run's bonded and k-space styles, in the order of a step.
std::vector<TermSlot> term_slots(LAMMPS* lmp);

}  // namespace mdaccel::lammps
