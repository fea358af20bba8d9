#include "lib/held_rows.h"

#include <algorithm>

namespace mdaccel {

void HeldRows::update(const Layout& layout, const std::vector<int>& added, bool keeps_others) {
  geryon::Device& device = context_.device();
  const Sites::IdMap map = sites_.id_map();
  const std::size_t row_bytes = layout.width * sizeof(int);
  const std::size_t old_bytes = keeps_others ? count_ * row_bytes : 0;
  const std::size_t bytes = old_bytes + added.size() * sizeof(int);
  device.grow(rows_, bytes);
  device.upload(rows_, added.data(), bytes - old_bytes, old_bytes);
  const auto count = static_cast<int>(bytes / row_bytes);

  held_.clear(2, count);
  context_.integer_kernel("mark_held_rows", "kernels/topology.cl")({static_cast<std::size_t>(count)}, count,
                                                                   atoms_.owned(), layout, map.bits, map.table, map.ids,
                                                                   rows_, held_.bits(), held_.counts());
  held_.list();
  find_missing(layout);
  device.reserve(linked_, linked_count() * row_bytes);
  context_.integer_kernel("link_rows", "kernels/topology.cl")({static_cast<std::size_t>(linked_count())},
                                                              held_.first(1), linked_count(), layout, map.bits,
                                                              map.table, map.ids, held_.members(), rows_, linked_);
  count_ = held_.size(0);
  device.reserve(spare_, bytes);
  context_.gather_rows(count_, row_bytes, held_.members(), rows_, spare_);
  rows_.swap(spare_);
}

void HeldRows::find_missing(const Layout& layout) {
  missing_.clear();
  if (held_.size(0) == held_.size(1)) return;
  const std::vector<int> members = context_.device().read<int>(held_.members(), held_.total());
  const auto complete = members.begin() + held_.first(1);
  const std::size_t row = *std::mismatch(members.begin(), complete, complete, members.end()).first;
  missing_.resize(layout.id_count);
  context_.device().download(missing_.data(), rows_, missing_.size() * sizeof(int),
                             (row * layout.width + layout.first_id) * sizeof(int));
}

}  // namespace mdaccel
