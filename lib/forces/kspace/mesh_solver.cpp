#include "lib/forces/kspace/mesh_solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// On a large mesh each thread of the energy's sum takes several points, since a block's reduction costs more than one.
constexpr std::size_t most_points_per_thread = 8;
// Up to this size, the transforms of a mesh are bound by their launches.
constexpr std::size_t most_points_for_pairs = 1 << 20;

// Returns the Fourier transform of a B-spline, W = (sin(pi f) / (pi f))^order, at f periods for each mesh step.
double spline_spectrum(double frequency, int order) {
  return frequency == 0 ? 1 : std::pow(std::sin(M_PI * frequency) / (M_PI * frequency), order);
}

// Returns the sum of W^2 over all aliases. By Poisson's formula it is a short cosine series, whose coefficients are the
// B-spline of twice the order at the integers.
double sum_over_aliases(double frequency, int order) {
  std::vector<double> spline(2 * order + 1);
  spline[1] = 1;
  for (int n = 3; n <= 2 * order; ++n) {
    for (int k = n - 1; k > 0; --k) spline[k] = (k * spline[k] + (n - k) * spline[k - 1]) / (n - 1);
  }
  double sum = 0;
  for (int k = 1; k < 2 * order; ++k) sum += spline[k] * std::cos(2 * M_PI * frequency * (k - order));
  return sum;
}

// Returns four numbers for each index of each axis: its factor of the influence function, and the overlaps of five
// aliases with those 0, 1 and 2 further on, from which the self force follows.
std::vector<double> spline_records(const PppmSettings& mesh) {
  std::vector<double> records;
  for (const int size : mesh.size) {
    for (int index = 0; index < size; ++index) {
      const double frequency = static_cast<double>(2 * index < size ? index : index - size) / size;
      records.push_back(std::pow(spline_spectrum(frequency, mesh.order) / sum_over_aliases(frequency, mesh.order), 2));
      for (int further = 0; further < 3; ++further) {
        double overlap = 0;
        for (int alias = -2; alias <= 2; ++alias) {
          overlap +=
              spline_spectrum(frequency + alias, mesh.order) * spline_spectrum(frequency + alias + further, mesh.order);
        }
        records.push_back(overlap);
      }
    }
  }
  return records;
}

}  // namespace

bool MeshSolver::pairs_fields() const {
  return context_.device().transforms_pairs() && !mesh_.is_analytic && shape().points() <= most_points_for_pairs;
}

void MeshSolver::make_room() {
  const std::size_t points = shape().points();
  if (points >= std::size_t{1} << 31) throw Error("a PPPM mesh on one device must have fewer than 2^31 points");
  geryon::Device& device = context_.device();
  device.reserve(fields_[0], (pairs_fields() ? 2 : 1) * shape().bytes());
  device.reserve(room_of_second(), shape().bytes());
  if (shape() == allocated_ && mesh_.order == order_of_splines_) return;
  device.reserve(density_, points * sizeof(std::int64_t));
  device.fill(density_, 0, points * sizeof(std::int64_t));
  device.assign(splines_, context_.format().reals(spline_records(mesh_)));
  device.reserve(influence_, points * context_.format().real_bytes());
  device.reserve(spectrum_, shape().bytes());
  small_.make_room();
  allocated_ = shape();
  order_of_splines_ = mesh_.order;
  has_influence_ = false;
}

const std::vector<double>& MeshSolver::sum_self_force(const MeshParams& params) {
  const std::size_t points = shape().points();
  has_influence_ = true;
  kernel("find_influence")({points, 4.0 * static_cast<double>(points)}, params.launch, context_.status().for_reading(),
                           params.mesh, mesh_.order, splines_, influence_);
  kernel("sum_self_force")({points}, params.mesh, splines_, influence_, self_force_sums_.prepare(points, 6));
  return self_force_sums_.read();
}

void MeshSolver::transform_density(const MeshParams& params, Buffer& spectrum) {
  kernel("take_density")({shape().points(), 3 * static_cast<double>(shape().bytes())}, params.launch,
                         context_.status().for_reading(), params.mesh, density_, spectrum, mesh_.order, splines_,
                         std::exchange(has_influence_, true) ? none_ : influence_);
  context_.device().fft(shape(), spectrum);
}

void MeshSolver::solve(const MeshParams& params, BlockSums* tallies) {
  geryon::Device& device = context_.device();
  const std::size_t points = shape().points();
  const auto mesh_bytes = static_cast<double>(shape().bytes());
  const Buffer& across = mesh_.is_analytic ? none_ : fields_[0];
  if (small_.fits()) {
    return small_.solve(params, {splines_, influence_, density_, spectrum_, fields_[0], across, second_field()},
                        !std::exchange(has_influence_, true), tallies);
  }
  transform_density(params, spectrum_);
  const Buffer& status = context_.status().for_reading();
  if (tallies == nullptr) {
    kernel("solve_fields")({points, 3.5 * mesh_bytes}, params.launch, status, params.mesh, spectrum_, influence_,
                           across, second_field());
  } else {
    const std::size_t each = std::clamp<std::size_t>(points / context_.busy_threads(), 1, most_points_per_thread);
    const std::size_t threads = (points + each - 1) / each;
    kernel("solve_and_tally")({threads, 3.5 * mesh_bytes}, params.launch, status, params.mesh, spectrum_, influence_,
                              across, second_field(), tallies->prepare(threads, TALLY_COUNT));
  }
  if (pairs_fields()) return device.fft(shape(), fields_[0], geryon::FftCount::pair);
  if (!mesh_.is_analytic) device.fft(shape(), fields_[0]);
  device.fft(shape(), room_of_second());
}

void MeshSolver::solve_tallies(const MeshParams& params, int column) {
  kernel("solve_tallies")({shape().points()}, params.launch, context_.status().for_reading(), params.mesh, column,
                          spectrum_, influence_, second_field());
  context_.device().fft(shape(), room_of_second());
}

void MeshSolver::keep_as_set(const MeshParams& params, int set) {
  context_.device().reserve(spectra_of_sets_.at(set), shape().bytes());
  transform_density(params, spectra_of_sets_.at(set));
}

void MeshSolver::sum_sets(const MeshParams& params, BlockSums& interaction) {
  const std::size_t points = shape().points();
  kernel("interact_on_mesh")({points, 3.5 * static_cast<double>(shape().bytes())}, params.launch,
                             context_.status().for_reading(), params.mesh, influence_, spectra_of_sets_[0],
                             spectra_of_sets_[1], spectra_of_sets_[2], interaction.prepare(points, INTERACTION_COUNT));
}

}  // namespace mdaccel
