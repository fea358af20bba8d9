#pragma once

#include <optional>
#include <vector>

#include "lammps/core/bind/data_mask_survey.h"
#include "lammps/core/bind/ranks/arrangement.h"
#include "lammps/core/host/host_view.h"
#include "lammps/core/host/ranks/reduced_grid.h"

namespace mdaccel::lammps {

class Session;

/// Says whether a rebuild on the host makes its ghosts and lists at once, or may leave them until host code wants them.
enum class HostLists { at_once, on_demand };

/// Keeps the host's picture of a resident run up to date, as far as host code needs it and no further.
///
/// The device rebuilds its lists without the host. When host code wants ghosts or lists, the host repeats the last
/// rebuild on the positions that the device had then, and so ends in the state that a CPU run would be in.
class HostMirror {
 public:
  HostMirror(LAMMPS* lmp, Session& session) : lmp_(lmp), session_(session) {}
  HostMirror(const HostMirror&) = delete;
  HostMirror& operator=(const HostMirror&) = delete;
  ~HostMirror() { abandon_arrangement(/*is_shared=*/false); }

  /// Loads the atoms onto the device after the host has built its ghosts and lists. The host must hold all current
  /// data.
  void adopt_host_build();
  /// Moves the atoms to the ranks that have them in this arrangement, and repeats the last rebuild there. The host must
  /// hold all current data, and its ghosts and lists. `resume` then loads the atoms.
  void arrange(Arrangement arrangement);
  /// Returns to LAMMPS's subdomains after an error, and leaves the host without ghosts. Unless all ranks share the
  /// error, the atoms stay where they are.
  void abandon_arrangement(bool is_shared) noexcept;
  /// Makes the host's arrays current for host code with this mask, and marks the device's copies of what it writes as
  /// stale.
  void sync_to_host(const DataMask& data_mask);
  /// Loads the atoms again if host code has called the pair style or rebuilt, which replaces the resident atoms. It
  /// follows any host code.
  void resume();

  /// Wraps, migrates and sorts the atoms and builds the lists on the device. Returns false if an atom has left the box,
  /// which is for the host to deal with.
  bool rebuild_on_device(Haste haste);
  /// Does the rebuild of a CPU step, with the fixes' hooks, and loads the result.
  void rebuild_on_host(HostLists lists);
  /// Returns whether host code on any rank has added or removed atoms since the last load. All ranks must call it
  /// together.
  bool atoms_have_changed();
  /// Returns whether the host's ghosts and lists are those of the present step.
  bool has_neighbors() const { return host_build_current_ && ghosts_current_; }
  /// Marks the host's ghosts as stale, at the point of a step where the CPU would send them the atoms' new positions.
  void atoms_moved() { ghosts_current_ = false; }

 private:
  /// Takes the host's last build for the present one, and returns whether any atom has moved since.
  bool note_host_build();
  /// Sends the atoms to their ranks for the present positions, and changes the layout.
  ExchangePlan change_owners(Arrangement arrangement);
  /// Makes the ghosts and lists for the present positions, without counting a build.
  void build_again(const std::function<void()>& before_lists);
  void load_as_at_rebuild();
  /// Counts a rebuild that has left the host without ghosts and lists.
  void count_rebuild_without_host();
  void refresh_neighbors();
  void repeat_last_rebuild();
  /// Runs `work` with the positions and the box of the last rebuild.
  template <typename Work>
  void as_at_rebuild(const Work& work);
  bool box_may_have_changed() const;
  void fit_host_to_box();
  void drop_ghosts();

  LAMMPS* lmp_;
  Session& session_;
  /// These are the owned atoms' positions at the rebuild that the host last made or repeated, as x, y, z for each.
  std::vector<double> xhold_;
  Box box_at_rebuild_;
  BuildStamp stamp_;
  std::optional<ReducedGrid> reduced_grid_;
  bool host_build_current_ = true;
  bool ghosts_current_ = true;
  /// This is false once the host has fetched charges that the device has changed.
  bool ghosts_have_charges_ = true;
  /// Migration leaves the map from IDs to atoms empty.
  bool map_is_empty_ = false;
  std::uint64_t revision_of_ghosts_groups_ = 0;
};

}  // namespace mdaccel::lammps
