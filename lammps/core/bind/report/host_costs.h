#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace mdaccel::lammps {

/// Names the command of the input for whose sake the host works.
struct Payer {
  /// This is the command's first word, such as `fix` or `bond_style`.
  std::string command;
  /// This is empty unless the command makes a fix or a dump.
  std::string id = {};

  bool operator<(const Payer& other) const { return std::tie(command, id) < std::tie(other.command, other.id); }
};
using Payers = std::vector<Payer>;

/// Books the host's time in a resident run to the commands that cause it. Time in which the host waits for the device
/// is nobody's, since the device may still be at work on earlier steps.
class HostCosts {
 public:
  /// `seconds_waited` is the device's running total of that time, and must outlive this.
  explicit HostCosts(const double& seconds_waited) : seconds_waited_(seconds_waited) {}

  /// Books the time of its scope to some payers in equal parts, less that of any such scope inside it.
  class Charge {
   public:
    Charge(HostCosts& costs, Payers payers);
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge();

   private:
    HostCosts& costs_;
    Payers payers_;
    const Payers* outer_;
  };

  /// Forgets all that has been booked, and starts the run's clock.
  void start();
  /// Lets the present payers have the time outside of all scopes too. Arrays that host code has changed go back to the
  /// device only when its next work is recorded.
  void charge_uploads();
  /// Ends that.
  void end_uploads();

  /// Holds one payer's time, and the fraction that this is of the run.
  struct Cost {
    Payer payer;
    double seconds;
    double share;
  };
  /// Returns the largest cost since the start, if anything has been booked.
  std::optional<Cost> largest();

 private:
  using Clock = std::chrono::steady_clock;

  /// Books the time since the last call to the present payers.
  void settle();

  const double& seconds_waited_;
  std::map<Payer, double> seconds_;
  Payers of_uploads_;
  const Payers* present_ = &of_uploads_;
  Clock::time_point start_;
  /// This is the host's busy time at the last settlement.
  double settled_ = 0;
};

}  // namespace mdaccel::lammps
