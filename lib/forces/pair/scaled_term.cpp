#include "lib/forces/pair/scaled_term.h"

namespace mdaccel {

std::vector<BlockSums*> ScaledTerm::inner_sums() {
  std::vector<BlockSums*> sums;
  inner_.list_sums(sums);
  while (scaled_sums_.size() < sums.size()) scaled_sums_.emplace_back(context_);
  return sums;
}

void ScaledTerm::list_sums(std::vector<BlockSums*>& sums) {
  const std::size_t count = inner_sums().size();
  for (std::size_t k = 0; k < count; ++k) sums.push_back(&scaled_sums_[k]);
}

void ScaledTerm::combine(std::size_t count, const Buffer& base, const Buffer& values, const Buffer& result) {
  context_.unitless_kernel("scale_sums", "kernels/forces/pair/scale_sums.cl")(
      {count, 3.0 * static_cast<double>(count * context_.format().accum_bytes())}, static_cast<int>(count),
      context_.format().accums({factor}), base, values, result, context_.status().for_reading(),
      context_.status().slot());
}

void ScaledTerm::compute(Buffer& forces, ForceUpdate update, Tallies tallies) {
  const auto owned = static_cast<std::size_t>(atoms_.owned());
  context_.device().reserve(inner_forces_, receivers() * vector_bytes());
  // A term writes its torques straight to the atoms' array.
  const Buffer* torques = atoms_.has_torques() ? &atoms_.torques.on_device(Access::modify) : nullptr;
  if (torques != nullptr) {
    context_.device().reserve(earlier_torques_, owned * vector_bytes());
    combine(3 * owned, *torques, none_, earlier_torques_);
    combine(3 * owned, none_, none_, *torques);
  }
  inner_.compute(inner_forces_, ForceUpdate::overwrite, tallies, {});
  combine(3 * static_cast<std::size_t>(receivers()), update == ForceUpdate::add ? forces : none_, inner_forces_,
          forces);
  if (torques != nullptr) combine(3 * owned, earlier_torques_, *torques, *torques);
  if (tallies == Tallies::none) return;

  std::size_t index = 0;
  for (BlockSums* sums : inner_sums()) {
    const BlockSums::Rows blocks = sums->for_one_block();
    const auto rows = static_cast<std::size_t>(blocks.rows);
    combine(rows * sums->columns(), none_, blocks.values,
            scaled_sums_[index++].prepare(rows * context_.block_size(), sums->columns()));
  }
  if (tallies != Tallies::per_atom) return;
  inner_.return_atom_tallies();
  combine(TALLY_COUNT * owned, none_, inner_.atom_tallies(), room_for_atom_tallies(tallies));
}

}  // namespace mdaccel
