#include "lammps/core/host/noise_counter.h"

#include <cmath>

namespace mdaccel::lammps {
namespace {

// This is 2^64 over the golden ratio, whose multiples stay as far apart as any can.
constexpr std::uint64_t golden_stride = 0x9E3779B97F4A7C15;

// The rounding of another rank count should not move an atom to another bin. So the bins are coarse, and their faces
// miss the planes of a lattice.
constexpr int bin_bits = 10;
constexpr double bin_offset = 0.3183;

std::uint64_t bin_of(double place, double box_length) {
  constexpr std::uint64_t bins = 1U << bin_bits;
  return static_cast<std::uint64_t>(std::llround(place / box_length * bins + bin_offset)) % bins;
}

}  // namespace

void NoiseCounter::start(LAMMPS* lmp) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  // A sum of each atom's hash does not depend on their order. With 30 bits to a hash it cannot overflow.
  bigint own = 0;
  for (int i = 0; i < atom.nlocal; ++i) {
    std::uint64_t hash = atom.tag[i];
    for (int axis = 0; axis < 3; ++axis) hash = hash << bin_bits | bin_of(atom.x[i][axis], lmp->domain->prd[axis]);
    hash *= golden_stride;
    own += static_cast<bigint>((hash ^ hash >> 32) * golden_stride >> 34);
  }
  bigint all = 0;
  MPI_Allreduce(&own, &all, 1, MPI_LMP_BIGINT, MPI_SUM, lmp->world);
  origin_ = static_cast<std::uint64_t>(all) * golden_stride;
  last_step_ = -1;
}

void NoiseCounter::go_to(bigint step) {
  if (step <= last_step_) jump();
  last_step_ = step;
}

void NoiseCounter::jump() {
  origin_ += golden_stride;
  last_step_ = -1;
}

}  // namespace mdaccel::lammps
