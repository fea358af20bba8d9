#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lib/core/context.h"

namespace mdaccel {

/// Declares what a caller will do with an array. With `overwrite` a stale copy is not refreshed first.
enum class Access { read, modify, overwrite };

class Halo;

/// Holds what the arrays of one set of atoms share.
struct AtomOrder {
  /// The device sorts its atoms. For each packed atom, this gives its atom's index in the host's order.
  Buffer host_index;
  /// It is true from a load or a migration until the next sort, while the device has the host's order.
  bool is_hosts = false;
  /// Any array may use this as scratch memory.
  Buffer staging;
  /// Runs the work on atoms that is queued but not yet launched.
  std::function<void()> flush = [] {};
  /// It is true while such work is being launched.
  bool is_launching = false;
  /// This is set while other ranks hold the rest of the atoms. Every array then has room for `rows_with_halo`.
  Halo* halo = nullptr;
  int rows_with_halo = 0;
};

/// Keeps one per-atom array, with a copy on the host and one on the device. Callers declare their access, so it knows
/// which copy is current and moves only stale data. Each atom has a row of `width` values.
class AtomArray {
 public:
  /// Names the type of a value on the device. On the host all but `integer` are doubles. Integers stay in the host's
  /// order.
  enum class Element { coord, accum, real, integer };
  /// Returns the address of the host's copy, which the host may move between calls.
  using Locator = std::function<void*()>;

  /// Says whether rows are in the host's order, or sorted by bin.
  enum class Order { host, device };

  /// Makes an empty array, whose copy on the device is in the given `order`.
  AtomArray(Context& context, AtomOrder& shared, Element element, Order order, Locator host);
  AtomArray(const AtomArray&) = delete;
  AtomArray& operator=(const AtomArray&) = delete;

  /// These two hooks gather and scatter values that the host keeps apart from each other, so that its copy is only a
  /// go-between.
  std::function<void()> before_host_is_read = [] {};
  std::function<void()> after_host_is_written = [] {};

  /// If this is set, the host may go on reading the part of each value that the device leaves alone.
  bool stays_partly_valid = false;

  /// Starts over with `atoms` rows of `width` values, and the host's copy current.
  void reset(int atoms, int width);

  /// Flushes queued work and returns the device's copy, which is uploaded first if it is stale.
  Buffer& on_device(Access access);
  /// Returns the device's copy as on_device does, but without a flush, for work that is itself queued.
  Buffer& claim(Access access);
  /// Returns the device's copy for reading, with the remote ghosts' rows current too. All ranks must call it together.
  Buffer& with_remote();
  /// Flushes queued work and makes the host's copy current, with a download if it is stale.
  void on_host(Access access);
  /// Returns a number that grows whenever the values may have changed.
  std::uint64_t version() const { return version_; }
  /// Returns a number that grows as version() does, but not again when queued work is launched.
  std::uint64_t revision() const { return version_ - launches_; }
  bool is_current_on_host() const { return host_current_; }
  bool is_current_on_device() const { return device_current_; }
  std::size_t row_bytes() const { return width_ * element_bytes(); }
  std::size_t device_bytes() const { return values() * element_bytes(); }

  /// Returns the buffer with room for `atoms` rows or more, for results that are produced on the device and never
  /// mirrored.
  Buffer& device_only(int atoms);
  /// Frees the device's copy.
  void release() { buffer_ = Buffer(); }
  /// Declares the device's copy, filled through device_only, to be the current one.
  void adopt_device_copy();
  /// Adds the device's copy to `sums`, which is in the host's order.
  void add_to(double* sums);

  /// Makes some rows current on the host. `device_rows` holds their places in the device's copy, and `rows` those in
  /// the host's.
  void hand_to_host(const Buffer& device_rows, const std::vector<int>& rows);

  /// Puts the device's copy into the host's order, which is the first stage of a migration.
  void unsort();
  /// Repeats the host's moves, and makes room for the arrivals' rows; see ExchangePlan. The host now has `atoms` atoms.
  void follow_host(const Buffer& moves, int move_count, int atoms);

 private:
  template <typename Store>
  void download_values(const Buffer& source, std::size_t count, Store store);
  std::size_t values() const { return static_cast<std::size_t>(atoms_) * width_; }
  std::size_t element_bytes() const;
  void upload();
  template <typename Store>
  void download(Store store);
  void reorder(const char* kernel, const Buffer& from, Buffer& to);

  Context& context_;
  AtomOrder& shared_;
  Element element_;
  bool is_sorted_;
  Locator host_;
  std::uint64_t version_ = 0;
  std::uint64_t launches_ = 0;
  std::optional<std::uint64_t> version_of_remote_;
  int atoms_ = 0;
  int width_ = 0;
  Buffer buffer_;
  bool host_current_ = true;
  bool device_current_ = false;
};

}  // namespace mdaccel
