#include "lib/core/constant_tables.h"

#include <algorithm>

namespace mdaccel {
namespace {

// So many of the latest tables are never overwritten, which is more than the fixes and variables of one step ask for.
constexpr std::size_t tables_kept = 64;

}  // namespace

ConstantTables::Place ConstantTables::find(const geryon::KernelParams& bytes) {
  auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& known) { return known.bytes == bytes; });
  if (entry == entries_.end()) {
    entry = free_entry(bytes.size());
    entry->bytes.clear();
    // The queue is in order, so the launches that read the old contents come first.
    device_.upload(buffer_, bytes.data(), bytes.size(), entry->place.offset);
    entry->bytes = bytes;
  }
  entries_.splice(entries_.begin(), entries_, entry);
  return entry->place;
}

ConstantTables::Entries::iterator ConstantTables::free_entry(std::size_t bytes) {
  auto entry = entries_.end();
  for (std::size_t rank = entries_.size(); rank > tables_kept; --rank) {
    --entry;
    if (entry->room >= bytes && entry->place.buffer.use_count() == 1) return entry;
  }
  const std::size_t room = (bytes + 7) / 8 * 8;
  if (used_bytes_ + room > buffer_.bytes()) device_.grow(buffer_, 2 * (used_bytes_ + room));
  // Each entry counts its own users, and owns nothing.
  const Place place{{&buffer_, [](const geryon::Buffer* /*shared*/) {}}, static_cast<int>(used_bytes_)};
  used_bytes_ += room;
  return entries_.insert(entries_.end(), {place, room, {}});
}

}  // namespace mdaccel
