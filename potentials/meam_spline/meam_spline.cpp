#include "potentials/meam_spline/meam_spline.h"

#include <numeric>
#include <utility>

#include "lib/forces/pair/pair_matrix.h"

namespace mdaccel {
namespace {

#include "potentials/meam_spline/embedded_density.cl"
#include "potentials/meam_spline/pair_energy.cl"

// Appends the functions' records to a table, and returns the index of each one's first.
std::vector<std::size_t> append_functions(std::vector<double>& table, const std::vector<ExtendedSpline>& functions) {
  std::vector<std::size_t> firsts;
  for (const ExtendedSpline& function : functions) {
    firsts.push_back(table.size() / 4);
    append_records(table, function.records(), 1);
  }
  return firsts;
}

// Returns the parameters of all triplets of elements, followed by the tables, whose records count from the very start.
KernelParams triplets_and_tables(const MeamSplines& splines, const NumberFormat& format) {
  const std::size_t n = splines.U.size();
  const std::size_t triplet_bytes = n * n * n * format.params<SplineTripletParameters>([](auto&) {}).size();
  std::vector<double> table(4 * (triplet_bytes / (4 * format.real_bytes()) + 1));
  const auto f = append_functions(table, splines.f);
  const auto g = append_functions(table, splines.g);
  const auto rho = append_functions(table, splines.rho);
  const auto embedding = append_functions(table, splines.U);
  KernelParams all = format.reals(table);
  auto next = all.begin();
  for (std::size_t index = 0; index < n * n * n; ++index) {
    const std::size_t center = index / (n * n);
    const std::size_t j = index / n % n;
    const std::size_t k = index % n;
    const KernelParams one = format.params<SplineTripletParameters>([&](auto& p) {
      splines.f[j].store(f[j], format.length_unit, p.f_j);
      splines.f[k].store(f[k], format.length_unit, p.f_k);
      splines.g[j * n + k].store(g[j * n + k], 1, p.g);
      splines.rho[j].store(rho[j], format.length_unit, p.rho);
      splines.U[center].store(embedding[center], 1, p.U);
    });
    next = std::copy(one.begin(), one.end(), next);
  }
  return all;
}

ManyBodyPotential embedded_density(const MeamSplines& splines) {
  const std::size_t n = splines.U.size();
  ManyBodyPotential part;
  part.formula = "potentials/meam_spline/embedded_density.cl";
  part.element_count = static_cast<int>(n);
  part.element_of_type.resize(n);
  std::iota(part.element_of_type.begin(), part.element_of_type.end(), 0);
  for (std::size_t k = 0; k < n * n; ++k) {
    part.reach.push_back(std::max(splines.rho[k % n].range(splines.cutoff), splines.f[k % n].range(splines.cutoff)));
    part.energy_scale = std::max({part.energy_scale, splines.phi[k].magnitude(), splines.U[k % n].magnitude()});
  }
  part.parameters = [splines](const NumberFormat& format) { return triplets_and_tables(splines, format); };
  return part;
}

struct SplinePair {
  double cutoff;
};

class SplineMeam : public PairMatrix<SplinePair> {
 public:
  SplineMeam(std::vector<SplinePair> pairs, const MeamSplines& splines)
      : PairMatrix(std::move(pairs)),
        phi_(splines.phi),
        firsts_(append_functions(table_, phi_)),
        density_(embedded_density(splines)) {
    density_.take_in_pairs([this](int i, int j) { return at(i, j).cutoff; });
  }

  const char* formula() const override { return "potentials/meam_spline/pair_energy.cl"; }
  const ManyBodyPotential* three_body() const override { return &density_; }
  std::vector<double> tables(const NumberFormat& /*format*/) const override { return table_; }

  KernelParams pair_parameters(int center, int neighbor, const NumberFormat& format) const override {
    const int pair = center * type_count() + neighbor;
    return format.params<SplinePairParameters>([&](auto& p) {
      p.cutoff_squared = format.squared(at(center, neighbor).cutoff);
      phi_[pair].store(firsts_[pair], format.length_unit, p.phi);
    });
  }

 private:
  std::vector<ExtendedSpline> phi_;
  std::vector<double> table_;
  std::vector<std::size_t> firsts_;
  ManyBodyPotential density_;
};

}  // namespace

Potential spline_meam(const MeamSplines& splines, const std::vector<bool>& interacts) {
  std::vector<SplinePair> pairs(interacts.size());
  for (std::size_t k = 0; k < pairs.size(); ++k)
    pairs[k].cutoff = interacts[k] ? splines.phi[k].range(splines.cutoff) : 0;
  return std::make_shared<SplineMeam>(std::move(pairs), splines);
}

}  // namespace mdaccel
