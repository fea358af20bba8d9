// The ways in which data can go from one device to another.
#pragma once

#include <memory>

#include "lib/core/communicator.h"
#include "lib/core/transport.h"

namespace mdaccel {

/// Returns a transport that stages each message in page-locked memory, and has the hosts exchange it.
std::unique_ptr<Transport> staged_transport(geryon::Device& device, Communicator& ranks);

/// Returns a transport that gives `ranks` addresses on the device, as GPU-aware MPI allows.
std::unique_ptr<Transport> gpu_aware_transport(geryon::Device& device, Communicator& ranks);

/// Returns a transport over NCCL. All ranks must call it together. If NCCL is missing or fails on any of them, all
/// throw a SharedError.
std::unique_ptr<Transport> nccl_transport(geryon::Device& device, Communicator& ranks);

}  // namespace mdaccel
