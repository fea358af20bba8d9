#pragma once

#include <list>
#include <memory>

#include "geryon/device.h"

namespace mdaccel {

/// Keeps small tables that kernels only read, side by side in one buffer. A table that is asked for again and again is
/// uploaded once and stays in its place. One that changes on every step costs an upload, but no wait.
class ConstantTables {
 public:
  /// Says where a table lies. It stays as it is for as long as a copy of `buffer` lives.
  struct Place {
    std::shared_ptr<const geryon::Buffer> buffer;
    /// This counts bytes, and is a multiple of 8.
    int offset;
  };

  explicit ConstantTables(geryon::Device& device) : device_(device) {}

  /// Returns the place of a table with these bytes, which are uploaded unless they are there already.
  Place find(const geryon::KernelParams& bytes);

 private:
  struct Entry {
    Place place;
    std::size_t room;
    geryon::KernelParams bytes;
  };
  using Entries = std::list<Entry>;

  Entries::iterator free_entry(std::size_t bytes);

  geryon::Device& device_;
  geryon::Buffer buffer_;
  std::size_t used_bytes_ = 0;
  /// The one that was asked for last comes first.
  Entries entries_;
};

}  // namespace mdaccel
