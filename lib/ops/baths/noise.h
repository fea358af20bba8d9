// These functions draw random numbers for a task's later operations; see kernels/ops/baths/noise.cl.
#pragma once

#include <cstdint>

#include "kernels/atoms/field_bits.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/noise.cl"

inline constexpr char noise_file[] = "kernels/ops/baths/noise.cl";

/// With the atom's ID and a stream, these two choose the random numbers.
struct NoiseSource {
  int seed;
  std::int64_t count;
};

/// Each use has numbers of its own, even under the same seed. The walls take six streams, and so come last.
enum class NoiseStream { force, torque, velocity, displacement, rotation, first_wall };

/// Fills in a NoiseKey.
template <typename Key>
void store_key(Context& context, const NoiseSource& source, unsigned stream, Key& key) {
  const std::uint64_t at_turn_zero = static_cast<std::uint64_t>(source.count) - context.status().turn;
  key = {source.seed, static_cast<unsigned>(at_turn_zero), static_cast<unsigned>(at_turn_zero >> 32), stream};
}

/// Uniform numbers lie between -1/2 and 1/2, and so have the variance 1/12. Gaussian ones have the variance 1.
enum class Distribution { none, uniform, gaussian };

/// Draws three numbers for each atom. The same arguments always give the same numbers. Distribution::none adds nothing,
/// and a task's noise starts at 0.
inline void draw(Task& task, Distribution distribution, const NoiseSource& source, NoiseStream stream) {
  const auto fill = [&](auto& p) { store_key(task.context(), source, static_cast<unsigned>(stream), p.key); };
  if (distribution == Distribution::uniform) task.add<DrawUniform>({noise_file, "draw_uniform", ATOM_ID}, fill);
  if (distribution == Distribution::gaussian) task.add<DrawGaussian>({noise_file, "draw_gaussian", ATOM_ID}, fill);
}

/// Sums the three components of the noise.
inline void sum_noise(Task& task) { task.add({noise_file, "sum_noise", 0, 0, sums(3)}); }

}  // namespace mdaccel::ops
