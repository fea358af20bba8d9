#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "geryon/device.h"

namespace mdaccel {

/// Says what a message between devices is about.
enum class Cargo { atoms, mesh };

/// Carries data from one rank's device to another's. Messages take their place in the device's queue: they see what was
/// launched before them, and later launches see them. All ranks must make the same calls in the same order.
class Transport {
 public:
  using Work = std::function<void()>;
  /// Gives the sizes of the messages to and from one rank, which are multiples of four bytes.
  struct Route {
    int rank;
    std::size_t out_bytes;
    std::size_t in_bytes;
  };
  using Routes = std::vector<Route>;

  explicit Transport(geryon::Device& device) : device_(device) {}
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Returns the routes for so many rows to and from each of the ranks.
  static Routes routes_for(const std::vector<int>& ranks, const std::vector<int>& rows_out,
                           const std::vector<int>& rows_in, std::size_t row_bytes);

  /// Says what the messages go through, in the words of the report.
  virtual std::string name() const = 0;
  /// Returns whether each message makes the host wait for the device.
  virtual bool makes_host_wait() const = 0;

  /// Sends the messages that lie end to end in `from`, and puts those that arrive into `to`, from the byte `start` on.
  /// `meanwhile` may queue work that touches nothing which is on its way.
  void exchange(Cargo cargo, const Routes& routes, const geryon::Buffer& from, geryon::Buffer& to,
                std::size_t start = 0, const Work& meanwhile = {});
  /// Makes room in `all`, and puts every rank's `bytes` of `own` into it, in the order of the ranks.
  void gather_from_all(const geryon::Buffer& own, std::size_t bytes, geryon::Buffer& all, std::size_t start = 0);

  /// Returns the bytes of this kind that the rank has sent so far.
  std::size_t bytes_sent(Cargo cargo) const { return bytes_sent_.at(static_cast<int>(cargo)); }

 protected:
  /// Returns a swap for each route, for messages that lie end to end at `out` and at `in`.
  template <typename Swap>
  static std::vector<Swap> swaps_for(const Routes& routes, const std::byte* out, std::byte* in) {
    std::vector<Swap> swaps;
    for (const Route& route : routes) {
      swaps.push_back({route.rank, out, route.out_bytes, in, route.in_bytes});
      out += route.out_bytes;
      in += route.in_bytes;
    }
    return swaps;
  }
  /// Returns the sizes of all routes together.
  static Route total_of(const Routes& routes);

  virtual int ranks() const = 0;
  virtual void carry(const Routes& routes, const geryon::Buffer& from, geryon::Buffer& to, std::size_t start,
                     const Work& meanwhile) = 0;
  virtual void gather(const geryon::Buffer& own, std::size_t start, std::size_t bytes, geryon::Buffer& all) = 0;

  geryon::Device& device_;

 private:
  std::array<std::size_t, 2> bytes_sent_{};
};

}  // namespace mdaccel
