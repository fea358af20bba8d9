#include "lib/forces/manybody/scattered_sums.h"

#include <cmath>
#include <utility>

#include "kernels/forces/manybody/records.h"

namespace mdaccel {
namespace {

// Of the 56 bits of a term, so many lie below the potential's energy scale. Doubles have a second limb for the rest.
constexpr int fraction_bits_of_floats = 36;
constexpr int fraction_bits_of_doubles = 20;

}  // namespace

void ScatteredSums::set_energy_scale(double energy) {
  const bool has_doubles = context_.format().precision == Precision::full;
  steps_per_unit_ = std::ldexp(
      1.0, (has_doubles ? fraction_bits_of_doubles : fraction_bits_of_floats) - (energy > 0 ? std::ilogb(energy) : 0));
}

void ScatteredSums::clear(Buffer& sums, int columns) {
  const std::size_t bytes = 2 * context_.format().real_bytes() * columns * atoms_.total();
  context_.device().reserve(sums, bytes);
  context_.device().fill(sums, 0, bytes);
}

void ScatteredSums::clear() {
  clear(forces_, 3);
  // Cleared at their first use, they would make that step's launches differ from all others.
  atom_tallies_are_clear_ = std::exchange(atom_tallies_were_used_, false);
  if (atom_tallies_are_clear_) clear(atom_tallies_, TALLY_COUNT);
}

const Buffer& ScatteredSums::room_for_atom_tallies(Tallies tallies) {
  if (tallies != Tallies::per_atom) return none_;
  atom_tallies_were_used_ = true;
  if (!std::exchange(atom_tallies_are_clear_, true)) clear(atom_tallies_, TALLY_COUNT);
  return atom_tallies_;
}

KernelParams ScatteredSums::scatter_format() const {
  return context_.format().params<ScatterFormat>([&](auto& format) {
    format.unit_per_step = 1 / steps_per_unit_;
    format.steps_per_unit = steps_per_unit_;
    format.atoms = atoms_.total();
  });
}

void ScatteredSums::launch_with_remote_sums(Tallies tallies, const OverlappedLaunch& loop) {
  Halo* halo = packed_.halo();
  if (halo == nullptr) return loop.launch(ALL_ATOMS);
  const auto limbs = static_cast<int>(context_.format().real_bytes() / sizeof(float));
  if (tallies == Tallies::per_atom)
    halo->return_sums(atom_tallies_, {TALLY_COUNT * limbs, Halo::Order::device, Halo::Format::fixed_point});
  halo->return_sums(forces_, {3 * limbs, Halo::Order::device, Halo::Format::fixed_point}, [&] { loop.begin(); });
  loop.finish();
}

std::vector<double> ScatteredSums::take_ghost_rows(Tallies tallies) {
  const auto ghosts = static_cast<std::size_t>(atoms_.total() - atoms_.owned());
  const NumberFormat& format = context_.format();
  context_.device().reserve(ghost_rows_, ghosts * GHOST_ROW * format.accum_bytes());
  context_.kernel("gather_ghosts", {"kernels/forces/manybody/gather_ghosts.cl"})(
      {ghosts}, atoms_.owned(), scatter_format(), atoms_.order.host_index, forces_,
      tallies == Tallies::per_atom ? atom_tallies_ : none_, ghost_rows_);
  return context_.read_numbers(ghost_rows_, ghosts * GHOST_ROW, format.precision == Precision::single);
}

}  // namespace mdaccel
