#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lib/core/context.h"

namespace mdaccel {

enum class Access { read, modify, overwrite };

class AtomArray;
class Halo;

/// What the arrays of one set of atoms share.
struct AtomOrder {
  /// The device sorts its atoms; for each site, this leads back to the host's order.
  Buffer host_index;
  Buffer staging;
  /// Runs the work on atoms that has been held back.
  std::function<void()> flush = [] {};
  /// Set while other ranks hold the rest of the atoms. Every array then has room for `rows_with_halo`.
  Halo* halo = nullptr;
  int rows_with_halo = 0;
  /// Arrays beside the atoms' own that follow them to other ranks.
  std::vector<AtomArray*> migrating_arrays;
};

/// One per-atom array, with a copy on each side. It knows which is current, and users declare what they will do.
class AtomArray {
 public:
  /// On the host all but `integer` are doubles. Integers stay in the host's order.
  enum class Element { coord, accum, real, integer };
  /// The host may move its array between calls.
  using Locator = std::function<void*()>;

  enum class Order { host, device };

  /// `order` is that of the device's copy.
  AtomArray(Context& context, AtomOrder& shared, Element element, Order order, Locator host);
  AtomArray(const AtomArray&) = delete;
  AtomArray& operator=(const AtomArray&) = delete;
  ~AtomArray();

  /// For values that the host keeps apart from each other, so that its copy is a go-between.
  std::function<void()> before_host_is_read = [] {};
  std::function<void()> after_host_is_written = [] {};

  /// Starts over with the host's copy current.
  void reset(int atoms, int width);

  Buffer& on_device(Access access);
  /// The same for work that is held back, and so need not wait for the work before it.
  Buffer& claim(Access access);
  /// For reading, with the remote atoms' rows too. All ranks must call it together.
  Buffer& with_remote();
  void on_host(Access access);
  /// Grows whenever the values may have changed.
  std::uint64_t version() const { return version_; }
  bool is_current_on_host() const { return host_current_; }
  std::size_t device_bytes() const { return values() * element_bytes(); }

  /// For results that are produced on the device and never mirrored: the buffer, with room for `atoms` or more.
  Buffer& device_only(int atoms);
  void release() { buffer_ = Buffer(); }
  /// Declares the device's copy, filled through device_only, to be the current one.
  void adopt_device_copy();
  /// Adds the device's copy to `sums`, which is in the host's order.
  void add_to(double* sums);

  /// Until the atoms are loaded again, it follows them to other ranks. The host's copy must do so too.
  void migrate_with_atoms();
  /// The three stages of a migration. The first puts the device's copy into the host's order.
  void unsort();
  /// Makes these rows current on the host. Both lists are the same.
  void hand_to_host(const Buffer& device_rows, const std::vector<int>& rows);
  /// Repeats what the host has done; see ExchangePlan. It now has `atoms`.
  void follow_host(const Buffer& moves, int move_count, int kept, int atoms);

 private:
  std::size_t row_bytes() const { return width_ * element_bytes(); }
  void upload_rows(Buffer& target, int first);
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
  std::optional<std::uint64_t> version_of_remote_;
  int atoms_ = 0;
  int width_ = 0;
  Buffer buffer_;
  bool host_current_ = true;
  bool device_current_ = false;
};

}  // namespace mdaccel
