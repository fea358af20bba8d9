#include "lib/atoms/migration.h"

#include <algorithm>
#include <numeric>

#include "lib/atoms/atom_map.h"
#include "lib/domain/neighbor_ranks.h"

namespace mdaccel {

bool Migration::run(const Domain& domain) {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const NeighborRanks around(domain);
  const int owned = atoms_.owned();
  atoms_.unsort();
  device.assign(homes_, around.homes(format));
  leavers_.clear(around.count() + 1, owned);
  const WrappingBuffers wrapping(atoms_, Wrap::into_box, domain.flowing_groups);
  context_.kernel("find_leavers", {"kernels/domain/subdomains.cl"})(
      {static_cast<std::size_t>(owned), 24.0 * owned}, owned, around.count(), domain.geometry(format),
      domain.lattice(format), domain.wrapping(format, atoms_.image_words()), homes_, wrapping.positions,
      wrapping.velocities, wrapping.groups, wrapping.image_flags, leavers_.bits(), leavers_.counts());
  leavers_.list();
  if (context_.ranks().any(leavers_.size(around.count()) > 0)) return false;

  neighbor_ranks_ = around.neighbor_ranks();
  move_atoms(exchange_plan(neighbor_ranks_, device.read<int>(leavers_.members(), leavers_.total())));
  return true;
}

std::vector<Field*> Migration::fields_on_devices() {
  std::vector<Field*> fields;
  std::copy_if(atoms_.fields.begin(), atoms_.fields.end(), std::back_inserter(fields), std::mem_fn(&Field::migrates));
  const std::vector<std::size_t> counts = context_.ranks().of_all(fields.size());
  check_order(std::equal(counts.begin() + 1, counts.end(), counts.begin()), "all ranks have the same fields");

  constexpr double only_on_host = 0;
  constexpr double on_both = 1;
  constexpr double only_on_device = 2;
  std::vector<double> states(fields.size());
  std::transform(fields.begin(), fields.end(), states.begin(), [](const Field* field) {
    return !field->is_current_on_device() ? only_on_host : field->is_current_on_host() ? on_both : only_on_device;
  });
  context_.ranks().maximize(states.data(), states.size());
  std::vector<Field*> on_devices;
  for (std::size_t k = 0; k < fields.size(); ++k) {
    if (states[k] == only_on_host || fields[k]->row_bytes() == 0) continue;
    fields[k]->on_device(states[k] == on_both ? Access::read : Access::modify);
    on_devices.push_back(fields[k]);
  }
  return on_devices;
}

int Migration::swap_rows(const std::vector<int>& counts, std::size_t row_bytes, Buffer& to, int kept) {
  const std::vector<int> theirs = context_.ranks().swap_counts(neighbor_ranks_, counts);
  const int arrivals = std::accumulate(theirs.begin(), theirs.end(), 0);
  context_.device().grow(to, (kept + arrivals) * row_bytes);
  context_.transport().exchange(Cargo::atoms, Transport::routes_for(neighbor_ranks_, counts, theirs, row_bytes),
                                outgoing_, to, kept * row_bytes);
  return arrivals;
}

void Migration::move_atoms(const ExchangePlan& plan) {
  geryon::Device& device = context_.device();
  std::vector<int> leaving;
  std::vector<int> counts;
  std::vector<int> ends;
  for (const std::vector<int>& atoms : plan.leavers) {
    leaving.insert(leaving.end(), atoms.begin(), atoms.end());
    counts.push_back(static_cast<int>(atoms.size()));
    ends.push_back(static_cast<int>(leaving.size()));
  }
  const auto leavers = static_cast<int>(leaving.size());
  device.assign(leaving_, leaving);

  // An atom travels as one record, which holds its row of each field.
  const std::vector<Field*> fields = fields_on_devices();
  std::size_t record_bytes = 0;
  for (const Field* field : fields) record_bytes += field->row_bytes();
  const auto for_each_field = [&](const char* kernel, int count, const auto& launch) {
    int column = 0;
    for (Field* field : fields) {
      const auto width = static_cast<int>(field->row_bytes() / sizeof(int));
      launch(field->on_device(Access::read), [&](const auto&... buffers) {
        context_.integer_kernel(kernel, "kernels/core/reorder.cl")({static_cast<std::size_t>(count)}, count, width,
                                                                   static_cast<int>(record_bytes / sizeof(int)), column,
                                                                   buffers...);
      });
      column += width;
    }
  };
  device.reserve(outgoing_, leavers * record_bytes);
  for_each_field("pack_rows", leavers, [&](const Buffer& rows, const auto& pack) { pack(leaving_, rows, outgoing_); });
  bits_of_table_.reset();
  if (atoms_.ids.is_current_on_device()) {
    context_.gather_rows(leavers, sizeof(int), leaving_, atoms_.ids.on_device(Access::read), departed_ids_);
    bits_of_table_ = map_ids(context_, departed_ids_, leavers, departed_table_);
    device.assign(departed_ends_, ends);
  }
  const int arrivals = swap_rows(counts, record_bytes, incoming_, 0);

  carry(plan);
  device.assign(moves_, plan.moves);
  atoms_.follow_host(moves_, static_cast<int>(plan.moves.size()));
  check_order(atoms_.owned() == plan.kept + arrivals, "the host and the device get the same atoms");
  for_each_field("unpack_rows", arrivals,
                 [&](const Buffer& rows, const auto& unpack) { unpack(plan.kept, incoming_, rows); });
}

int Migration::send_after_owners(const TableLayout& layout, Buffer& rows, int count) {
  check_order(bits_of_table_.has_value(), "a table is linked by IDs before its atoms migrate");
  const auto neighbors = static_cast<int>(neighbor_ranks_.size());
  const std::size_t row_bytes = layout.width * sizeof(int);
  departed_rows_.clear(neighbors, count);
  context_.integer_kernel("mark_departed_rows", "kernels/atoms/topology.cl")(
      {static_cast<std::size_t>(count)}, count, layout, bits_of_table_.value_or(0), departed_table_, departed_ids_,
      departed_ends_, rows, departed_rows_.bits(), departed_rows_.counts());
  departed_rows_.list();
  context_.gather_rows(departed_rows_.total(), row_bytes, departed_rows_.members(), rows, outgoing_);
  return count + swap_rows(departed_rows_.sizes(), row_bytes, rows, count);
}

// Each hole is filled from the end, and an atom that comes to fill one leaves next if it must. LAMMPS does the same, so
// on two ranks the host's atoms keep the order that they would have there.
ExchangePlan Migration::exchange_plan(const std::vector<int>& neighbor_ranks, const std::vector<int>& leavers) const {
  ExchangePlan plan{neighbor_ranks, std::vector<std::vector<int>>(neighbor_ranks.size()), {}, atoms_.owned()};
  // Each of these is an atom and the place of its new owner among the neighbor ranks.
  std::vector<std::array<int, 2>> holes;
  for (int target = 0; target < static_cast<int>(neighbor_ranks.size()); ++target) {
    for (int k = leavers_.first(target); k < leavers_.first(target + 1); ++k) holes.push_back({leavers[k], target});
  }
  std::sort(holes.begin(), holes.end());
  for (auto first = holes.begin(), end = holes.end(); first != end;) {
    const auto [hole, target] = *first++;
    plan.leavers[target].push_back(hole);
    for (--plan.kept; first != end && end[-1][0] == plan.kept; --plan.kept) {
      --end;
      plan.leavers[(*end)[1]].push_back(plan.kept);
    }
    if (hole < plan.kept) plan.moves.push_back({plan.kept, hole});
  }
  return plan;
}

}  // namespace mdaccel
