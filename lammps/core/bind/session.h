#pragma once

#include <optional>
#include <set>
#include <vector>

#include "lammps/core/bind/device_pair.h"
#include "lammps/core/bind/package_options.h"
#include "lammps/core/bind/report/report.h"
#include "lammps/core/host/host_view.h"
#include "lib/system/system.h"
#include "timer.h"

namespace mdaccel::lammps {

/// Whether the host's ghosts show the atoms as the last forces saw them.
enum class HostGhosts { stale, current };

/// One LAMMPS instance's device, and the styles on it. Offloaded and resident runs share its one System.
class Session {
 public:
  Session(LAMMPS* lmp, PackageOptions options, const ChosenDevice& device);

  const PackageOptions& options() const { return options_; }
  Context& context() { return context_; }
  /// As chosen; the context may be wider for one run.
  Precision precision() const { return precision_; }
  System& system() { return system_; }
  Report& report() { return report_; }

  /// For a run without set-up: throws if an edit since the last one needs another.
  void check_edits_since_setup() const;
  void bonded_coefficients_changed();
  /// LAMMPS has been initialised anew, so nothing on the device holds.
  void styles_changed();

  /// Puts the host's atoms on the device, sorts them and builds the lists.
  void load(GhostSource ghosts);
  /// False if anything has taken the place of a load(Ghosts::on_device).
  bool holds_resident_atoms() const { return loaded_ == GhostSource::on_device; }
  /// Goes over to double precision for the rest of the run. The atoms must then be loaded again.
  void promote_to_double(const std::string& reason);
  bool can_promote_to_double() const { return context_.format().precision != Precision::full && context_.has_double(); }
  static constexpr const char* force_overflows = "a pair force is too large for a float";
  static constexpr const char* lists_are_outrun = "atoms have moved far since the lists were built";
  /// Sends the coefficients that have changed.
  void update_parameters();

  /// A style's compute: adds its forces to the host's. While results are being collected it computes nothing.
  std::vector<PairForce*> compute(DevicePair& style, Tallies tallies);
  void compute(DeviceTerms& style, Tallies tallies);
  /// Runs `work`, which computes a style and takes its tallies. If the style `reaches_ghosts` and LAMMPS would not hand
  /// their share to their owners, this does.
  void with_ghosts_folded(bool reaches_ghosts, const TallyTargets& targets, const std::function<void()>& work);

  /// Sends what bonded and long-range terms need of the loaded atoms, which their first compute would do otherwise.
  void prepare_terms();
  /// Computes every term into the resident atoms' forces, or onto them.
  void compute_resident(Tallies tallies, ForceUpdate update);
  /// Books the time since the last call. Under `timer sync` that includes the work that has been queued.
  void stamp(LAMMPS_NS::Timer::ttype section);
  /// Has the styles take their tallies from the forces that a resident step has just computed.
  void collect_results(int eflag, int vflag, HostGhosts ghosts);
  /// Whether a style may use the host's ghosts in the present compute.
  bool host_has_ghosts() const { return host_has_ghosts_; }

  /// The present step has per-atom energy or virial, and no host code has needed them yet.
  bool host_lacks_atom_tallies = false;
  /// Positions times the forces that the fixes' pre_force has added on the present resident step.
  std::array<double, 6> moment_of_early_forces{};
  bool is_collecting() const { return collecting_; }

 private:
  struct Term {
    PairSlot slot;
    DevicePair* style;
    int part;
  };

  void find_styles();
  void send_parameters(const Term& term, PairForce& force);
  void warn(const KernelWarning& warning, bigint step) const;
  /// These two are for an offloaded run. The second keeps the lists as they were built.
  void check_offloaded_positions();
  void promote_offloaded_to_double(const std::string& reason);
  void prepare_offload(const void* style);
  std::vector<PairForce*> parts_of(const DevicePair& style);

  LAMMPS* lmp_;
  PackageOptions options_;
  Context context_;
  Precision precision_;
  System system_;
  Report report_;
  std::vector<Term> terms_;
  std::vector<DeviceTerms*> other_styles_;
  std::set<const void*> computed_since_load_;
  GhostSource ghosts_ = GhostSource::from_host;
  std::optional<GhostSource> loaded_;
  BuildStamp loaded_build_;
  std::vector<double> loaded_weights_;

  bool collecting_ = false;
  bool host_has_ghosts_ = true;
};

/// Null where a compute finds everything current on the host.
System* system_if_host_is_stale(LAMMPS* lmp);

/// Null for a style that runs on the host.
DevicePair* device_style(const PairSlot& slot);

}  // namespace mdaccel::lammps
