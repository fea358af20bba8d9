#pragma once

#include <optional>
#include <vector>

#include "geryon/survey.h"
#include "lammps/core/host/host.h"
#include "lib/core/communicator.h"

namespace mdaccel::lammps {

/// Implements Communicator over the MPI ranks of one LAMMPS instance or partition, when there are several.
class MpiRanks : public Communicator {
 public:
  MpiRanks(LAMMPS* lmp, bool takes_device_memory)
      : world_(lmp->world), rank_(lmp->comm->me), size_(lmp->comm->nprocs), takes_device_memory_(takes_device_memory) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  bool takes_device_memory() const override { return takes_device_memory_; }

  void exchange(const std::vector<Swap>& swaps) override;

 private:
  void reduce(void* values, std::size_t count, Reduction reduction) override {
    MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count),
                  reduction == Reduction::exact_sum ? MPI_LONG_LONG : MPI_DOUBLE,
                  reduction == Reduction::maximum ? MPI_MAX : MPI_SUM, world_);
  }
  void broadcast(void* bytes, std::size_t count) override {
    MPI_Bcast(bytes, static_cast<int>(count), MPI_BYTE, 0, world_);
  }

  MPI_Comm world_;
  int rank_;
  int size_;
  bool takes_device_memory_;
};

/// Returns the message of the lowest rank that has one. All ranks must call it together.
std::optional<std::string> first_among_ranks(LAMMPS* lmp, const std::optional<std::string>& message);

/// Returns whether MPI is given device memory: as `wanted`, or else if the MPI library says that it can take it. Throws
/// if the API rules out what is wanted.
bool uses_gpu_aware_mpi(std::optional<bool> wanted, geryon::Api api);

}  // namespace mdaccel::lammps
