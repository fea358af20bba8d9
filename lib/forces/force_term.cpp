#include "lib/forces/force_term.h"

#include <algorithm>
#include <functional>

#include "kernels/forces/centroid_virial.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

template <typename Accum>
void add_tallies(geryon::Device& device, const Buffer& tallies, std::size_t atoms, double* energies, double* virials) {
  const auto add = [&](const std::byte* piece, std::size_t offset, std::size_t bytes) {
    const auto* values = reinterpret_cast<const Accum*>(piece);
    for (std::size_t k = 0; k < bytes / sizeof(Accum); ++k) {
      const std::size_t atom = (offset / sizeof(Accum) + k) / TALLY_COUNT;
      const std::size_t column = (offset / sizeof(Accum) + k) % TALLY_COUNT;
      if (column == 0 && energies != nullptr) energies[atom] += values[k];
      if (column > 0 && virials != nullptr) virials[6 * atom + column - 1] += values[k];
    }
  };
  device.download(tallies, atoms * TALLY_COUNT * sizeof(Accum), add);
}

}  // namespace

TermTotals ForceTerm::totals() {
  std::vector<BlockSums*> parts;
  list_sums(parts);
  std::array<double, TOTAL_COUNT> sums{};
  for (BlockSums* part : parts) {
    for (int column = 0; column < static_cast<int>(part->read().size()); ++column) sums[column] += part->result(column);
  }
  return {sums[0], {sums[1], sums[2], sums[3], sums[4], sums[5], sums[6]}, sums[TALLY_COUNT]};
}

void ForceTerm::return_atom_tallies() {
  check_order(has_atom_tallies_, "the atoms' tallies are read after a compute that makes them");
  if (!reaches_remote() || packed_.halo() == nullptr) return;
  packed_.halo()->return_sums(atom_tallies_, {TALLY_COUNT, Halo::Order::host});
  if (tallies_centroids) packed_.halo()->return_sums(centroid_virials_, {CENTROID_COUNT, Halo::Order::host});
}

void ForceTerm::add_atom_tallies(double* energies, double* virials) {
  check_order(has_atom_tallies_, "the atoms' tallies are read after a compute that makes them");
  const auto add = context_.format().precision == Precision::single ? add_tallies<float> : add_tallies<double>;
  add(context_.device(), atom_tallies_, rows_for_host(atom_tallies_, tally_bytes()), energies, virials);
}

void ForceTerm::add_centroid_virials(double* virials) {
  check_order(has_atom_tallies_ && tallies_centroids, "centroid virials are read after a compute that makes them");
  const std::vector<double> own =
      context_.read_numbers(centroid_virials_, rows_for_host(centroid_virials_, centroid_bytes()) * CENTROID_COUNT,
                            context_.format().precision == Precision::single);
  std::transform(own.begin(), own.end(), virials, virials, std::plus<>());
}

// A fix's tallies may be those of an earlier step, on which the rank had fewer atoms.
std::size_t ForceTerm::rows_for_host(const Buffer& rows, std::size_t row_bytes) const {
  return std::min<std::size_t>(std::min(receivers(), atoms_.on_host()), rows.bytes() / row_bytes);
}

std::size_t ForceTerm::centroid_bytes() const { return CENTROID_COUNT * context_.format().accum_bytes(); }

const Buffer& ForceTerm::room_for_centroid_virials(Tallies tallies) {
  if (tallies != Tallies::per_atom || !tallies_centroids) return none_;
  context_.device().reserve(centroid_virials_, receivers() * centroid_bytes());
  return centroid_virials_;
}

const Buffer& ForceTerm::room_for_atom_tallies(Tallies tallies) {
  if (tallies != Tallies::per_atom) return none_;
  has_atom_tallies_ = true;
  context_.device().reserve(atom_tallies_, receivers() * tally_bytes());
  return atom_tallies_;
}

const Buffer& ForceTerm::room_for_totals(Tallies tallies, std::size_t threads, int columns) {
  return tallies == Tallies::none ? none_ : block_tallies_.prepare(threads, columns);
}

}  // namespace mdaccel
