#include "potentials/adp/adp.h"

#include <map>
#include <utility>

#include "lib/forces/pair/pair_matrix.h"
#include "potentials/adp/graded_splines.h"

namespace mdaccel {
namespace {

#include "potentials/adp/adp_parameters.cl"

// This is the noise in the slopes of LAMMPS's files. It adds little to what the rounding of floats does to the forces.
constexpr double tolerance_of_floats = 1.5e-6;

// Lays the splines out for the device: the index of the cells, then rho, r phi, u and w, and then the embedding
// energies.
class AngularDependent : public PairMatrix<AdpPair> {
 public:
  AngularDependent(std::vector<AdpPair> pairs, std::vector<EamType> types, AdpSplines splines)
      : PairMatrix(std::move(pairs)), types_(std::move(types)), splines_(std::move(splines)) {}

  const char* formula() const override { return "potentials/adp/adp.cl"; }
  const char* embedding_formula() const override { return "potentials/adp/adp_moments.cl"; }

  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    const AdpPair& pair = at(center, neighbor);
    return format.params<AdpPairParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(pair.cutoff);
      const GradedSplines& tables = graded(format);
      p.grid.cells_per_length = format.length_unit / splines_.eam.distance_step / INTERVALS_PER_CELL;
      p.grid.start = tables.start;
      p.grid.cells = static_cast<double>(tables.cells);
      p.grid.first_plain = static_cast<double>(tables.first_plain);
      p.grid.plain_entry = tables.index[tables.cells] - static_cast<double>(tables.cells);
      p.density_at_center = first_record(density, pair.density_at_center, format);
      p.density_at_neighbor = first_record(density, pair.density_at_neighbor, format);
      p.pair_energy_times_r = first_record(pair_energy, pair.energy_times_r, format);
      p.dipole = first_record(dipole, pair.dipole, format);
      p.quadrupole = first_record(quadrupole, pair.quadrupole, format);
    });
  }

  KernelParams type_parameters(int type, const NumberFormat& format) const override {
    return embedding_parameters(types_[type], splines_.eam, first_record(kinds, 0, format), format);
  }

  std::vector<double> tables(const NumberFormat& format) const override {
    constexpr std::array<int, kinds> powers_of_length{0, -1, 1, 2};
    std::vector<double> values = graded(format).index;
    auto spline = graded(format).splines.begin();
    for (int kind = 0; kind < kinds; ++kind) {
      for (std::size_t k = 0; k < functions(kind).size(); ++k)
        append_records(values, *spline++, std::pow(format.length_unit, powers_of_length.at(kind)));
    }
    for (const Spline& embedding : splines_.eam.embeddings) append_records(values, embedding, 1);
    return values;
  }

 private:
  enum Kind { density, pair_energy, dipole, quadrupole, kinds };

  const std::vector<Spline>& functions(int kind) const {
    return *std::array{&splines_.eam.densities, &splines_.eam.pair_energies_times_r, &splines_.dipoles,
                       &splines_.quadrupoles}
                .at(kind);
  }

  // Doubles keep the file's intervals.
  const GradedSplines& graded(const NumberFormat& format) const {
    if (const auto known = graded_.find(format.precision); known != graded_.end()) return known->second;
    std::vector<Spline> all;
    for (int kind = 0; kind < kinds; ++kind) all.insert(all.end(), functions(kind).begin(), functions(kind).end());
    const double tolerance = format.precision == Precision::full ? 0 : tolerance_of_floats;
    return graded_.try_emplace(format.precision, std::move(all), tolerance).first->second;
  }

  int first_record(Kind kind, std::size_t table, const NumberFormat& format) const {
    for (int earlier = 0; earlier < kind; ++earlier) table += functions(earlier).size();
    return static_cast<int>(graded(format).index.size() / 4 + table * graded(format).splines.front().size());
  }

  std::vector<EamType> types_;
  AdpSplines splines_;
  mutable std::map<Precision, GradedSplines> graded_;
};

}  // namespace

Potential angular_dependent(std::vector<AdpPair> pairs, std::vector<EamType> types, AdpSplines splines) {
  return std::make_shared<AngularDependent>(std::move(pairs), std::move(types), std::move(splines));
}

}  // namespace mdaccel
