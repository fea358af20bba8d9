#pragma once

#include <optional>
#include <set>
#include <vector>

#include "lammps/core/bind/device_pair.h"
#include "lammps/core/bind/force_placement.h"
#include "lammps/core/bind/package_options.h"
#include "lammps/core/bind/python/pair_lists.h"
#include "lammps/core/bind/ranks/arrangement.h"
#include "lammps/core/bind/report/report.h"
#include "lammps/core/host/host_view.h"
#include "lib/system/system.h"
#include "timer.h"

namespace mdaccel::lammps {

class Sampler;

/// Says whether the host's ghosts show the atoms as the last forces saw them.
enum class HostGhosts { stale, current };

/// Holds one LAMMPS instance's device, and the styles on it. Offloaded and resident runs share its one System.
class Session {
 public:
  Session(LAMMPS* lmp, PackageOptions options, const ChosenDevice& device);

  const PackageOptions& options() const { return options_; }
  Context& context() { return context_; }
  /// Returns the precision that the user chose. The context may have been promoted to double for one run.
  Precision precision() const { return precision_; }
  System& system() { return system_; }
  Report& report() { return report_; }
  /// Finds out which ranks share their devices, and links the devices. All ranks must call it together.
  void meet_other_ranks();
  DeviceUsers device_users() const { return device_users_; }

  /// Throws if an edit since the last set-up needs another. It serves a run without set-up.
  void check_edits_since_setup() const;
  /// Makes every bonded and k-space style send its coefficients and terms again.
  void bonded_coefficients_changed();
  /// Marks everything on the device as stale and returns to the chosen precision, as when LAMMPS has been initialised
  /// anew.
  void styles_changed();

  /// Changes the arrangement of the ranks, for which the host moves the atoms. They must then be loaded again.
  void arrange(Arrangement arrangement);
  Arrangement arrangement() const { return arrangement_; }

  /// Puts the host's atoms on the device, sorts them and builds the lists.
  void load(GhostSource ghosts);
  /// Returns whether the last load was with GhostSource::on_device, and nothing has made it stale since.
  bool holds_resident_atoms() const { return loaded_ == GhostSource::on_device; }
  /// Goes over to double precision for the rest of the run, and prints `reason`. The atoms must then be loaded again.
  void promote_to_double(const std::string& reason);
  bool can_promote_to_double() const { return context_.format().precision != Precision::full && context_.has_double(); }
  /// These three are reasons for promote_to_double.
  static constexpr const char* force_overflows = "a pair force is too large for a float";
  static constexpr const char* overflows_elsewhere = "a pair force on another rank is too large for a float";
  static constexpr const char* lists_are_outrun = "atoms have moved far since the lists were built";
  /// Sends the pair coefficients that have changed.
  void update_parameters();
  /// Runs `change`, which gives force styles other coefficients in mid-run and leaves their terms as they are.
  void adapt(const std::function<void()>& change);
  /// Returns whether adapt is at work.
  bool is_adapting() const { return is_adapting_; }

  /// Returns whether a rehearsal with this signature is still to come for the present force styles, and notes that it
  /// has. It never is under MDACCEL_REHEARSE=0.
  bool needs_rehearsal(const std::string& signature);
  /// Runs `work` only to have its kernels compiled together. The atoms must be loaded again afterwards.
  void rehearse(const std::function<void()>& work);

  /// Adds a pair style's forces to the host's, and returns its terms. While results are being collected it computes
  /// nothing.
  std::vector<PairForce*> compute(DevicePair& style, Tallies tallies);
  /// Adds a bonded or k-space style's forces to the host's. While results are being collected it computes nothing.
  void compute(DeviceTerms& style, Tallies tallies);
  /// Runs `work`, which computes a style and takes its tallies. If the style `reaches_ghosts` and LAMMPS would not hand
  /// the ghosts' forces and tallies to their owners, this does.
  void with_ghosts_folded(bool reaches_ghosts, const TallyTargets& targets, const std::function<void()>& work);

