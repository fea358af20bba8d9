#include "lib/forces/kspace/pppm.h"

#include <algorithm>
#include <utility>

#include "kernels/forces/kspace/records.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

// The sum of all charges' magnitudes takes about this many bits, so that no sum on the mesh overflows 64.
constexpr int bits_of_all_charge = 61;
// Each thread of the energy's sum takes several points, since a block's reduction costs more than a point.
constexpr std::size_t points_per_thread = 8;
// A block spreads as many charges as keep its threads busy so many times. More leave small systems too few blocks.
constexpr int spreading_rounds = 3;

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

geryon::Kernel& Pppm::atom_kernel(const char* name) {
  return context_.kernel(name, {"kernels/forces/kspace/pppm_gather.cl"},
                         {{"ORDER", mesh.order}, {"ANALYTIC", mesh.is_analytic}});
}

double Pppm::steps_per_charge() {
  const double all_charge = atoms_.sum_of_charge_sizes() * packed_.charge_scale();
  // A float must hold the step too.
  return std::ldexp(1.0, std::min(bits_of_all_charge - (all_charge > 0 ? std::ilogb(all_charge) : 0), 120));
}

std::array<int, 3> Pppm::stored_size() const {
  if (distributed == nullptr) return mesh.size;
  return {mesh.highest[0] - mesh.lowest[0] + 1, mesh.highest[1] - mesh.lowest[1] + 1,
          mesh.highest[2] - mesh.lowest[2] + 1};
}

KernelParams Pppm::mesh_params() {
  const BoxMatrix edges = settings.edges();
  const double steps = steps_per_charge();
  return context_.format().params<Mesh>([&](auto& params) {
    for (int axis = 0; axis < 3; ++axis) {
      if (mesh.is_analytic) {
        const double factor = axis == 2 ? mesh.z_slope_factor : 1;
        const double steps_per_length = factor * mesh.size[axis] / edges[axis];
        params.steps_per_length[axis] = steps_per_length * context_.format().length_unit;
        params.phase[axis] = std::remainder(steps_per_length * settings.box.low[axis], 1);
        params.phase_per_step[axis] = factor;
      }
      params.size[axis] = mesh.size[axis];
      params.aliases_per_length[axis] = mesh.alias_reach / mesh.size[axis] * context_.format().length_unit;
      params.lowest[axis] = mesh.lowest[axis];
      params.highest[axis] = mesh.highest[axis];
      params.stored[axis] = stored_size()[axis];
      params.first_stored[axis] = distributed != nullptr ? mesh.lowest[axis] : 0;
    }
    store(self_force_, params.self_force);
    params.steps_per_charge = steps;
    params.charge_per_step = 1 / steps;
  });
}

void Pppm::make_room() {
  const std::size_t points = geryon::FftShape{stored_size()}.points();
  if (points >= std::size_t{1} << 31) throw Error("a PPPM mesh on one device must have fewer than 2^31 points");
  geryon::Device& device = context_.device();
  if (std::exchange(points_cleared_, points) != points) {
    device.reserve(density_, points * sizeof(std::int64_t));
    device.fill(density_, 0, points * sizeof(std::int64_t));
  }
  if (distributed != nullptr || (shape() == allocated_ && mesh.order == order_of_splines_)) return;
  device.assign(splines_, context_.format().reals(spline_records(mesh)));
  device.reserve(influence_, points * context_.format().real_bytes());
  device.reserve(spectrum_, shape().bytes());
  for (Buffer& field : fields_) device.reserve(field, shape().bytes());
  allocated_ = shape();
  order_of_splines_ = mesh.order;
  influence_source_ = {};
}

void Pppm::update_influence() {
  const std::array<double, 8> source{static_cast<double>(packed_.box_moves()),
                                     context_.format().length_unit,
                                     settings.slab_volfactor,
                                     settings.g_ewald,
                                     settings.scale,
                                     mesh.strength,
                                     mesh.alias_reach,
                                     1.0 * mesh.is_analytic};
  if (std::exchange(influence_source_, source) == source) return;
  const KernelParams launch = launch_params(ForceUpdate::overwrite, mesh.strength);
  const std::size_t points = shape().points();
  const KernelParams grid = mesh_params();
  kspace_kernel("find_influence")({points, 4.0 * static_cast<double>(points)}, launch, context_.status().for_reading(),
                                  grid, mesh.order, splines_, influence_);
  if (!mesh.is_analytic) return;
  kspace_kernel("sum_self_force")({points}, grid, splines_, influence_, self_force_sums_.prepare(points, 6));
  for (int k = 0; k < 6; ++k) {
    const double step = settings.edges()[k / 2] / mesh.size[k / 2] / context_.format().length_unit;
    self_force_[k] = 2 * M_PI * (k % 2 + 1) / step * self_force_sums_.read()[k];
  }
}

void Pppm::prepare() {
  if (static_cast<std::size_t>(atoms_.owned()) * mesh.order >= std::size_t{1} << 31) {
    throw Error("atoms times PPPM's order must stay below 2^31");
  }
  make_room();
  if (distributed == nullptr) {
    update_influence();
  } else if (mesh.is_analytic) {
    self_force_ = distributed->self_force();
    for (double& amplitude : self_force_) amplitude *= settings.scale * std::pow(context_.format().length_unit, 2);
  }
}

