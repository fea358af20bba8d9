#include "lib/output/sums/histogram.h"

#include <algorithm>

namespace mdaccel {
namespace {

constexpr const char* histogram_file = "kernels/output/sums/histogram.cl";

// So many blocks keep the largest card busy, and one thread can still add up their rows quickly.
constexpr std::size_t most_histogram_rows = 256;
constexpr std::size_t most_histogram_numbers = std::size_t{1} << 23;

}  // namespace

Histogram::Counts::Counts(const std::vector<double>& row)
    : bins(row.begin(), row.end() - HISTOGRAM_EXTRAS),
      missing(row[bins.size() + HISTOGRAM_MISSING]),
      least(-row[bins.size() + HISTOGRAM_LEAST]),
      greatest(row[bins.size() + HISTOGRAM_GREATEST]) {}

Histogram::Histogram(StepProgram& program, Atoms& atoms, const Settings& settings)
    : program_(program),
      atoms_(atoms),
      settings_(settings),
      columns_(program, atoms, settings.values),
      row_count_(std::clamp<std::size_t>(
          program.context().blocks_for(static_cast<std::size_t>(atoms.owned()) * settings.values), 1,
          std::min(most_histogram_rows, most_histogram_numbers / row_width()))),
      rows_(program.context().device().allocate(row_count_ * row_width() * sizeof(double))),
      totals_(program.context().device().allocate(row_width() * sizeof(double))) {}

void Histogram::add(const std::vector<Value>& values) {
  columns_.store(values, settings_.group_bits);
  program_.add(std::make_unique<PlainStage>([this, starts_over = is_empty_] { launch(starts_over); }));
  if (!program_.context().is_rehearsing()) is_empty_ = false;
}

void Histogram::launch(bool starts_over) {
  Context& context = program_.context();
  const KernelParams parameters = context.format().params<HistogramLaunch>([&](auto& p) {
    p.low = settings_.low;
    p.high = settings_.high;
    p.inverse_width = settings_.inverse_width;
    p.bins = settings_.bins;
    p.beyond = settings_.beyond;
    p.atoms = atoms_.owned();
    p.columns = settings_.values;
    p.is_weighted = settings_.weights == Weights::second_value;
    p.group_bits = settings_.group_bits;
    p.starts_over = starts_over;
    p.slot = context.status().slot();
  });
  const Buffer none;
  context.unitless_kernel("add_to_histogram", histogram_file)(
      {row_count_ * context.block_size()}, parameters, columns_.field().claim(Access::read),
      settings_.group_bits != 0 ? atoms_.groups.claim(Access::read) : none, context.status().for_reading(), rows_);
}

void Histogram::combine_rows() {
  program_.context().unitless_kernel("combine_histogram_rows", histogram_file)(
      {row_width()}, settings_.bins, static_cast<int>(row_count_), rows_, totals_);
}

Reading Histogram::send(SampleLog& log) {
  program_.add(std::make_unique<PlainStage>([this] { combine_rows(); }));
  if (!program_.context().is_rehearsing()) clear();
  return log.read(totals_, row_width(), SampleLog::Number::accum);
}

Histogram::Counts Histogram::take() {
  program_.flush();
  combine_rows();
  clear();
  return Counts(program_.context().device().read<double>(totals_, row_width()));
}

}  // namespace mdaccel
