#include "lammps/core/host/ranks/mpi_ranks.h"

#include <dlfcn.h>

#include <cstdlib>
#include <limits>

#include "lib/core/error.h"

namespace mdaccel::lammps {
namespace {

// LAMMPS's own messages have the tag 0.
constexpr int message_tag = 7423;

int words_in(std::size_t bytes) {
  check_order(bytes % sizeof(int) == 0, "messages between ranks consist of whole words");
  if (bytes / sizeof(int) > std::numeric_limits<int>::max())
    throw Error("a message between ranks must stay below 8 GB");
  return static_cast<int>(bytes / sizeof(int));
}

bool is_switched_on(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace

void MpiRanks::exchange(const std::vector<Swap>& swaps) {
  std::vector<MPI_Request> requests;
  requests.reserve(2 * swaps.size());
  for (const Swap& swap : swaps) {
    if (swap.in_bytes == 0) continue;
    MPI_Irecv(swap.in, words_in(swap.in_bytes), MPI_INT, swap.neighbor_rank, message_tag, world_,
              &requests.emplace_back());
  }
  for (const Swap& swap : swaps) {
    if (swap.out_bytes == 0) continue;
    MPI_Isend(swap.out, words_in(swap.out_bytes), MPI_INT, swap.neighbor_rank, message_tag, world_,
              &requests.emplace_back());
  }
  std::vector<MPI_Status> statuses(requests.size());
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), statuses.data());
}

void MpiRanks::gather_from_all(const void* own, std::size_t bytes, void* all) {
  MPI_Allgather(own, words_in(bytes), MPI_INT, all, words_in(bytes), MPI_INT, world_);
}

std::optional<std::string> first_among_ranks(LAMMPS* lmp, const std::optional<std::string>& message) {
  int own = message ? lmp->comm->me : lmp->comm->nprocs;
  int first = 0;
  MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, lmp->world);
  if (first == lmp->comm->nprocs) return std::nullopt;
  std::string text = message.value_or("");
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, first, lmp->world);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, first, lmp->world);
  return text;
}

bool mpi_is_gpu_aware(geryon::Api api) {
  if (api == geryon::Api::opencl) return false;
  const bool is_cuda = api == geryon::Api::cuda;
  // Open MPI and MPICH answer one of these calls. Cray's MPICH and MVAPICH2 are switched by the environment.
  for (const char* call : is_cuda ? std::vector{"MPIX_Query_cuda_support"}
                                  : std::vector{"MPIX_Query_rocm_support", "MPIX_Query_hip_support"}) {
    if (const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, call))) return query() == 1;
  }
  return is_switched_on("MPICH_GPU_SUPPORT_ENABLED") || is_switched_on(is_cuda ? "MV2_USE_CUDA" : "MV2_USE_ROCM");
}

}  // namespace mdaccel::lammps
