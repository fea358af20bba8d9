#include "geryon/nccl.h"

#include "geryon/cuda/toolkit.h"

namespace geryon {
namespace {

SharedLibrary open_nccl() {
#ifdef GERYON_WITH_CUDA
  return open_toolkit_library("nccl", {".2"}, "NCCL");
#else
  throw Error("NCCL needs a build with CUDA");
#endif
}

// The little that is needed of nccl.h is declared here, since toolkits come without it. Each call returns 0 on success.
struct NcclLibrary {
  using Handle = void*;
  static constexpr int of_bytes = 0;

  SharedLibrary file = open_nccl();
  int (*get_version)(int* code) = file.function<decltype(get_version)>("ncclGetVersion");
  const char* (*error_text)(int status) = file.function<decltype(error_text)>("ncclGetErrorString");
  int (*make_id)(Nccl::Id* id) = file.function<decltype(make_id)>("ncclGetUniqueId");
  int (*join)(Handle* made, int ranks, Nccl::Id id, int rank) = file.function<decltype(join)>("ncclCommInitRank");
  int (*destroy)(Handle communicator) = file.function<decltype(destroy)>("ncclCommDestroy");
  int (*start_group)() = file.function<decltype(start_group)>("ncclGroupStart");
  int (*end_group)() = file.function<decltype(end_group)>("ncclGroupEnd");
  int (*send)(const void* from, std::size_t count, int type, int rank, Handle communicator,
              Handle stream) = file.function<decltype(send)>("ncclSend");
  int (*receive)(void* to, std::size_t count, int type, int rank, Handle communicator,
                 Handle stream) = file.function<decltype(receive)>("ncclRecv");
  int (*all_gather)(const void* from, void* to, std::size_t count, int type, Handle communicator,
                    Handle stream) = file.function<decltype(all_gather)>("ncclAllGather");
};

const NcclLibrary& nccl() {
  static const NcclLibrary library;
  return library;
}

void check_nccl(int status, const char* action) {
  if (status != 0) throw Error(std::string("NCCL failed to ") + action + ": " + nccl().error_text(status));
}

}  // namespace

std::string Nccl::version() {
  int code = 0;
  check_nccl(nccl().get_version(&code), "tell its version");
  // Up to 2.8 the minor version had one digit.
  const int major = code < 10000 ? 1000 : 10000;
  return std::to_string(code / major) + "." + std::to_string(code % major / 100) + "." + std::to_string(code % 100);
}

Nccl::Id Nccl::make_id() {
  Id id{};
  check_nccl(nccl().make_id(&id), "start");
  return id;
}

Nccl::Nccl(Device& device, const Id& id, int rank, int ranks) : device_(device) {
  // NCCL takes the calling thread's device.
  const Visit visit = device.visit();
  check_nccl(nccl().join(&communicator_, ranks, id, rank), "link the devices");
}

Nccl::~Nccl() {
  try {
    const Visit visit = device_.visit();
    device_.finish();
    nccl().destroy(communicator_);
  } catch (const std::exception&) {
    // The device has failed, and has said so before.
  }
}

void Nccl::exchange(const std::vector<Swap>& swaps) {
  const Visit visit = device_.visit();
  void* stream = device_.stream();
  int status = nccl().start_group();
  for (const Swap& swap : swaps) {
    if (status == 0 && swap.out_bytes > 0)
      status = nccl().send(swap.out, swap.out_bytes, NcclLibrary::of_bytes, swap.rank, communicator_, stream);
    if (status == 0 && swap.in_bytes > 0)
      status = nccl().receive(swap.in, swap.in_bytes, NcclLibrary::of_bytes, swap.rank, communicator_, stream);
  }
  const int of_group = nccl().end_group();
  check_nccl(status != 0 ? status : of_group, "exchange");
}

void Nccl::gather_from_all(const std::byte* own, std::size_t bytes, std::byte* all) {
  const Visit visit = device_.visit();
  check_nccl(nccl().all_gather(own, all, bytes, NcclLibrary::of_bytes, communicator_, device_.stream()), "gather");
}

}  // namespace geryon
