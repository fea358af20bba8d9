#include "lib/ewald_force.h"

#include <utility>

#include "lib/error.h"

namespace mdaccel {

void EwaldForce::set_waves(std::vector<Wave> waves) {
  if (waves == waves_) return;
  if (waves.size() * context_.block_size() >= std::size_t{1} << 31) {
    throw Error("an Ewald sum's waves times the block size must stay below 2^31; use PPPM");
  }
  waves_ = std::move(waves);
  context_.device().assign(wave_list_, waves_);
}

void EwaldForce::sum_waves(const Work& earlier, const Buffer& positions, Buffer& forces, bool adds, Tallies tallies) {
  if (earlier) earlier();
  const int lanes = context_.threads_per_atom(atoms_.owned());
  const auto kernel = [&](const char* name) -> geryon::Kernel& {
    return context_.kernel(name, {"kernels/ewald.cl"}, {{"THREADS_PER_ATOM", lanes}});
  };
  const auto charges = static_cast<std::size_t>(atoms_.owned());
  const std::size_t wave_threads = waves_.size() * context_.block_size();
  context_.device().reserve(located_, 4 * context_.format().real_bytes() * charges);
  context_.device().reserve(potentials_, 2 * context_.format().real_bytes() * waves_.size());
  const Record frame = cell(adds);
  kernel("locate_charges")({charges}, frame, positions, sites_.charges(), located_);
  context_.device().reserve(factors_, 2 * context_.format().accum_bytes() * waves_.size());
  kernel("sum_waves")({wave_threads}, frame, wave_list_, located_, factors_);
  if (context_.ranks().size() > 1) {
    std::vector<double> factors =
        context_.read_numbers(factors_, 2 * waves_.size(), context_.format().precision == Precision::single);
    context_.ranks().sum(factors.data(), factors.size());
    context_.device().assign(factors_, context_.format().accums(factors));
  }
  kernel("solve_waves")({waves_.size()}, frame, static_cast<int>(waves_.size()), wave_list_, factors_, potentials_,
                        block_tallies_.prepare(waves_.size(), TALLY_COUNT));
  kernel("feel_waves")({charges * lanes}, frame, static_cast<int>(waves_.size()), wave_list_, located_, potentials_,
                       atoms_.order.host_index, forces, room_for_atom_tallies(tallies));
}

}  // namespace mdaccel
