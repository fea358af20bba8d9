#include "lib/methods/transport/velocity_profile.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "lib/core/error.h"
#include "lib/ops/baths/streaming.h"

namespace mdaccel {
namespace {

constexpr const char* profile_file = "kernels/methods/transport/velocity_profile.cl";

// So many blocks fill the largest card. Each has its own copy of the bins, so a fine grid gets fewer.
constexpr std::size_t most_profile_blocks = 2048;
constexpr std::size_t most_profile_shares = std::size_t{1} << 22;

}  // namespace

VelocityProfile::VelocityProfile(System& system, const std::array<int, 3>& counts, int streaming_axes)
    : system_(system),
      counts_(counts),
      streaming_axes_(streaming_axes),
      bin_of_atom_(system.atoms().fields, {AtomArray::Element::integer, 1, AtMigration::starts_over},
                   [this] { return bins_on_host(); }) {
  if (values() * PROFILE_LANES > std::numeric_limits<int>::max() / 2)
    throw Error("a velocity profile has too many bins");
  sums_ = system.context().device().allocate(values() * sizeof(double));
  send(std::vector<Bin>(bins()));
}

int* VelocityProfile::bins_on_host() {
  host_bins_.resize(std::max<std::size_t>(host_bins_.size(), system_.atoms().owned()));
  return host_bins_.data();
}

void VelocityProfile::measure(int group_bits, int periodic_axes) {
  const GroupArrays claimed(system_.atoms());
  bin_of_atom_.claim(Access::overwrite);
  sums_are_floats_ = system_.context().format().precision == Precision::single;
  system_.program().add(std::make_unique<PlainStage>([=] { launch(group_bits, periodic_axes); }));
  Communicator& ranks = system_.context().ranks();
  // Ranks on standby need the bias too, once the pool has ended.
  if (!ranks.is_pooled()) return;
  std::vector<Bin> over_ranks = sums();
  ranks.sum(over_ranks.front().data(), values());
  send(over_ranks);
}

void VelocityProfile::launch(int group_bits, int periodic_axes) {
  Context& context = system_.context();
  Atoms& atoms = system_.atoms();
  const std::size_t blocks = std::max<std::size_t>(
      1, std::min({context.blocks_for(atoms.owned()), most_profile_blocks, most_profile_shares / values()}));
  context.device().reserve(shares_, blocks * values() * context.format().accum_bytes());
  const KernelParams grid = context.format().params<ProfileGrid>([&](auto& p) {
    p = {{counts_[0], counts_[1], counts_[2]}, periodic_axes};
  });
  const GroupArrays arrays(atoms);
  const Buffer& status = context.status().for_reading();
  context.kernel("sum_by_bin", {profile_file})({blocks * context.block_size()}, group_launch(system_, group_bits), grid,
                                               arrays.positions, arrays.velocities, system_.packed().of_atoms(),
                                               atoms.order.host_index, arrays.groups, arrays.masses,
                                               bin_of_atom_.claim(Access::overwrite), shares_, status);
  const std::size_t threads = static_cast<std::size_t>(bins()) * PROFILE_LANES;
  const auto add_shares = [&](std::size_t count, const Buffer& sums) {
    context.kernel("add_bin_shares", {profile_file})({threads}, bins(), static_cast<int>(count), streaming_axes_,
                                                     context.status().slot(), shares_, sums,
                                                     thermal_motion_.prepare(threads, 1), status);
  };
  if (context.ranks().drivers() == 1) return add_shares(blocks, sums_);

  const std::size_t bytes = values() * context.format().accum_bytes();
  context.device().reserve(own_sums_, bytes);
  add_shares(blocks, own_sums_);
  context.transport().gather_from_all(own_sums_, bytes, shares_);
  add_shares(context.ranks().size(), sums_);
  // Every rank has found the whole, which must count once.
  if (context.ranks().rank() != 0) thermal_motion_.prepare(0, 1);
}

void VelocityProfile::add_bias(Task& task) {
  if (sums_are_floats_ != (system_.context().format().precision == Precision::single)) send(sums());
  ops::bias_by_profile(task, bin_of_atom_, sums_, bins(), streaming_axes_);
}

std::vector<VelocityProfile::Bin> VelocityProfile::sums() {
  system_.program().flush();
  std::vector<Bin> found(bins());
  std::memcpy(found.data(), system_.context().read_numbers(sums_, values(), sums_are_floats_).data(),
              values() * sizeof(double));
  return found;
}

double VelocityProfile::thermal_squares(const Bin& bin) const {
  double squares = bin[PROFILE_SQUARES];
  for (int axis = 0; axis < 3 && bin[PROFILE_MASS] > 0; ++axis) {
    if ((streaming_axes_ >> axis & 1) != 0) squares -= bin[axis] * (bin[axis] / bin[PROFILE_MASS]);
  }
  return std::max(squares, 0.0);
}

void VelocityProfile::send(const std::vector<Bin>& sums) {
  std::vector<double> numbers;
  for (const Bin& bin : sums) numbers.insert(numbers.end(), bin.begin(), bin.end());
  const NumberFormat& format = system_.context().format();
  const KernelParams bytes = format.accums(numbers);
  system_.context().device().upload(sums_, bytes.data(), bytes.size());
  sums_are_floats_ = format.precision == Precision::single;
}

void VelocityProfile::get_bins(int* bin_of_atom, int count) {
  bin_of_atom_.on_host(Access::read);
  for (int i = 0; i < count; ++i)
    bin_of_atom[i] = i < static_cast<int>(host_bins_.size()) ? std::clamp(host_bins_[i], 0, bins() - 1) : 0;
}

void VelocityProfile::adopt(const std::vector<Bin>& sums, const int* bin_of_atom, int count) {
  bin_of_atom_.on_host(Access::overwrite);
  std::copy_n(bin_of_atom, std::min(count, system_.atoms().owned()), bins_on_host());
  send(sums);
}

}  // namespace mdaccel
