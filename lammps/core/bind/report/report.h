#pragma once

#include <map>
#include <string>

#include "lammps/core/bind/report/host_costs.h"
#include "lammps/core/bind/report/host_work.h"
#include "lammps/core/bind/report/traffic.h"
#include "lammps/core/host/host.h"

namespace mdaccel::lammps {

class Placement;
class Session;

/// Prints the `mdaccel:` lines on the screen and in the log.
class Report {
 public:
  Report(LAMMPS* lmp, Session& session);

  /// Prints one line, on rank 0 only.
  void print(const std::string& text) const;
  /// Prints the settings of `package gpu` that have no effect, and a warning if the device is a CPU.
  void print_notes() const;

  /// Prints what runs where, unless this run has done so.
  void begin();
  /// Forgets a run that an error has ended, so that the next one is reported.
  void drop_unfinished_run() { begun_ = false; }
  /// Counts this step as one on which the host's per-atom arrays were refreshed.
  void note_copy();
  /// Counts a rebuild that took the atoms through the host, for a cause that was not known when the run began.
  void note_host_rebuild(const std::string& cause) { ++host_rebuilds_[cause]; }
  /// Returns the accounts to which a resident run books the host's time.
  HostCosts& costs() { return costs_; }
  /// Says on the screen, once in a run, that so many programs are being compiled.
  void note_slow_compilation(int programs);
  /// Starts to count the time and the bytes copied in a resident run's steps, which leave out its set-up and its
  /// closing copy.
  void start_steps();
  /// Ends the count that start_steps began. All ranks must call it together.
  void finish_steps();
  /// Ends the run's report. It prints the closing lines itself unless a pair style of mdaccel's will.
  void end();
  /// Prints the counts of steps and copies, if they are due. LAMMPS calls a pair style after "Loop time", so a call
  /// from there keeps the lines out of the thermo table.
  void print_closing_line();

 private:
  void print_placement();
  void print_reasons(const Placement* placement) const;
  void print_mapping() const;
  void find_costly_line();

  LAMMPS* lmp_;
  Session& session_;
  HostCosts costs_;
  std::vector<HostWork> work_;
  /// This is empty unless some command has cost enough to be named.
  std::string costly_line_;
  bool begun_ = false;
  bool closing_line_due_ = false;
  enum class Course { nothing_on_device, offloaded, resident };
  Course course_ = Course::offloaded;
  std::map<std::string, bigint> host_rebuilds_;
  Traffic traffic_;
  std::size_t waits_before_run_ = 0;
  int programs_before_steps_ = 0;
  bool has_noted_compilation_ = false;
  /// This is empty unless the run is resident on several ranks.
  std::vector<std::string> traffic_lines_;
  bigint steps_with_copies_ = 0;
  bigint last_step_with_copy_ = -1;
};

}  // namespace mdaccel::lammps
