#pragma once

#include <map>
#include <string>
#include <vector>

#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

class Placement;
class Session;
struct TermSlot;

/// The `mdaccel:` lines of the screen and the log.
class Report {
 public:
  Report(LAMMPS* lmp, Session& session) : lmp_(lmp), session_(session) {}

  void print(const std::string& text) const;
  /// After `package gpu`: settings without effect, and a warning if the device is a CPU.
  void print_notes() const;

  /// Prints what runs where, unless this run has done so.
  void begin();
  /// The host's per-atom arrays were refreshed on this step.
  void note_copy();
  /// A rebuild took the atoms through the host, for a cause that was not known when the run began.
  void note_host_rebuild(const std::string& cause) { ++host_rebuilds_[cause]; }
  /// These two enclose the steps of a resident run, without its set-up and its closing copy.
  void start_steps();
  void finish_steps();
  void end();
  /// LAMMPS calls a pair style after "Loop time", so that the line stays out of the thermo table.
  void print_closing_line();

 private:
  void print_placement();
  void print_reasons(const std::vector<TermSlot>& terms, const Placement* placement) const;
  void print_mapping() const;
  double bytes_so_far() const;

  LAMMPS* lmp_;
  Session& session_;
  bool begun_ = false;
  bool closing_line_due_ = false;
  enum class Course { nothing_on_device, offloaded, resident };
  Course course_ = Course::offloaded;
  std::map<std::string, bigint> host_rebuilds_;
  double bytes_before_steps_ = 0;
  /// Empty unless the run is resident on several ranks.
  std::string traffic_line_;
  bigint steps_with_copies_ = 0;
  bigint last_step_with_copy_ = -1;
};

}  // namespace mdaccel::lammps
