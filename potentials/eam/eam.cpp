#include "potentials/eam/eam.h"

#include <utility>

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {
namespace {

#include "potentials/eam/eam_parameters.cl"

// Lays the splines out for the device: the densities, then the pair energies, then the embedding energies.
class EmbeddedAtom : public PairMatrix<EamPair> {
 public:
  EmbeddedAtom(std::vector<EamPair> pairs, std::vector<EamType> types, EamSplines splines)
      : PairMatrix(std::move(pairs)), types_(std::move(types)), splines_(std::move(splines)) {}

  const char* formula() const override { return "potentials/eam/eam.cl"; }
  const char* embedding_formula() const override { return "potentials/eam/eam_density.cl"; }

  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    const EamPair& pair = at(center, neighbor);
    return format.params<EamPairParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(pair.cutoff);
      p.steps_per_length = format.length_unit / splines_.distance_step;
      p.scale = pair.scale;
      p.intervals = distance_intervals();
      p.density_at_center = pair.density_at_center * p.intervals;
      p.density_at_neighbor = pair.density_at_neighbor * p.intervals;
      p.pair_energy_times_r = (size_of(splines_.densities) + pair.energy_times_r) * p.intervals;
    });
  }

  KernelParams type_parameters(int type, const NumberFormat& format) const override {
    const int first = (size_of(splines_.densities) + size_of(splines_.pair_energies_times_r)) * distance_intervals();
    return embedding_parameters(types_[type], splines_, first, format);
  }

  std::vector<double> tables(const NumberFormat& format) const override {
    std::vector<double> values;
    for (const Spline& spline : splines_.densities) append_records(values, spline, 1);
    for (const Spline& spline : splines_.pair_energies_times_r) append_records(values, spline, 1 / format.length_unit);
    for (const Spline& spline : splines_.embeddings) append_records(values, spline, 1);
    return values;
  }

 private:
  template <typename List>
  static int size_of(const List& list) {
    return static_cast<int>(list.size());
  }
  int distance_intervals() const { return size_of(splines_.densities.front()); }

  std::vector<EamType> types_;
  EamSplines splines_;
};

}  // namespace

KernelParams embedding_parameters(const EamType& type, const EamSplines& splines, int first_record,
                                  const NumberFormat& format) {
  return format.params<EamTypeParameters>([&](auto& p) {
    p.first_density = splines.least_density.value_or(0);
    p.steps_per_density = 1 / splines.density_step;
    p.least_density = splines.least_density.value_or(-std::numeric_limits<double>::infinity());
    p.largest_density = splines.largest_density;
    p.scale = type.scale;
    p.intervals = static_cast<int>(splines.embeddings.front().size());
    p.embedding = type.embedding < 0 ? -1 : first_record + type.embedding * p.intervals;
  });
}

Potential embedded_atom(std::vector<EamPair> pairs, std::vector<EamType> types, EamSplines splines) {
  return std::make_shared<EmbeddedAtom>(std::move(pairs), std::move(types), std::move(splines));
}

}  // namespace mdaccel
