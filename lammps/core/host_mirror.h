#pragma once

#include <vector>

#include "lammps/core/host_needs.h"
#include "lammps/core/host_view.h"

namespace mdaccel::lammps {

class Session;

/// Keeps the host's picture of a resident run up to date, as far as host code needs it and no further.
///
/// The device rebuilds its lists without the host. When host code wants ghosts or lists, the host repeats the last
/// rebuild on the positions that the device had then, and so ends in the state that a CPU run would be in.
class HostMirror {
 public:
  HostMirror(LAMMPS* lmp, Session& session) : lmp_(lmp), session_(session) {}

  /// The host has just built its ghosts and lists, and holds all current data.
  void adopt_host_build();
  /// Call before host code with these needs.
  void bring(const Needs& needs);
  /// Call after it. Host code may have called the pair style, or rebuilt, and so displaced the resident atoms.
  void resume();

  /// False if an atom has left the box, which is for the host to deal with.
  bool rebuild_on_device();
  /// The rebuild of a CPU step, with the fixes' hooks.
  void rebuild_on_host();
  void positions_moved() { ghosts_current_ = false; }

 private:
  void bring_array(AtomArray& array, unsigned data, const Needs& needs);
  void add_crossings_to_image_flags();
  void refresh_neighbors();
  void repeat_last_rebuild();
  /// Exchanges the host's positions with those of its last build.
  void swap_in_anchors();

  LAMMPS* lmp_;
  Session& session_;
  std::vector<double> anchors_;
  BuildStamp stamp_;
  bool host_build_current_ = true;
  bool ghosts_current_ = true;
};

}  // namespace mdaccel::lammps