  /// Returns the bonded and long-range terms, and first sends what they need of newly loaded atoms.
  std::vector<ForceTerm*> other_terms();
  /// Returns whether one of those terms needs the host's box, and the device has changed it.
  bool reads_host_box();
  /// Records the stage that computes every term into the resident atoms' forces, or onto them.
  void compute_resident(Tallies tallies, ForceUpdate update);
  /// Waits for all recorded work under `timer sync`.
  void finish_if_timed();
  /// Books the time since the last call to a section of LAMMPS's timer. Under `timer sync` that includes the work that
  /// has been queued.
  void stamp(LAMMPS_NS::Timer::ttype section);
  /// Calls the force styles in LAMMPS's order, after compute_resident. Those on the device only take their tallies,
  /// and those on the host compute.
  void collect_results(int eflag, int vflag, HostGhosts ghosts);
  /// Returns whether a style may use the host's ghosts in the present compute.
  bool host_has_ghosts() const { return host_has_ghosts_; }

  /// This says where the force styles were at the set-up of the last run or minimization.
  ForcePlacement force_styles_at_setup;
  PythonPairLists python_pair_lists;
  /// This is set while a resident run takes steps, or rehearses them.
  Sampler* sampler = nullptr;
  /// This is true while the present step has per-atom energy or virial that no host code has needed yet.
  bool host_lacks_atom_tallies = false;
  /// This is the last step whose resident forces were recorded with per-atom tallies.
  bigint step_of_atom_tallies = -1;
  /// This holds moment_of_forces for the forces that the fixes' pre_force has added on the present resident step.
  std::array<double, 6> moment_of_early_forces{};
  /// This is true while the host repeats the last rebuild for another arrangement of the ranks.
  bool is_arranging = false;
  /// Returns whether collect_results is calling the styles.
  bool is_collecting() const { return collecting_; }

 private:
  /// Describes one part of a pair style on the device. It has the same index as the System's term.
  struct Term {
    PairSlot slot;
    DevicePair* style;
    int part;
  };

  /// Lists the device's terms. A resident step leaves out the styles that are switched off, but host code may call
  /// them.
  void find_styles(GhostSource ghosts);
  void collect_pair_results(Pair& pair, int eflag, int vflag);
  void send_parameters(std::size_t index);
  void warn(const KernelWarning& warning, bigint step) const;
  /// Returns whether another rank has gone over to double precision, and this one has not. All ranks must call it
  /// together.
  bool lags_in_precision();
  /// Throws for a position that is not finite, and promotes an offloaded run whose atoms have moved too far from xhold.
  void check_offloaded_positions();
  /// Promotes an offloaded run to double precision, and keeps the lists as they were built.
  void promote_offloaded_to_double(const std::string& reason);
  /// Brings the device up to date with the host's atoms before `style` computes in an offloaded run.
  void prepare_offload(const void* style, Tallies tallies);
  /// Has the kernels of a set-up's forces compiled together, and those of an offloaded run's steps.
  void rehearse_offload(Tallies tallies);
  std::vector<PairForce*> parts_of(const DevicePair& style);

  LAMMPS* lmp_;
  PackageOptions options_;
  Context context_;
  Precision precision_;
  System system_;
  Report report_;
  DeviceUsers device_users_ = DeviceUsers::one_rank;
  Arrangement arrangement_ = Arrangement::subdomains;
  ForcePlacement loaded_styles_;
  std::vector<Term> terms_;
  std::vector<DeviceTerms*> other_styles_;
  std::set<const void*> computed_since_load_;
  GhostSource ghosts_ = GhostSource::from_host;
  std::optional<GhostSource> loaded_;
  BuildStamp loaded_build_;
  std::vector<double> loaded_weights_;
  std::set<std::string> rehearsed_;

  bool collecting_ = false;
  bool is_adapting_ = false;
  bool is_sending_parameters_ = false;
  bool host_has_ghosts_ = true;
};

/// Returns the System on which a compute must work, or null if it finds everything current on the host.
System* system_if_host_is_stale(LAMMPS* lmp);

/// Returns whether the device can advance scalars at all: that takes doubles for sums and positions.
bool can_advance_scalars(Session& session);

/// Returns the slot's style if it runs on the device, and null if it runs on the host.
DevicePair* device_style(const PairSlot& slot);

}  // namespace mdaccel::lammps
