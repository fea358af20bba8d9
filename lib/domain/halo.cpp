#include "lib/domain/halo.h"

#include <numeric>

#include "kernels/domain/records.h"
#include "lib/core/error.h"
#include "lib/domain/neighbor_ranks.h"

namespace mdaccel {

int Halo::plan(const Domain& domain, const Buffer& positions, int owned) {
  const NumberFormat& format = context_.format();
  const NeighborRanks around(domain);
  owned_ = owned;
  neighbor_ranks_ = around.neighbor_ranks();
  device_index_ = nullptr;
  context_.device().assign(reaches_, around.reaches(format));
  sent_.clear(around.count(), owned);
  context_.kernel("find_halos", {"kernels/domain/subdomains.cl"})(
      {static_cast<std::size_t>(owned), 24.0 * owned}, owned, around.count(), domain.geometry(format),
      domain.lattice(format), reaches_, positions, sent_.bits(), sent_.counts());
  sent_.list();
  sent_counts_ = sent_.sizes();
  received_counts_ = context_.ranks().swap_counts(neighbor_ranks_, sent_counts_);
  return remote_ = std::accumulate(received_counts_.begin(), received_counts_.end(), 0);
}

void Halo::follow_sort(const Domain& domain, const Buffer& positions, const Buffer& device_index) {
  static_assert(INTERIOR_ATOMS == 0);
  const NumberFormat& format = context_.format();
  device_index_ = &device_index;
  context_.gather_rows(sent_.total(), sizeof(int), sent_.members(), device_index, sent_sorted_);
  const std::size_t bytes = (owned_ / BORDER_TILE + 1) * sizeof(int);
  context_.device().reserve(borders_, bytes);
  context_.device().fill(borders_, 0, bytes);
  context_.kernel("find_borders", {"kernels/domain/subdomains.cl"})(
      {static_cast<std::size_t>(owned_), 24.0 * owned_}, owned_, domain.geometry(format),
      NeighborRanks(domain).interior(format), positions, borders_);
}

void Halo::share(Buffer& rows, std::size_t row_bytes, Order order, const Work& meanwhile) {
  const bool is_sorted = order == Order::device && device_index_ != nullptr;
  context_.gather_rows(sent_.total(), row_bytes, is_sorted ? sent_sorted_ : sent_.members(), rows, packed_);
  context_.transport().exchange(Cargo::atoms,
                                Transport::routes_for(neighbor_ranks_, sent_counts_, received_counts_, row_bytes),
                                packed_, rows, owned_ * row_bytes, meanwhile);
}

void Halo::return_sums(const Buffer& remote, int first, const Buffer& rows, Sums sums, const Work& meanwhile) {
  const NumberFormat& format = context_.format();
  const bool is_fixed_point = sums.format == Format::fixed_point;
  const KernelParams layout = format.params<SumLayout>([&](auto& params) {
    params = {sums.columns, is_fixed_point ? 1 : sums.columns, is_fixed_point ? owned_ + remote_ : 1, is_fixed_point};
  });
  const std::size_t row_bytes = sums.columns * (is_fixed_point ? sizeof(std::int64_t) : format.accum_bytes());
  context_.device().reserve(packed_, remote_ * row_bytes);
  context_.device().reserve(returned_, sent_.total() * row_bytes);
  context_.unitless_kernel("take_sums", "kernels/domain/halo_sums.cl")(
      {static_cast<std::size_t>(remote_), 3.0 * static_cast<double>(remote_ * row_bytes)}, first, remote_, layout,
      remote, packed_);
  context_.transport().exchange(Cargo::atoms,
                                Transport::routes_for(neighbor_ranks_, received_counts_, sent_counts_, row_bytes),
                                packed_, returned_, 0, meanwhile);
  check_order(sums.order == Order::host || device_index_ != nullptr,
              "a halo follows the sort before it returns sums in the device's order");
  const Buffer none;
  context_.unitless_kernel("add_returned_sums", "kernels/domain/halo_sums.cl")(
      {static_cast<std::size_t>(owned_), 3.0 * static_cast<double>(sent_.total() * row_bytes)}, owned_,
      static_cast<int>(neighbor_ranks_.size()), layout, sent_.bits(), sent_.starts(),
      sums.order == Order::device ? *device_index_ : none, returned_, rows);
}

}  // namespace mdaccel
