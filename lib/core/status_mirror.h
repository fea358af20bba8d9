#pragma once

#include <cstring>
#include <map>

#include "lib/core/communicator.h"
#include "lib/core/number_format.h"

namespace mdaccel {

/// Owns the device's Status, which holds the turn, the faults and the scalars, and a copy of it on the host. The copy
/// is fetched when it is read after a launch that may have changed the original.
class StatusMirror {
 public:
  StatusMirror(geryon::Device& device, const std::unique_ptr<Communicator>& ranks) : device_(device), ranks_(ranks) {}

  /// Returns the Status for a launch that only reads it.
  const Buffer& for_reading() { return buffer(); }
  /// Returns the Status for a launch that may change it.
  Buffer& for_writing() {
    is_current_ = false;
    return buffer();
  }
  /// Returns the host's copy, and waits for the device first if that is stale. It lacks the lists of faults and
  /// warnings.
  const Status& on_host();
  /// Returns the host's copy as it is, without a wait.
  const Status& last_seen() const { return *copy_; }
  /// Returns the host's copy with those lists, and clears them on both sides.
  Status take_reports();
  /// Lets halted turns run again.
  void resume();

  /// Returns the parity of the turn whose work is being launched.
  int slot() const { return static_cast<int>(launched_turn % 2); }
  /// Returns the timestep of a turn.
  std::int64_t step_of(std::uint32_t some_turn) const { return step + static_cast<std::int32_t>(some_turn - turn); }

  /// These two are the turn whose work is being recorded, and the timestep of its forces.
  std::uint32_t turn = 0;
  std::int64_t step = 0;
  /// This is the turn whose work is being launched, which lags behind after a halt.
  std::uint32_t launched_turn = 0;

 private:
  friend class Scalars;

  Buffer& buffer();
  std::byte* scalars() { return reinterpret_cast<std::byte*>(copy_->scalars); }

  geryon::Device& device_;
  const std::unique_ptr<Communicator>& ranks_;
  Buffer buffer_;
  std::unique_ptr<Status> copy_ = std::make_unique<Status>();
  bool is_current_ = true;
  /// This maps the offset of each Scalars to its end.
  std::map<std::size_t, std::size_t> taken_{{0, BOX_BYTES}};
};

/// Owns room in the Status for a few numbers that kernels advance and read, such as a thermostat's chain.
class Scalars {
 public:
  /// Takes room for so many bytes, or throws.
  Scalars(StatusMirror& status, std::size_t bytes);
  Scalars(const Scalars&) = delete;
  Scalars& operator=(const Scalars&) = delete;
  ~Scalars() { status_.taken_.erase(offset_); }

  /// Returns where the room starts, in bytes; see SCALARS_AT in kernels/core/status.h.
  int offset() const { return static_cast<int>(offset_); }
  /// Returns the present bytes. The work that changes them must have been launched.
  const std::byte* bytes();
  /// Replaces the bytes, with a copy to the device only if they differ.
  void write(const void* from, std::size_t count);

  /// Returns the present bytes as a struct. Pooled ranks must call it together, and all get the same.
  template <typename Record>
  Record read() {
    return status_.ranks_->as_driver_has(read_own<Record>());
  }
  /// Returns this rank's bytes as a struct.
  template <typename Record>
  Record read_own() {
    Record record;
    std::memcpy(&record, bytes(), sizeof(record));
    return record;
  }

 private:
  StatusMirror& status_;
  std::size_t offset_ = 0;
  bool is_written_ = false;
};

}  // namespace mdaccel
