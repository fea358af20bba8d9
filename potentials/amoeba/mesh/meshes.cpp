#include "potentials/amoeba/mesh/meshes.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// A term on the electric mesh may thus reach 256 elementary charges, and a dispersion coefficient 4096.
constexpr double steps_per_charge = 0x1p48;
constexpr double steps_per_dispersion_size = 0x1p44;
constexpr int summed_aliases = 50;

// Returns what the influence of wave `index` along an axis of `size` points must be divided by: the squared transform
// of the splines, and the least-squares correction of Sagui, Pedersen and Darden, J. Chem. Phys. 120, 73 (2004).
std::vector<double> spline_moduli(int size, int order) {
  // The values of a B-spline at whole numbers are Euler's numbers over a factorial.
  std::vector<double> values(order);
  values[0] = 1;
  for (int degree = 2; degree < order; ++degree) {
    for (int k = degree - 1; k > 0; --k) values[k] = ((k + 1) * values[k] + (degree - k) * values[k - 1]) / degree;
    values[0] /= degree;
  }
  std::vector<double> moduli(size);
  for (int index = 0; index < size; ++index) {
    std::complex<double> sum;
    for (int k = 0; k < order; ++k) sum += std::polar(values[k], 2 * M_PI * index * k / size);
    moduli[index] = std::norm(sum);
  }
  // An odd order has a zero at the shortest wave, where LAMMPS takes the mean of its neighbors.
  for (int index = 1; index + 1 < size; ++index) {
    if (moduli[index] < 1e-7) moduli[index] = (moduli[index - 1] + moduli[index + 1]) / 2;
  }
  for (int index = 1; index < size; ++index) {
    const int wave = index < size / 2 ? index : index - size;
    double plain = 0;
    double squared = 0;
    for (int alias = -summed_aliases; alias <= summed_aliases; ++alias) {
      const double share = std::pow(static_cast<double>(wave) / (wave + alias * size), order);
      plain += share;
      squared += share * share;
    }
    moduli[index] *= squared / plain * (squared / plain);
  }
  return moduli;
}

KernelParams mesh_layout(const NumberFormat& format, const std::array<int, 3>& size, double steps, bool is_for_solver) {
  return format.params<MeshLayout>([&](auto& layout) {
    layout.steps_per_unit = steps;
    std::copy(size.begin(), size.end(), layout.size);
    layout.is_for_solver = is_for_solver;
  });
}

}  // namespace

geryon::FftShape AmoebaMeshes::shape_of(const std::array<int, 3>& size) const {
  return {size, context_.format().precision == Precision::full};
}

// The moduli of the multipoles, the polarization and the dispersion follow each other, axis by axis.
int AmoebaMeshes::first_modulus(const std::optional<EwaldTerm>* term) const {
  const Amoeba& model = sites_.model();
  const int of_each = model.electric_mesh[0] + model.electric_mesh[1] + model.electric_mesh[2];
  return term == &model.multipole ? 0 : term == &model.polarization ? of_each : 2 * of_each;
}

void AmoebaMeshes::follow_model() {
  const Amoeba& model = sites_.model();
  std::vector<double> inverses;
  for (const std::optional<EwaldTerm>* term : {&model.multipole, &model.polarization, &model.dispersion}) {
    for (const int size : term == &model.dispersion ? model.dispersion_mesh : model.electric_mesh) {
      if (size < order_of(*term))
        throw Error("a mesh of AMOEBA or HIPPO must have at least as many points along each axis as its order");
      const std::vector<double> moduli =
          order_of(*term) > 0 ? spline_moduli(size, order_of(*term)) : std::vector<double>(size, 1);
      // A real mesh feels the mean of a wave's influence and its opposite's.
      for (int index = 0; index < size; ++index)
        inverses.push_back((1 / moduli[index] + 1 / moduli[(size - index) % size]) / 2);
    }
  }
  geryon::Device& device = context_.device();
  device.assign(inverse_moduli_, context_.format().reals(inverses));
  const geryon::FftShape electric = shape_of(model.electric_mesh);
  const geryon::FftShape dispersion = shape_of(model.dispersion_mesh);
  const std::size_t points = std::max(electric.points(), dispersion.points());
  if (points >= std::size_t{1} << 30) throw Error("a mesh of AMOEBA or HIPPO must have fewer than 2^30 points");
  device.reserve(density_, 2 * points * sizeof(std::int64_t));
  device.fill(density_, 0, 2 * points * sizeof(std::int64_t));
  device.reserve(spectrum_, std::max(electric.bytes(), dispersion.bytes()));
  device.reserve(permanent_spectrum_, electric.bytes());
  const std::size_t rows = 2 * context_.blocks_for(electric.points()) + context_.blocks_for(dispersion.points());
  device.reserve(tallies_, rows * TALLY_COUNT * context_.format().accum_bytes());
}

