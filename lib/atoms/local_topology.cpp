#include "lib/atoms/local_topology.h"

#include <algorithm>

namespace mdaccel {

void LocalTopology::load(const Layout& layout, const std::vector<int>& rows) {
  layout_ = layout;
  context_.device().assign(rows_, rows);
  link(static_cast<int>(rows.size() / layout.width));
}

void LocalTopology::follow_migration() { link(packed_.migration().send_after_owners(layout_, rows_, count_)); }

void LocalTopology::link(int count) {
  geryon::Device& device = context_.device();
  const AtomMap::View map = packed_.atom_map().view();
  const std::size_t row_bytes = layout_.width * sizeof(int);
  local_.clear(2, count);
  context_.integer_kernel("mark_local_rows", "kernels/atoms/topology.cl")(
      {static_cast<std::size_t>(count)}, count, atoms_.owned(), layout_, map.bits, map.table, map.ids, rows_,
      local_.bits(), local_.counts());
  local_.list();
  find_missing();
  device.reserve(linked_, linked_count() * row_bytes);
  context_.integer_kernel("link_rows", "kernels/atoms/topology.cl")(
      {static_cast<std::size_t>(linked_count())}, local_.first(1), linked_count(), layout_, map.bits, map.table,
      map.ids, local_.members(), rows_, linked_);
  count_ = local_.size(0);
  device.reserve(spare_, count * row_bytes);
  context_.gather_rows(count_, row_bytes, local_.members(), rows_, spare_);
  rows_.swap(spare_);
}

void LocalTopology::find_missing() {
  missing_.clear();
  if (local_.size(0) == local_.size(1)) return;
  const std::vector<int> members = context_.device().read<int>(local_.members(), local_.total());
  const auto complete = members.begin() + local_.first(1);
  const std::size_t row = *std::mismatch(members.begin(), complete, complete, members.end()).first;
  missing_.resize(layout_.id_count);
  context_.device().download(missing_.data(), rows_, missing_.size() * sizeof(int),
                             (row * layout_.width + layout_.first_id) * sizeof(int));
}

}  // namespace mdaccel
