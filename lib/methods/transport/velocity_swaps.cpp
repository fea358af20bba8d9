#include "lib/methods/transport/velocity_swaps.h"

#include <algorithm>

namespace mdaccel {
namespace {

constexpr const char* swaps_file = "kernels/methods/transport/velocity_swaps.cl";

}  // namespace

void VelocitySwaps::swap(const Settings& settings) {
  const GroupArrays claimed(system_.atoms());
  system_.program().add(std::make_unique<PlainStage>([=] { launch_choice(settings); }));
  if (system_.context().ranks().drivers() > 1) merge_partners(settings.swaps);
  system_.atoms().velocities.claim(Access::modify);
  system_.program().add(std::make_unique<PlainStage>([=] { launch_swaps(settings); }));
}

// A rank without atoms has its one block too.
std::size_t VelocitySwaps::blocks() const { return system_.context().blocks_for(std::max(system_.atoms().owned(), 1)); }

KernelParams VelocitySwaps::rule_of(const Settings& settings) const {
  return system_.context().format().params<SwapRule>([&](auto& rule) {
    rule.target = settings.target;
    rule.velocity_axis = settings.velocity_axis.value_or(-1);
    rule.axis = settings.axis;
    rule.is_periodic = settings.is_periodic;
    rule.slabs = settings.slabs;
    rule.swaps = settings.swaps;
    rule.blocks = static_cast<int>(blocks());
    rule.kept = std::min(settings.swaps, system_.context().block_size());
    rule.total_offset = total_.place().offset;
  });
}

void VelocitySwaps::launch_choice(const Settings& settings) {
  Context& context = system_.context();
  geryon::Device& device = context.device();
  const std::size_t block_size = context.block_size();
  const std::size_t swaps = settings.swaps;
  device.reserve(candidates_,
                 2 * blocks() * std::min(swaps, block_size) * sizeof(SwapCandidate<double, double, double>));
  device.reserve(lengths_, 2 * blocks() * sizeof(int));
  device.reserve(taken_, 2 * blocks() * sizeof(int));
  device.reserve(partners_, 2 * swaps * PARTNER_COLUMNS * sizeof(double));
  device.reserve(indices_, 2 * swaps * sizeof(int));
  const GroupArrays arrays(system_.atoms());
  const Buffer& postypes = system_.packed().of_atoms();
  const KernelParams launch = group_launch(system_, settings.group_bits);
  const KernelParams rule = rule_of(settings);
  context.kernel("rank_candidates", {swaps_file})({blocks() * block_size}, launch, rule, arrays.positions,
                                                  arrays.velocities, postypes, system_.atoms().order.host_index,
                                                  arrays.groups, arrays.masses, candidates_, lengths_,
                                                  context.status().for_reading());
  context.kernel("choose_partners", {swaps_file})({2 * block_size}, launch, rule, arrays.velocities, postypes,
                                                  arrays.masses, candidates_, lengths_, taken_, partners_, indices_);
}

void VelocitySwaps::merge_partners(int swaps) {
  Context& context = system_.context();
  Communicator& ranks = context.ranks();
  system_.program().flush();
  const std::size_t of_slab = static_cast<std::size_t>(swaps) * PARTNER_COLUMNS;
  std::vector<double> own =
      context.read_numbers(partners_, 2 * of_slab, context.format().precision == Precision::single);
  std::vector<double> all(own.size() * ranks.size());
  std::copy(own.begin(), own.end(), all.data() + own.size() * ranks.rank());
  ranks.sum(all.data(), all.size());
  std::fill(own.begin(), own.end(), 0.0);
  for (int slab = 0; slab < 2; ++slab) {
    std::vector<const double*> offers;
    for (int rank = 0; rank < ranks.size(); ++rank) {
      double* partner = all.data() + own.size() * rank + of_slab * slab;
      for (int place = 0; place < swaps && partner[PARTNER_MASS] > 0; ++place, partner += PARTNER_COLUMNS) {
        if (rank != ranks.rank()) partner[PARTNER_PLACE] = -1;
        offers.push_back(partner);
      }
    }
    // Of equal keys, the lower rank's goes first.
    std::stable_sort(offers.begin(), offers.end(),
                     [](const double* a, const double* b) { return a[PARTNER_KEY] < b[PARTNER_KEY]; });
    for (std::size_t place = 0; place < std::min<std::size_t>(offers.size(), swaps); ++place)
      std::copy_n(offers[place], PARTNER_COLUMNS, own.data() + of_slab * slab + place * PARTNER_COLUMNS);
  }
  const KernelParams bytes = context.format().accums(own);
  context.device().upload(partners_, bytes.data(), bytes.size());
}

void VelocitySwaps::launch_swaps(const Settings& settings) {
  Context& context = system_.context();
  context.kernel("swap_velocities", {swaps_file})({1}, group_launch(system_, settings.group_bits), rule_of(settings),
                                                  partners_, indices_, system_.atoms().velocities.claim(Access::modify),
                                                  context.status().for_writing());
}

}  // namespace mdaccel
