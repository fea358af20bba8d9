#include "lib/scattered_sums.h"

#include <utility>

namespace mdaccel {
namespace {

// Of the 56 bits of a term, so many lie below the energy scale. Doubles have a second limb for the rest.
constexpr int fraction_bits_of_floats = 36;
constexpr int fraction_bits_of_doubles = 20;

}  // namespace

void ScatteredSums::set_scale(double energy_scale, bool has_high_limb) {
  const int bits = context_.format().precision == Precision::full ? fraction_bits_of_doubles : fraction_bits_of_floats;
  steps_per_unit_ = std::ldexp(1.0, bits - (energy_scale > 0 ? std::ilogb(energy_scale) : 0));
  has_high_limb_ = has_high_limb;
}

void ScatteredSums::clear(Buffer& sums, int columns) {
  const std::size_t limbs = has_high_limb_ || context_.format().precision == Precision::full ? 2 : 1;
  const std::size_t bytes = sizeof(std::int64_t) * limbs * columns * atoms_.total();
  context_.device().reserve(sums, bytes);
  context_.device().fill(sums, 0, bytes);
}

void ScatteredSums::clear() {
  clear(forces_, 3);
  atom_tallies_are_clear_ = false;
}

Record ScatteredSums::format() const {
  return context_.format().record<ScatterFormat>([&](auto& format) {
    format.unit_per_step = 1 / steps_per_unit_;
    format.steps_per_unit = steps_per_unit_;
    format.atoms = atoms_.total();
  });
}

const Buffer& ScatteredSums::atom_tallies(Tallies tallies) {
  if (tallies != Tallies::per_atom) return none_;
  if (!std::exchange(atom_tallies_are_clear_, true)) clear(atom_tallies_, TALLY_COUNT);
  return atom_tallies_;
}

}  // namespace mdaccel
