// What bonded and k-space styles with a device version share.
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

/// The session's view of such a style.
class DeviceTerms : public SuffixedStyle {
 public:
  // LAMMPS's destructors may throw.
  virtual ~DeviceTerms() noexcept(false);

  bool is_on_device() const { return session_ && unsupported_reason_.empty(); }
  /// What this run needs that only the CPU style has.
  const std::string& unsupported_reason() const { return unsupported_reason_; }
  /// Its terms, brought up to date with the host. The atoms must be loaded.
  virtual std::vector<ForceTerm*> current_terms() = 0;
  /// Makes the next call of that start over, as after a load.
  void load_terms_again() { watch_ = {}; }

 protected:
  /// Finds the session, and calls `forget_terms` first if that is another than before.
  void attach(LAMMPS* lmp, const std::function<void()>& forget_terms);
  void keep_on_host_if(bool condition, const std::string& unsupported_reason);
  Session& session() { return *session_; }
  /// Since the last call.
  std::optional<Arrivals> arrivals();

 private:
  std::shared_ptr<Session> session_;
  std::string unsupported_reason_;
  ArrivalWatch watch_;
};

inline Tallies tallies_for(bool any, bool per_atom) {
  return per_atom ? Tallies::per_atom : any ? Tallies::totals : Tallies::none;
}

/// Where a style wants a term's results. Those that it does not want are null.
struct TallyTargets {
  double* energy;
  double* coulomb_energy;
  double* virial;
  double* atom_energies;
  double* atom_virials;

  static TallyTargets of(Pair& pair);
  void take_from(ForceTerm& term) const;
};

/// A bonded or k-space style of the run, or a sub-style of a hybrid.
struct TermSlot {
  /// Such as "bond harmonic".
  std::string name;
  /// Null for a style without a device version.
  DeviceTerms* style;
  /// A placeholder, which computes nothing.
  bool is_idle;

  bool is_on_device() const { return style != nullptr && style->is_on_device(); }
};

std::vector<TermSlot> term_slots(LAMMPS* lmp);

}  // namespace mdaccel::lammps
