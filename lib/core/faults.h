#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lib/core/status_mirror.h"

namespace mdaccel {

/// Describes something that a kernel found wrong.
struct Fault {
  /// This is one of the FAULT_* codes.
  int kind = FAULT_NONE;
  std::int64_t step = 0;
  /// These are the indices of the packed atoms concerned, or -1 for none.
  std::array<int, 2> atoms{-1, -1};
  double distance = 0;  ///< in the host's length units
  /// System fills in the IDs and types. An ID is 0 if there is no such atom, or the host has no IDs.
  std::array<int, 2> ids{};
  std::array<int, 2> types{};
  /// This is the message of a fault in a formula.
  std::string cause = {};

  /// Returns whether a number did not fit that double precision has room for.
  bool is_overflow() const { return kind == FAULT_FLOAT_OVERFLOW || kind == FAULT_FORCE_TOO_LARGE; }
  /// Returns the error message. Where LAMMPS has an error for the same thing, it starts with LAMMPS's words.
  std::string message() const;
};

/// Collects what kernels find wrong, so that the host need not wait for them on every step.
class Faults {
 public:
  explicit Faults(StatusMirror& status) : status_(status) {}

  /// Returns the earliest fault since the last call. Call it before the atoms are sorted again, since a fault names
  /// them by index. It waits only if a launch may have raised one. The first WARNINGS_KEPT warnings up to that fault go
  /// to `on_warning`, in order.
  std::optional<Fault> take();

  /// Returns the index by which a kernel names the message of a fault in a formula. All ranks must ask in one order.
  int index_of(const std::string& message);
  const std::string& message_at(int index) const { return messages_.at(index); }

  std::function<void(const KernelWarning&, std::int64_t step)> on_warning = [](const KernelWarning&, std::int64_t) {};

 private:
  std::optional<Fault> earliest_fault(const Status& log) const;
  void pass_on_warnings(Status& log, const std::optional<Fault>& fault) const;

  StatusMirror& status_;
  std::vector<std::string> messages_;
};

}  // namespace mdaccel
