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
  explicit MpiRanks(LAMMPS* lmp) : world_(lmp->world), rank_(lmp->comm->me), size_(lmp->comm->nprocs) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void exchange(const std::vector<Swap>& swaps) override;
  void gather_from_all(const void* own, std::size_t bytes, void* all) override;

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
};

/// Returns the message of the lowest rank that has one. All ranks must call it together.
std::optional<std::string> first_among_ranks(LAMMPS* lmp, const std::optional<std::string>& message);

/// Returns whether the MPI library says that it can take the device memory of this API.
bool mpi_is_gpu_aware(geryon::Api api);

}  // namespace mdaccel::lammps
