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

void EwaldSum::sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                          Tallies tallies) {
  if (earlier) earlier();
  const int lanes = context_.threads_per_atom(atoms_.planned());
  const auto kernel = [&](const char* name) -> geryon::Kernel& {
    return context_.kernel(name, {"kernels/forces/kspace/ewald.cl"}, {{"THREADS_PER_ATOM", lanes}});
  };
  const auto charges = static_cast<std::size_t>(atoms_.owned());
  const std::size_t kvector_threads = kvectors_.size() * context_.block_size();
  context_.device().reserve(located_, 4 * context_.format().real_bytes() * charges);
  context_.device().reserve(potentials_, 2 * context_.format().real_bytes() * kvectors_.size());
  const KernelParams launch = launch_params(update);
  const Buffer& status = context_.status().for_reading();
  kernel("locate_charges")({charges}, launch, status, positions, packed_.charges(), located_);
  context_.device().reserve(factors_, 2 * context_.format().accum_bytes() * kvectors_.size());
  kernel("sum_structure_factors")({kvector_threads}, launch, status, kvector_list_, located_, factors_);
  if (context_.ranks().size() > 1) {
    std::vector<double> factors =
        context_.read_numbers(factors_, 2 * kvectors_.size(), context_.format().precision == Precision::single);
    context_.ranks().sum(factors.data(), factors.size());
    context_.device().assign(factors_, context_.format().accums(factors));
  }
  kernel("solve_kvectors")({kvectors_.size()}, launch, status, static_cast<int>(kvectors_.size()), kvector_list_,
                           factors_, potentials_, block_tallies_.prepare(kvectors_.size(), TALLY_COUNT));
  kernel("gather_ewald_forces")({charges * lanes}, launch, status, static_cast<int>(kvectors_.size()), kvector_list_,
                                located_, potentials_, atoms_.order.host_index, forces, room_for_atom_tallies(tallies));
}

}  // namespace mdaccel
