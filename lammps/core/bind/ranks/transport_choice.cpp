#include "lammps/core/bind/ranks/transport_choice.h"

#include "lammps/core/host/ranks/mpi_ranks.h"
#include "lib/core/error.h"
#include "lib/core/transports.h"

namespace mdaccel::lammps {

void check_transport_options(const PackageOptions& options, geryon::Api api) {
  if (options.gpu_aware.value_or(false) && api == geryon::Api::opencl)
    throw Error("package gpu gpu/aware on needs api cuda or hip: OpenCL gives MPI no device memory");
  if (options.nccl.value_or(false) && api != geryon::Api::cuda) throw Error("package gpu nccl on needs api cuda");
}

void choose_transport(const PackageOptions& options, DeviceUsers users, Context& context) {
  geryon::Device& device = context.device();
  Communicator& ranks = context.ranks();
  // NCCL's kernels spin until the other rank's come, which on a shared card must wait for their turn.
  const bool suits_nccl = !ranks.any(device.info().api != geryon::Api::cuda) && users == DeviceUsers::one_rank;
  if (options.nccl.value_or(suits_nccl && !options.gpu_aware)) {
    try {
      return context.use_transport(nccl_transport(device, ranks));
    } catch (const SharedError& failure) {
      if (options.nccl) throw SharedError(std::string("package gpu nccl on: ") + failure.what());
    }
  }
  // Ranks that stage their messages can exchange them with ranks that do not.
  if (options.gpu_aware.value_or(mpi_is_gpu_aware(device.info().api)))
    context.use_transport(gpu_aware_transport(device, ranks));
}

}  // namespace mdaccel::lammps
