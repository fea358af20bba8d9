#include "lib/output/tallies/tally_sum.h"

#include <algorithm>
#include <array>

#include "kernels/forces/centroid_virial.h"
#include "kernels/output/tallies/records.h"
#include "lib/ops/values/sources.h"

namespace mdaccel {

void TallySum::clear() {
  inputs_.clear();
  uploads_in_use_ = 0;
}

void TallySum::add(const ForceTerm& term) {
  const bool is_centroid = kind_ == TallyKind::centroid_virial && term.tallies_centroids;
  inputs_.push_back({is_centroid ? &term.centroid_virials() : &term.atom_tallies(), is_centroid});
}

void TallySum::add(const double* rows, std::size_t atoms, TallyKind given) {
  const bool is_centroid = given == TallyKind::centroid_virial;
  const auto columns = static_cast<std::size_t>(given);
  const std::size_t width = is_centroid ? columns : std::size_t{TALLY_COUNT};
  std::vector<double> values(atoms * width);
  for (std::size_t atom = 0; atom < atoms; ++atom)
    std::copy_n(rows + atom * columns, columns, &values[atom * width + (given == TallyKind::virial ? 1 : 0)]);
  if (uploads_in_use_ == uploads_.size()) uploads_.emplace_back();
  Buffer& upload = uploads_[uploads_in_use_++];
  system_.program().add(std::make_unique<PlainStage>([this, &upload, width, values = std::move(values)]() mutable {
    values.resize(system_.atoms().owned() * width);
    system_.context().device().assign(upload, system_.context().format().accums(values));
  }));
  inputs_.push_back({&upload, is_centroid});
}

void TallySum::finish() {
  if (inputs_.size() < 2) return;
  AtomColumns& sums = sums_ ? *sums_ : sums_.emplace(system_.program(), system_.atoms(), static_cast<int>(kind_));
  sums.field().claim(Access::overwrite);
  system_.program().add(std::make_unique<PlainStage>([this, &sums, inputs = inputs_] { launch(inputs, sums); }));
}

void TallySum::launch(const std::vector<Input>& inputs, AtomColumns& sums) {
  const int atoms = system_.atoms().owned();
  const Buffer& rows = sums.field().claim(Access::overwrite);
  const Buffer none;
  for (std::size_t first = 0; first < inputs.size(); first += TALLY_INPUTS) {
    TallySumLaunch launch{atoms, sums.width(), 0, first > 0 ? 1 : 0};
    std::array<const Buffer*, TALLY_INPUTS> from{};
    from.fill(&none);
    for (std::size_t k = 0; k < from.size() && first + k < inputs.size(); ++k) {
      from[k] = inputs[first + k].rows;
      if (inputs[first + k].is_centroid) launch.centroid_inputs |= 1 << k;
    }
    system_.context().unitless_kernel("add_up_tallies", "kernels/output/tallies/add_up_tallies.cl")(
        {static_cast<std::size_t>(atoms)}, launch, *from[0], *from[1], *from[2], *from[3], *from[4], *from[5], *from[6],
        *from[7], rows);
  }
}

Value TallySum::value(int column) {
  if (inputs_.empty()) return 0;
  if (inputs_.size() > 1) return sums_.value().value(column);
  const Input& only = inputs_.front();
  if (only.is_centroid) return values::number_in(*only.rows, CENTROID_COUNT, column);
  return values::number_in(*only.rows, TALLY_COUNT,
                           kind_ == TallyKind::energy ? 0 : 1 + (column < 6 ? column : column - 3));
}

}  // namespace mdaccel
