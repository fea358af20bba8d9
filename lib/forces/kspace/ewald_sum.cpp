#include "lib/forces/kspace/ewald_sum.h"

#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

void EwaldSum::set_kvectors(std::vector<KVector> kvectors) {
  if (kvectors == kvectors_) return;
  if (kvectors.size() * context_.block_size() >= std::size_t{1} << 31) {
    throw Error("an Ewald sum's waves times the block size must stay below 2^31; use PPPM");
  }
  atoms_.order.flush();
  kvectors_ = std::move(kvectors);
  context_.device().assign(kvector_list_, kvectors_);
}

geryon::Kernel& EwaldSum::kernel(const char* name) {
  return context_.kernel(name, {"kernels/forces/kspace/ewald.cl"},
                         {{"THREADS_PER_ATOM", context_.threads_per_atom(atoms_.planned())}});
}

void EwaldSum::sum_factors(const KernelParams& launch, const Buffer& positions, const Buffer& charges,
                           Buffer& factors) {
  const auto count = static_cast<std::size_t>(atoms_.owned());
  const Buffer& status = context_.status().for_reading();
  context_.device().reserve(located_, 4 * context_.format().real_bytes() * count);
  kernel("locate_charges")({count}, launch, status, positions, charges, located_);
  context_.device().reserve(factors, 2 * context_.format().accum_bytes() * kvectors_.size());
  kernel("sum_structure_factors")({kvectors_.size() * context_.block_size()}, launch, status, kvector_list_, located_,
                                  factors);
  if (context_.ranks().drivers() == 1) return;
  const std::size_t values = 2 * kvectors_.size();
  context_.transport().gather_from_all(factors, values * context_.format().accum_bytes(), factors_of_ranks_);
  kernel("add_factors_of_ranks")({values}, static_cast<int>(values), context_.ranks().size(), factors_of_ranks_,
                                 factors);
}

void EwaldSum::sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                          Tallies tallies) {
  if (earlier) earlier();
  const auto threads = static_cast<std::size_t>(atoms_.owned()) * context_.threads_per_atom(atoms_.planned());
  context_.device().reserve(potentials_, 2 * context_.format().real_bytes() * kvectors_.size());
  const KernelParams launch = launch_params(update);
  const Buffer& status = context_.status().for_reading();
  sum_factors(launch, positions, summed_charges(), factors_);
  kernel("solve_kvectors")({kvectors_.size()}, launch, status, static_cast<int>(kvectors_.size()), kvector_list_,
                           factors_, potentials_, block_tallies_.prepare(kvectors_.size(), TALLY_COUNT));
  // Every rank has found the whole, which must count once.
  if (context_.ranks().rank() != 0) block_tallies_.prepare(0, TALLY_COUNT);
  kernel("gather_ewald_forces")({threads}, launch, status, static_cast<int>(kvectors_.size()), kvector_list_, located_,
                                potentials_, atoms_.order.host_index, forces, room_for_atom_tallies(tallies));
}

void EwaldSum::sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) {
  const KernelParams launch = launch_params(ForceUpdate::add);
  for (int set = 0; set < CHARGE_SETS; ++set) sum_factors(launch, positions, charges[set], factors_of_sets_[set]);
  const int count = context_.ranks().rank() == 0 ? static_cast<int>(kvectors_.size()) : 0;
  kernel("interact_by_kvectors")({kvectors_.size()}, launch, context_.status().for_reading(), count, kvector_list_,
                                 factors_of_sets_[0], factors_of_sets_[1], factors_of_sets_[2],
                                 interaction.prepare(kvectors_.size(), INTERACTION_COUNT));
}

}  // namespace mdaccel
