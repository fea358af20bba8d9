// Messages between CUDA devices through NCCL, which is opened at run time.
#pragma once

#include <array>
#include <vector>

#include "geryon/device.h"

namespace geryon {

/// Links the devices of several processes, or *ranks*. Its calls only queue work on the device's stream, so the host
/// does not wait. Two ranks must queue their messages to each other in the same order.
class Nccl {
 public:
  /// Names one set of ranks. One of them makes it, and hands it to the others by other means.
  struct Id {
    std::array<char, 128> bytes;
  };
  /// Describes what goes to one rank and what comes from it, by addresses on the device.
  struct Swap {
    int rank;
    const std::byte* out;
    std::size_t out_bytes;
    std::byte* in;
    std::size_t in_bytes;
  };

  /// Returns NCCL's version, such as "2.30.7". Throws if it is missing or too old.
  static std::string version();
  static Id make_id();

  /// Joins the ranks of `id`, and returns when all have. The device must be one of CUDA.
  Nccl(Device& device, const Id& id, int rank, int ranks);
  Nccl(const Nccl&) = delete;
  Nccl& operator=(const Nccl&) = delete;
  ~Nccl();

  void exchange(const std::vector<Swap>& swaps);
  /// Puts every rank's `bytes` into `all`, in the order of the ranks.
  void gather_from_all(const std::byte* own, std::size_t bytes, std::byte* all);

 private:
  Device& device_;
  void* communicator_ = nullptr;
};

}  // namespace geryon
