#include "lib/core/transports.h"

#include <optional>

#include "geryon/nccl.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

using geryon::Buffer;

/// MPI knows nothing of the device's queue, so the host waits until a message is ready.
class HostDrivenTransport : public Transport {
 public:
  HostDrivenTransport(geryon::Device& device, Communicator& ranks) : Transport(device), ranks_(ranks) {}

  bool makes_host_wait() const override { return true; }

 protected:
  int ranks() const override { return ranks_.size(); }
  void wait_for_earlier_work(const Work& meanwhile = [] {}) {
    device_.mark();
    meanwhile();
    device_.wait_for_mark();
  }

  Communicator& ranks_;
};

class StagedTransport : public HostDrivenTransport {
 public:
  using HostDrivenTransport::HostDrivenTransport;

  std::string name() const override { return "page-locked host memory"; }

 private:
  void carry(const Routes& routes, const Buffer& from, Buffer& to, std::size_t start, const Work& meanwhile) override {
    const Route total = total_of(routes);
    device_.reserve(incoming_, total.in_bytes);
    device_.start_download(outgoing_, from, total.out_bytes);
    wait_for_earlier_work(meanwhile);
    ranks_.exchange(swaps_for<Communicator::Swap>(routes, outgoing_.data(), incoming_.data()));
    device_.start_upload(to, incoming_, total.in_bytes, start);
  }

  void gather(const Buffer& own, std::size_t start, std::size_t bytes, Buffer& all) override {
    device_.reserve(incoming_, ranks() * bytes);
    device_.start_download(outgoing_, own, bytes, start);
    wait_for_earlier_work();
    ranks_.gather_from_all(outgoing_.data(), bytes, incoming_.data());
    device_.start_upload(all, incoming_, ranks() * bytes);
  }

  geryon::HostBuffer outgoing_;
  geryon::HostBuffer incoming_;
};

class GpuAwareTransport : public HostDrivenTransport {
 public:
  using HostDrivenTransport::HostDrivenTransport;

  std::string name() const override { return "GPU-aware MPI"; }

 private:
  void carry(const Routes& routes, const Buffer& from, Buffer& to, std::size_t start, const Work& meanwhile) override {
    wait_for_earlier_work(meanwhile);
    const geryon::Visit visit = device_.visit();
    ranks_.exchange(swaps_for<Communicator::Swap>(routes, device_.address(from), device_.address(to) + start));
  }

  void gather(const Buffer& own, std::size_t start, std::size_t bytes, Buffer& all) override {
    wait_for_earlier_work();
    const geryon::Visit visit = device_.visit();
    ranks_.gather_from_all(device_.address(own) + start, bytes, device_.address(all));
  }
};

// NCCL waits for all ranks, so none may go on to its next call if another has failed.
template <typename Step>
void on_all_ranks(Communicator& ranks, const Step& step) {
  std::array<char, 512> cause{};
  try {
    step();
  } catch (const std::runtime_error& error) {
    std::string_view(error.what()).copy(cause.data(), cause.size() - 1);
  }
  for (const auto& of_rank : ranks.of_all(cause)) {
    if (of_rank.front() != 0) throw SharedError(of_rank.data());
  }
}

class NcclTransport : public Transport {
 public:
  NcclTransport(geryon::Device& device, Communicator& ranks) : Transport(device), ranks_(ranks.size()) {
    geryon::Nccl::Id id{};
    on_all_ranks(ranks, [&] {
      version_ = geryon::Nccl::version();
      if (ranks.rank() == 0) id = geryon::Nccl::make_id();
    });
    id = ranks.of_all(id).front();
    on_all_ranks(ranks, [&] { nccl_.emplace(device, id, ranks.rank(), ranks.size()); });
  }

  std::string name() const override { return "NCCL " + version_; }
  bool makes_host_wait() const override { return false; }

 private:
  int ranks() const override { return ranks_; }

  void carry(const Routes& routes, const Buffer& from, Buffer& to, std::size_t start, const Work& meanwhile) override {
    const auto swaps = swaps_for<geryon::Nccl::Swap>(routes, device_.address(from), device_.address(to) + start);
    device_.side_by_side(meanwhile, [&] { nccl_.value().exchange(swaps); });
  }

  void gather(const Buffer& own, std::size_t start, std::size_t bytes, Buffer& all) override {
    nccl_.value().gather_from_all(device_.address(own) + start, bytes, device_.address(all));
  }

  int ranks_;
  std::string version_;
  std::optional<geryon::Nccl> nccl_;
};

}  // namespace

std::unique_ptr<Transport> staged_transport(geryon::Device& device, Communicator& ranks) {
  return std::make_unique<StagedTransport>(device, ranks);
}

std::unique_ptr<Transport> gpu_aware_transport(geryon::Device& device, Communicator& ranks) {
  return std::make_unique<GpuAwareTransport>(device, ranks);
}

std::unique_ptr<Transport> nccl_transport(geryon::Device& device, Communicator& ranks) {
  return std::make_unique<NcclTransport>(device, ranks);
}

}  // namespace mdaccel
