#include "potentials/pair/table.h"

#include <utility>

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {
namespace {

#include "potentials/pair/table.cl"

// Lays the tables out for table.cl. Each has its energies, then its forces over r, then a bitmap's intervals.
class Tabulated : public PairMatrix<TabulatedPair> {
 public:
  Tabulated(std::vector<TabulatedPair> pairs, std::vector<PairTable> tables)
      : PairMatrix(std::move(pairs)), tables_(std::move(tables)), first_records_{0} {
    for (const PairTable& table : tables_) {
      first_records_.push_back(first_records_.back() + static_cast<int>(2 * table.energy.size() + table.starts.size()));
    }
  }

  const char* formula() const override { return "potentials/pair/table.cl"; }
  PairTraits traits() const override { return PairTraits{}.with_faults(); }

  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    const TabulatedPair& pair = at(center, neighbor);
    const PairTable& table = tables_[pair.table];
    const double square_unit = format.length_unit * format.length_unit;
    return format.params<TableParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(pair.cutoff);
      p.inner_squared = pair.cutoff > 0 ? table.inner_squared / square_unit : 0;
      p.steps_per_square = table.bit_mask == 0 ? square_unit / table.step : 0;
      p.first_record = first_records_[pair.table];
      p.intervals = static_cast<int>(table.energy.size());
      p.bit_mask = table.bit_mask;
      p.bit_shift = table.bit_shift;
    });
  }

  std::vector<double> tables(const NumberFormat& format) const override {
    const double square_unit = format.length_unit * format.length_unit;
    std::vector<double> records;
    for (const PairTable& table : tables_) {
      append_records(records, table.energy, 1);
      append_records(records, table.force_over_r, square_unit);
      for (std::size_t k = 0; k < table.starts.size(); ++k) {
        records.insert(records.end(), {table.starts[k] / square_unit, table.inverse_widths[k] * square_unit, 0, 0});
      }
    }
    return records;
  }

 private:
  std::vector<PairTable> tables_;
  std::vector<int> first_records_;
};

}  // namespace

Potential tabulated(std::vector<TabulatedPair> pairs, std::vector<PairTable> tables) {
  return std::make_shared<Tabulated>(std::move(pairs), std::move(tables));
}

}  // namespace mdaccel