KernelParams AmoebaMeshes::electric_layout(Dipoles role) const {
  return mesh_layout(context_.format(), sites_.model().electric_mesh, steps_per_charge, role == Dipoles::trial);
}

KernelParams AmoebaMeshes::dispersion_layout() const {
  return mesh_layout(context_.format(), sites_.model().dispersion_mesh, steps_per_dispersion_size, false);
}

template <typename... More>
void AmoebaMeshes::spread(const char* kernel, int order, int threads_per_point, const KernelParams& layout,
                          const More&... more) {
  sites_.launch(context_.kernel(kernel, {"potentials/amoeba/mesh/spread.cl"}, {{"ORDER", order}}),
                sites_.rows() * order * threads_per_point, context_.status().for_reading(), layout, *sites_.places,
                density_, more...);
}

void AmoebaMeshes::convolve(const Job& job, Buffer& spectrum, Buffer& potential) {
  const Amoeba& model = sites_.model();
  const bool is_dispersion = job.terms[0] == &model.dispersion;
  const bool counts = job.counts && is_tallying_;
  const auto kernel = [&](const char* name) -> geryon::Kernel& {
    return context_.kernel(name, {"potentials/amoeba/mesh/convolve.cl"},
                           {{"ORDER", 0}, {"IS_DISPERSION", is_dispersion}, {"TALLIES", counts}});
  };
  const KernelParams with = context_.format().params<Convolution>([&](auto& params) {
    for (int part = 0; part < 2; ++part) {
      const std::optional<EwaldTerm>& term = *job.terms.at(part);
      params.alpha[part] = term && term->order > 0 ? term->alpha : 0;
      params.first_modulus[part] = first_modulus(&term);
      params.squares[part] = job.squares.at(part);
    }
    const double cube = is_dispersion && model.dispersion ? std::pow(model.dispersion->alpha, 3) : 0;
    params.uniform_term = -std::pow(M_PI, 1.5) / 6 * cube * model.squared_dispersion_sum;
    params.electric = is_dispersion ? 1 : model.electric;
    params.cross = job.cross;
    params.with_permanent = job.with_permanent;
    params.first_tally = counts ? tally_rows_ : 0;
  });
  geryon::Device& device = context_.device();
  const geryon::FftShape shape = shape_of(job.size);
  const geryon::Launch size{shape.points(), 2 * static_cast<double>(shape.bytes())};
  device.reserve(potential, shape.bytes());
  kernel("take_density")(size, job.layout, sites_.progress(), int{job.copies_first}, density_, spectrum);
  device.fft(shape, spectrum);
  kernel("convolve")(size, job.layout, sites_.progress(), context_.status().for_reading(), with, inverse_moduli_,
                     spectrum, permanent_spectrum_, potential, tallies_);
  device.fft(shape, potential);
  if (counts) tally_rows_ += static_cast<int>(context_.blocks_for(shape.points()));
}

void AmoebaMeshes::solve_permanent(Tallies tallies) {
  is_tallying_ = tallies != Tallies::none && context_.ranks().rank() == 0;
  tally_rows_ = 0;
  const Amoeba& model = sites_.model();
  const std::array orders{order_of(model.multipole), order_of(model.polarization)};
  if (orders[0] + orders[1] == 0) return;
  Job job{model.electric_mesh, electric_layout(), {&model.multipole, &model.polarization}};
  job.copies_first = orders[0] == orders[1];
  // With one alpha, LAMMPS takes the multipoles' virial from the polarization's mesh.
  job.squares.at(model.shares_alpha() ? 1 : 0) = 1;
  for (int part = 0; part < (job.copies_first ? 1 : 2); ++part) {
    if (orders.at(part) > 0) spread("spread_sites", orders.at(part), 1, job.layout, part, sites_.sites, none_);
  }
  convolve(job, permanent_spectrum_, permanent_potential_);
}

void AmoebaMeshes::solve_dipoles(const Buffer& dipoles, Dipoles role, Buffer& potential) {
  const Amoeba& model = sites_.model();
  if (order_of(model.polarization) == 0) return;
  Job job{model.electric_mesh, electric_layout(role), {&model.polarization, &model.polarization}};
  job.counts = role == Dipoles::final;
  // Direct dipoles do not feel each other, but LAMMPS's virial has that term twice.
  job.cross = model.induction.method == InductionSettings::Method::direct ? 2 : 1;
  job.with_permanent = 1;
  spread("spread_dipoles", order_of(model.polarization), 2, job.layout, dipoles);
  convolve(job, spectrum_, potential);
}

void AmoebaMeshes::solve_dispersion() {
  const Amoeba& model = sites_.model();
  if (order_of(model.dispersion) == 0) return;
  Job job{model.dispersion_mesh, dispersion_layout(), {&model.dispersion, &model.dispersion}};
  job.squares[0] = 1;
  spread("spread_sites", order_of(model.dispersion), 1, job.layout, 0, none_, sites_.kinds);
  convolve(job, spectrum_, dispersion_potential_);
}

}  // namespace mdaccel
