#include "lib/atoms/local_topology.h"

#include <algorithm>

namespace mdaccel {

void LocalTopology::update(const Layout& layout, const std::vector<int>& added, Arrival arrival) {
  geryon::Device& device = context_.device();
  const AtomMap::View map = packed_.atom_map().view();
  const std::size_t row_bytes = layout.width * sizeof(int);
  const std::size_t old_bytes = arrival == Arrival::by_migration ? count_ * row_bytes : 0;
  const std::size_t bytes = old_bytes + added.size() * sizeof(int);
  device.grow(rows_, bytes);
  device.upload(rows_, added.data(), bytes - old_bytes, old_bytes);
  const auto count = static_cast<int>(bytes / row_bytes);

  local_.clear(2, count);
  context_.integer_kernel("mark_local_rows", "kernels/atoms/topology.cl")(
      {static_cast<std::size_t>(count)}, count, atoms_.owned(), layout, map.bits, map.table, map.ids, rows_,
      local_.bits(), local_.counts());
  local_.list();
  find_missing(layout);
  device.reserve(linked_, linked_count() * row_bytes);
  context_.integer_kernel("link_rows", "kernels/atoms/topology.cl")(
      {static_cast<std::size_t>(linked_count())}, local_.first(1), linked_count(), layout, map.bits, map.table, map.ids,
      local_.members(), rows_, linked_);
  count_ = local_.size(0);
  device.reserve(spare_, bytes);
  context_.gather_rows(count_, row_bytes, local_.members(), rows_, spare_);
  rows_.swap(spare_);
}

void LocalTopology::find_missing(const Layout& layout) {
  missing_.clear();
  if (local_.size(0) == local_.size(1)) return;
  const std::vector<int> members = context_.device().read<int>(local_.members(), local_.total());
  const auto complete = members.begin() + local_.first(1);
  const std::size_t row = *std::mismatch(members.begin(), complete, complete, members.end()).first;
  missing_.resize(layout.id_count);
  context_.device().download(missing_.data(), rows_, missing_.size() * sizeof(int),
                             (row * layout.width + layout.first_id) * sizeof(int));
}

}  // namespace mdaccel
