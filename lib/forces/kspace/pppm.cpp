#include "lib/forces/kspace/pppm.h"

#include <algorithm>
#include <utility>

#include "kernels/forces/kspace/records.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

// The sum of all charges' magnitudes takes about this many bits, so that no sum on the mesh overflows 64.
constexpr int bits_of_all_charge = 61;
// On a large mesh each thread of the energy's sum takes several points, since a block's reduction costs more than one.
constexpr std::size_t most_points_per_thread = 8;
// In a small system an atom has so many threads to gather its force, one for each plane of its stencil.
constexpr int planes_at_once = 8;
// A block spreads as many charges as keep its threads busy so many times. More leave too few blocks.
constexpr int spreading_rounds = 3;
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

int Pppm::threads_per_atom() const { return is_small() && mesh.order <= planes_at_once ? planes_at_once : 1; }

geryon::Kernel& Pppm::atom_kernel(const char* name) {
  return context_.kernel(
      name, {"kernels/forces/kspace/pppm_gather.cl"},
      {{"ORDER", mesh.order}, {"ANALYTIC", mesh.is_analytic}, {"THREADS_PER_ATOM", threads_per_atom()}});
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

bool Pppm::is_small() const { return long{planes_at_once} * atoms_.planned() <= context_.busy_threads(); }

bool Pppm::pairs_fields() const {
  return context_.device().transforms_pairs() && !mesh.is_analytic && distributed == nullptr &&
         shape().points() <= most_points_for_pairs;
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
    params.second_start = pairs_fields() ? static_cast<int>(shape().points()) : 0;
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
  if (distributed != nullptr) return;
  device.reserve(fields_[0], (pairs_fields() ? 2 : 1) * shape().bytes());
  device.reserve(second_field(), shape().bytes());
  if (shape() == allocated_ && mesh.order == order_of_splines_) return;
  device.assign(splines_, context_.format().reals(spline_records(mesh)));
  device.reserve(influence_, points * context_.format().real_bytes());
  device.reserve(spectrum_, shape().bytes());
  allocated_ = shape();
  order_of_splines_ = mesh.order;
  influence_source_ = {};
}

bool Pppm::renew_influence_source() {
  const std::array<double, 8> source{static_cast<double>(packed_.box_moves()),
                                     context_.format().length_unit,
                                     settings.slab_volfactor,
                                     settings.g_ewald,
                                     settings.scale,
                                     mesh.strength,
                                     mesh.alias_reach,
                                     1.0 * mesh.is_analytic};
  return std::exchange(influence_source_, source) != source;
}

void Pppm::find_self_force() {
  const KernelParams launch = launch_params(ForceUpdate::overwrite, mesh.strength);
  const std::size_t points = shape().points();
  const KernelParams grid = mesh_params();
  kspace_kernel("find_influence")({points, 4.0 * static_cast<double>(points)}, launch, context_.status().for_reading(),
                                  grid, mesh.order, splines_, influence_);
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
  if (!mesh.is_analytic) return;
  if (distributed == nullptr) {
    if (renew_influence_source()) find_self_force();
  } else {
    self_force_ = distributed->self_force();
    for (double& amplitude : self_force_) amplitude *= settings.scale * std::pow(context_.format().length_unit, 2);
  }
}

void Pppm::spread(const KernelParams& launch, const KernelParams& grid, const Buffer& positions,
                  const Buffer& charges) {
  const auto count = static_cast<std::size_t>(atoms_.owned());
  const double bytes = 28.0 * atoms_.owned() + 2 * static_cast<double>(shape().bytes());
  const int per_block = std::max((is_small() ? 1 : spreading_rounds) * context_.block_size() / mesh.order, 1);
  context_.kernel("spread_charges", {"kernels/forces/kspace/pppm_spread.cl"},
                  {{"ORDER", mesh.order}, {"IN_TILES", !is_small()}})(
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
  atom_kernel("gather_forces")({static_cast<std::size_t>(atoms_.owned()) * threads_per_atom(),
                                76.0 * atoms_.owned() + 2 * static_cast<double>(shape().bytes())},
                               launch, context_.status().for_reading(), grid, positions, charges, fields_[0],
                               second_field(), forces);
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
  if (mesh.is_analytic) return send_bricks(second_field(), {}, distributed->tally_brick(0), 1);
  const double downhill = -context_.format().length_unit;
  send_bricks(fields_[0], distributed->gradient_brick(0), distributed->gradient_brick(1), downhill);
  send_bricks(second_field(), distributed->gradient_brick(2), {}, downhill);
}

void Pppm::transform_density(const KernelParams& grid, Buffer& spectrum) {
  geryon::Device& device = context_.device();
  const std::size_t points = shape().points();
  const auto mesh_bytes = static_cast<double>(shape().bytes());
  if (context_.ranks().drivers() > 1) {
    device.start_download(host_density_, density_, points * sizeof(std::int64_t));
    device.finish();
    context_.ranks().sum_exactly(reinterpret_cast<std::int64_t*>(host_density_.data()), points);
    device.start_upload(density_, host_density_, points * sizeof(std::int64_t));
  }
  kspace_kernel("take_density")({points, 3 * mesh_bytes}, launch_params(ForceUpdate::overwrite, mesh.strength),
                                context_.status().for_reading(), grid, density_, spectrum, mesh.order, splines_,
                                renew_influence_source() ? influence_ : none_);
  device.fft(shape(), spectrum);
}

void Pppm::sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) {
  check_order(distributed == nullptr && !mesh.is_analytic, "groups interact on a whole mesh, with ik differentiation");
  const KernelParams launch = launch_params(ForceUpdate::add);
  const KernelParams grid = mesh_params();
  for (int set = 0; set < CHARGE_SETS; ++set) {
    context_.device().reserve(spectra_of_sets_[set], shape().bytes());
    spread(launch, grid, positions, charges[set]);
    transform_density(grid, spectra_of_sets_[set]);
  }
  const std::size_t points = shape().points();
  kspace_kernel("interact_on_mesh")(
      {points, 3.5 * static_cast<double>(shape().bytes())}, launch, context_.status().for_reading(), grid,
      context_.ranks().rank() == 0 ? static_cast<int>(points) : 0, influence_, spectra_of_sets_[0], spectra_of_sets_[1],
      spectra_of_sets_[2], interaction.prepare(points, INTERACTION_COUNT));
}

void Pppm::solve_whole(const KernelParams& launch, const KernelParams& grid, Tallies tallies) {
  geryon::Device& device = context_.device();
  const std::size_t points = shape().points();
  const auto mesh_bytes = static_cast<double>(shape().bytes());
  transform_density(grid, spectrum_);
  const Buffer& status = context_.status().for_reading();
  const Buffer& across = mesh.is_analytic ? none_ : fields_[0];
  if (tallies == Tallies::none) {
    kspace_kernel("solve_fields")({points, 3.5 * mesh_bytes}, launch, status, grid, spectrum_, influence_, across,
                                  second_field());
  } else {
    const std::size_t each = std::clamp<std::size_t>(points / context_.busy_threads(), 1, most_points_per_thread);
    const std::size_t threads = (points + each - 1) / each;
    kspace_kernel("solve_and_tally")({threads, 3.5 * mesh_bytes}, launch, status, grid, spectrum_, influence_, across,
                                     second_field(), block_tallies_.prepare(threads, TALLY_COUNT));
  }
  if (pairs_fields()) return device.fft(shape(), fields_[0], geryon::FftCount::pair);
  if (!mesh.is_analytic) device.fft(shape(), fields_[0]);
  device.fft(shape(), second_field());
}

// One transform yields two columns.
void Pppm::tally_atoms(const KernelParams& launch, const KernelParams& grid, const Buffer& positions) {
  for (int column = 0; column < TALLY_COUNT; column += 2) {
    if (distributed != nullptr) {
      send_bricks(second_field(), distributed->tally_brick(column),
                  column + 1 < TALLY_COUNT ? distributed->tally_brick(column + 1) : std::vector<double>(), 1);
    } else {
      kspace_kernel("solve_tallies")({shape().points()}, launch, context_.status().for_reading(), grid, column,
                                     spectrum_, influence_, second_field());
      context_.device().fft(shape(), second_field());
    }
    atom_kernel("tally_charges")({static_cast<std::size_t>(atoms_.owned()) * threads_per_atom()}, launch,
                                 context_.status().for_reading(), grid, column, positions, packed_.charges(),
                                 atoms_.order.host_index, second_field(), room_for_atom_tallies(Tallies::per_atom));
  }
}

}  // namespace mdaccel
