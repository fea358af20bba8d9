#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lib/core/number_format.h"

namespace mdaccel {

/// Something that a kernel found wrong.
struct Fault {
  /// One of the FAULT_* codes.
  int kind = FAULT_NONE;
  std::int64_t step = 0;
  /// The atoms concerned, as indices of sites; -1 for none.
  std::array<int, 2> atoms{-1, -1};
  double distance = 0;
  /// System fills these in. An ID is 0 if there is no such atom, or the host has no IDs.
  std::array<int, 2> ids{};
  std::array<int, 2> types{};

  /// Whether double precision has room for the number that did not fit.
  bool is_overflow() const { return kind == FAULT_FLOAT_OVERFLOW || kind == FAULT_FORCE_TOO_LARGE; }
  /// Where LAMMPS has an error for the same thing, it starts with LAMMPS's words.
  std::string message() const;
};

/// Where kernels report what they find wrong, so that the host need not wait for them on every step.
class Faults {
 public:
  explicit Faults(geryon::Device& device) : device_(device) {}

  /// The FaultLog, for a launch that may call raise_fault or raise_warning.
  Buffer& log();
  bool may_be_raised() const { return may_be_raised_; }
  /// The earliest fault since the last call, which must come before the atoms are sorted again. It waits only if a
  /// launch may have raised one. The first WARNINGS_KEPT warnings up to then go to `on_warning`, in order.
  std::optional<Fault> take();

  /// As much of `step` as the log holds.
  std::uint32_t step_tag() const { return static_cast<std::uint32_t>(step); }

  /// The one whose work is being queued.
  std::int64_t step = 0;
  std::function<void(const KernelWarning&, std::int64_t step)> on_warning = [](const KernelWarning&, std::int64_t) {};

 private:
  std::int64_t step_of(std::uint32_t tag) const { return step + static_cast<std::int32_t>(tag - step_tag()); }
  std::optional<Fault> earliest_fault(const FaultLog& log) const;
  void pass_on_warnings(FaultLog& log, const std::optional<Fault>& fault) const;

  geryon::Device& device_;
  Buffer log_;
  bool may_be_raised_ = false;
  bool is_clear_ = false;
};

}  // namespace mdaccel
