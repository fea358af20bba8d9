#include "lib/core/transport.h"

#include "lib/core/error.h"

namespace mdaccel {

Transport::Routes Transport::routes_for(const std::vector<int>& ranks, const std::vector<int>& rows_out,
                                        const std::vector<int>& rows_in, std::size_t row_bytes) {
  Routes routes(ranks.size());
  for (std::size_t k = 0; k < ranks.size(); ++k)
    routes[k] = {ranks[k], rows_out[k] * row_bytes, rows_in[k] * row_bytes};
  return routes;
}

Transport::Route Transport::total_of(const Routes& routes) {
  Route total{};
  for (const Route& route : routes) {
    total.out_bytes += route.out_bytes;
    total.in_bytes += route.in_bytes;
  }
  return total;
}

void Transport::exchange(Cargo cargo, const Routes& routes, const geryon::Buffer& from, geryon::Buffer& to,
                         std::size_t start, const Work& meanwhile) {
  const Route total = total_of(routes);
  const Work work = meanwhile ? meanwhile : [] {};
  if (device_.is_rehearsing() || total.out_bytes + total.in_bytes == 0) return work();
  // The libraries get bare addresses.
  check_order(total.out_bytes <= from.bytes() && (total.in_bytes == 0 || start + total.in_bytes <= to.bytes()),
              "room is made for messages before they are exchanged");
  bytes_sent_.at(static_cast<int>(cargo)) += total.out_bytes;
  carry(routes, from, to, start, work);
}

void Transport::gather_from_all(const geryon::Buffer& own, std::size_t bytes, geryon::Buffer& all, std::size_t start) {
  device_.reserve(all, ranks() * bytes);
  if (!device_.is_rehearsing() && bytes > 0) gather(own, start, bytes, all);
}

}  // namespace mdaccel
