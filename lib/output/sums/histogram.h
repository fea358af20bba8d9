#pragma once

#include <vector>

#include "kernels/output/sums/histogram_records.h"
#include "lib/output/atom_columns.h"
#include "lib/output/sample_log.h"

namespace mdaccel {

/// Builds up a histogram of per-atom values over many steps, for this rank's atoms. It needs doubles.
class Histogram {
 public:
  /// Each block has its own copy of the bins, which bounds their number.
  static constexpr int most_bins = 1 << 18;

  /// Says whether all values count once, or the second of two is the weight of the first.
  enum class Weights { none, second_value };

  struct Settings {
    double low;
    double high;
    double inverse_width;
    /// This includes the two that BEYOND_EXTRA adds.
    int bins;
    int beyond;
    /// This is 0 for all atoms.
    int group_bits;
    int values;
    Weights weights;
  };

  struct Counts {
    /// Takes the numbers that `send` has sent.
    explicit Counts(const std::vector<double>& row);

    std::vector<double> bins;
    double missing;
    /// These two are infinite if there has been no value.
    double least;
    double greatest;
  };

  Histogram(StepProgram& program, Atoms& atoms, const Settings& settings);

  /// Records the counting of one sample.
  void add(const std::vector<Value>& values);
  /// Has the counts sent to the host, and starts over. In a rehearsal, neither this nor `add` changes the counts.
  Reading send(SampleLog& log);
  /// Waits for the counts without a log, returns them and starts over.
  Counts take();
  /// Returns whether there has been no sample since the start.
  bool is_empty() const { return is_empty_; }
  /// Starts over.
  void clear() { is_empty_ = true; }

 private:
  std::size_t row_width() const { return settings_.bins + HISTOGRAM_EXTRAS; }
  void launch(bool starts_over);
  void combine_rows();

  StepProgram& program_;
  Atoms& atoms_;
  Settings settings_;
  AtomColumns columns_;
  std::size_t row_count_;
  Buffer rows_;
  Buffer totals_;
  bool is_empty_ = true;
};

}  // namespace mdaccel