void Pppm::spread(const KernelParams& launch, const KernelParams& grid, const Buffer& positions,
                  const Buffer& charges) {
  const auto count = static_cast<std::size_t>(atoms_.owned());
  const double bytes = 28.0 * atoms_.owned() + 2 * static_cast<double>(shape().bytes());
  const int per_block = std::max(spreading_rounds * context_.block_size() / mesh.order, 1);
  context_.kernel("spread_charges", {"kernels/forces/kspace/pppm_spread.cl"}, {{"ORDER", mesh.order}})(
      {(count + per_block - 1) / per_block * context_.block_size(), bytes}, launch, context_.status().for_writing(),
      grid, per_block, positions, charges, density_);
}

void Pppm::sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                      Tallies tallies) {
  prepare();
  const KernelParams launch = launch_params(update);
  const KernelParams grid = mesh_params();
  // This may queue work of its own, which the spreading must follow.
  const Buffer& charges = packed_.charges();
  const auto solve = [&] {
    spread(launch, grid, positions, charges);
    distributed != nullptr ? solve_distributed(tallies) : solve_whole(launch, grid, tallies);
  };
  earlier ? context_.device().side_by_side(earlier, solve) : solve();
  atom_kernel("gather_forces")(
      {static_cast<std::size_t>(atoms_.owned()), 76.0 * atoms_.owned() + 2 * static_cast<double>(shape().bytes())},
      launch, context_.status().for_reading(), grid, positions, charges, fields_[0], fields_[1], forces);
  if (tallies == Tallies::per_atom) tally_atoms(launch, grid, positions);
}

void Pppm::send_bricks(Buffer& field, const std::vector<double>& first, const std::vector<double>& second,
                       double factor) {
  factor *= settings.scale * packed_.charge_scale() * context_.format().length_unit;
  std::vector<double> both(2 * std::max(first.size(), second.size()));
  for (std::size_t k = 0; k < first.size(); ++k) both[2 * k] = factor * first[k];
  for (std::size_t k = 0; k < second.size(); ++k) both[2 * k + 1] = factor * second[k];
  context_.device().assign(field, context_.format().reals(both));
}

void Pppm::solve_distributed(Tallies tallies) {
  const std::vector<std::int64_t> steps = context_.device().read<std::int64_t>(density_, points_cleared_);
  context_.device().fill(density_, 0, steps.size() * sizeof(std::int64_t));
  std::vector<double> charges(steps.begin(), steps.end());
  const double step = 1 / (steps_per_charge() * packed_.charge_scale());
  for (double& charge : charges) charge *= step;
  distributed_totals_ = distributed->solve(charges, tallies);
  if (mesh.is_analytic) return send_bricks(fields_[1], {}, distributed->tally_brick(0), 1);
  const double downhill = -context_.format().length_unit;
  send_bricks(fields_[0], distributed->gradient_brick(0), distributed->gradient_brick(1), downhill);
  send_bricks(fields_[1], distributed->gradient_brick(2), {}, downhill);
}

void Pppm::solve_whole(const KernelParams& launch, const KernelParams& grid, Tallies tallies) {
  geryon::Device& device = context_.device();
  const std::size_t points = shape().points();
  const auto mesh_bytes = static_cast<double>(shape().bytes());
  if (context_.ranks().size() > 1) {
    device.start_download(host_density_, density_, points * sizeof(std::int64_t));
    device.finish();
    context_.ranks().sum_exactly(reinterpret_cast<std::int64_t*>(host_density_.data()), points);
    device.start_upload(density_, host_density_, points * sizeof(std::int64_t));
  }
  kspace_kernel("take_density")({points, 3 * mesh_bytes}, grid, density_, spectrum_);
  device.fft(shape(), spectrum_);
  if (tallies != Tallies::none) {
    const std::size_t threads = (points + points_per_thread - 1) / points_per_thread;
    kspace_kernel("sum_mesh_energy")({threads, 1.5 * mesh_bytes}, launch, context_.status().for_reading(), grid,
                                     spectrum_, influence_, block_tallies_.prepare(threads, TALLY_COUNT));
  }
  kspace_kernel("solve_fields")({points, 3.5 * mesh_bytes}, launch, context_.status().for_reading(), grid, spectrum_,
                                influence_, mesh.is_analytic ? none_ : fields_[0], fields_[1]);
  if (!mesh.is_analytic) device.fft(shape(), fields_[0]);
  device.fft(shape(), fields_[1]);
}

// One transform yields two columns.
void Pppm::tally_atoms(const KernelParams& launch, const KernelParams& grid, const Buffer& positions) {
  for (int column = 0; column < TALLY_COUNT; column += 2) {
    if (distributed != nullptr) {
      send_bricks(fields_[1], distributed->tally_brick(column),
                  column + 1 < TALLY_COUNT ? distributed->tally_brick(column + 1) : std::vector<double>(), 1);
    } else {
      kspace_kernel("solve_tallies")({shape().points()}, launch, context_.status().for_reading(), grid, column,
                                     spectrum_, influence_, fields_[1]);
      context_.device().fft(shape(), fields_[1]);
    }
    atom_kernel("tally_charges")({static_cast<std::size_t>(atoms_.owned())}, launch, context_.status().for_reading(),
                                 grid, column, positions, packed_.charges(), atoms_.order.host_index, fields_[1],
                                 room_for_atom_tallies(Tallies::per_atom));
  }
}

}  // namespace mdaccel
