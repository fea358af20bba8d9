#include "lib/forces/kspace/pppm.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// The sum of all charges' magnitudes takes about this many bits, so that no sum on the mesh overflows 64.
constexpr int bits_of_all_charge = 61;
// Beside floats, one charge must also stay well within 60 bits; see kernels/forces/kspace/pppm_shares.h.
constexpr int bits_beside_floats = 58;
// In a small system an atom has so many threads to gather its force, one for each plane of its stencil.
constexpr int planes_at_once = 8;
// A block spreads as many charges as keep its threads busy so many times. More leave too few blocks.
constexpr int spreading_rounds = 3;
// So many bytes of local memory are left beside the tile of kernels/forces/kspace/pppm_spread.cl.
constexpr int room_for_footprints = 8000;

}  // namespace

int Pppm::threads_per_atom() const { return is_small() && mesh.order <= planes_at_once ? planes_at_once : 1; }

geryon::Kernel& Pppm::atom_kernel(const char* name) {
  return context_.kernel(
      name, {"kernels/forces/kspace/pppm_gather.cl"},
      {{"ORDER", mesh.order}, {"ANALYTIC", mesh.is_analytic}, {"THREADS_PER_ATOM", threads_per_atom()}});
}

double Pppm::steps_per_charge() {
  const double all_charge = atoms_.sum_of_charge_sizes() * packed_.charge_scale();
  const int bits = context_.format().precision == Precision::full ? bits_of_all_charge : bits_beside_floats;
  // A float must hold the step too.
  return std::ldexp(1.0, std::min(bits - (all_charge > 0 ? std::ilogb(all_charge) : 0), 120));
}

MeshBrick Pppm::stored() const {
  if (!has_brick()) return {{}, {mesh.size[0], mesh.size[1], mesh.size[2]}};
  if (distributed == nullptr) return MeshBricks::brick_for(mesh);
  MeshBrick brick{};
  for (int axis = 0; axis < 3; ++axis) {
    brick.first[axis] = mesh.lowest[axis];
    brick.size[axis] = mesh.highest[axis] - mesh.lowest[axis] + 1;
  }
  return brick;
}

bool Pppm::is_small() const { return long{planes_at_once} * atoms_.planned() <= context_.busy_threads(); }

KernelParams Pppm::mesh_params(int second_start) {
  const BoxMatrix edges = settings.edges();
  const MeshBrick brick = stored();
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
      params.stored[axis] = brick.size[axis];
      params.first_stored[axis] = brick.first[axis];
    }
    store(self_force_, params.self_force);
    params.second_start = second_start;
    params.steps_per_charge = steps;
    params.charge_per_step = 1 / steps;
  });
}

MeshParams Pppm::solver_params() {
  return {launch_params(ForceUpdate::overwrite, mesh.strength), mesh_params(solver_.second_start())};
}

void Pppm::prepare_brick() {
  const MeshBrick brick = stored();
  const bool is_as_planned = std::memcmp(&brick, &planned_brick_, sizeof(brick)) == 0;
  // Where the host supplies the ghosts, one rank may load its atoms without the others.
  if (packed_.halo() != nullptr && std::exchange(generation_of_bricks_, atoms_.generation()) == atoms_.generation())
    return check_order(is_as_planned, "a rank's part of the mesh changes only with a load of the atoms");
  if (distributed == nullptr) bricks_.plan(mesh);
  if (is_as_planned) return;
  const std::size_t points = MeshBricks::points_of(planned_brick_ = brick);
  if (points >= std::size_t{1} << 30) throw Error("a rank's part of PPPM's mesh must have fewer than 2^30 points");
  context_.device().reserve(brick_density_, points * sizeof(std::int64_t));
  context_.device().fill(brick_density_, 0, points * sizeof(std::int64_t));
}

void Pppm::find_self_force() {
  self_force_ = {};
  // All ranks find the steps of charge together.
  const MeshParams params = solver_params();
  if (solves_mesh()) std::copy_n(solver_.sum_self_force(params).begin(), 6, self_force_.begin());
  if (has_brick()) context_.ranks().sum(self_force_.data(), self_force_.size());
  for (int harmonic = 0; harmonic < 6; ++harmonic) {
    const int axis = harmonic / 2;
    const double step = settings.edges()[axis] / mesh.size[axis] / context_.format().length_unit;
    self_force_[harmonic] *= 2 * M_PI * (harmonic % 2 + 1) / step;
  }
}

void Pppm::prepare() {
  if (static_cast<std::size_t>(atoms_.owned()) * mesh.order >= std::size_t{1} << 31) {
    throw Error("atoms times PPPM's order must stay below 2^31");
  }
  if (has_brick()) prepare_brick();
  if (distributed != nullptr) {
    if (mesh.is_analytic) self_force_ = distributed->self_force();
    for (double& amplitude : self_force_) amplitude *= settings.scale * std::pow(context_.format().length_unit, 2);
    return;
  }
  if (solves_mesh()) solver_.make_room();
  const decltype(influence_source_) source{static_cast<double>(packed_.box_moves()),
                                           context_.format().length_unit,
                                           static_cast<double>(context_.format().real_bytes()),
                                           settings.slab_volfactor,
                                           settings.g_ewald,
                                           settings.scale,
                                           mesh.strength,
                                           mesh.alias_reach,
                                           1.0 * mesh.is_analytic,
                                           1.0 * mesh.order,
                                           1.0 * mesh.size[0],
                                           1.0 * mesh.size[1],
                                           1.0 * mesh.size[2]};
  const bool has_changed = std::exchange(influence_source_, source) != source;
  if (has_changed) solver_.forget_influence();
  if (mesh.is_analytic && (has_brick() ? context_.ranks().any(has_changed) : has_changed)) find_self_force();
}

void Pppm::spread(const Buffer& positions, const Buffer& charges) {
  const auto count = static_cast<std::size_t>(atoms_.owned());
  const double bytes = 28.0 * atoms_.owned() + 16 * static_cast<double>(MeshBricks::points_of(stored()));
  // A Footprint has its weights, a share and three indices.
  const int footprint_bytes = 3 * mesh.order * static_cast<int>(context_.format().real_bytes()) + 24;
  const int per_block = std::clamp((is_small() ? 1 : spreading_rounds) * context_.block_size() / mesh.order, 1,
                                   room_for_footprints / footprint_bytes);
  context_.kernel("spread_charges", {"kernels/forces/kspace/pppm_spread.cl"},
                  {{"ORDER", mesh.order}, {"IN_TILES", !is_small()}, {"ATOMS_PER_BLOCK", per_block}})(
      {(count + per_block - 1) / per_block * context_.block_size(), bytes}, launch_params(ForceUpdate::overwrite),
      context_.status().for_writing(), mesh_params(), positions, charges,
      has_brick() ? brick_density_ : solver_.density());
  if (has_brick() && distributed == nullptr) bricks_.collect(brick_density_, solver_.density());
}

void Pppm::solve_on_device(Tallies tallies) {
  if (solves_mesh()) return solver_.solve(solver_params(), tallies != Tallies::none ? &block_tallies_ : nullptr);
  if (tallies != Tallies::none) block_tallies_.prepare(0, TALLY_COUNT);
}

Pppm::FieldMeshes Pppm::fetch_fields() {
  if (!has_brick()) return {solver_.first_field(), solver_.second_field(), solver_.second_start()};
  if (distributed == nullptr) {
    mesh.is_analytic
        ? bricks_.hand_out(solver_.second_field(), nullptr, 0, brick_fields_)
        : bricks_.hand_out(solver_.first_field(), &solver_.second_field(), solver_.second_start(), brick_fields_);
  } else if (mesh.is_analytic) {
    send_bricks({{}, distributed->tally_brick(0)}, 1);
  } else {
    send_bricks({distributed->gradient_brick(0), distributed->gradient_brick(1), distributed->gradient_brick(2), {}},
                -context_.format().length_unit);
  }
  return {brick_fields_, brick_fields_, static_cast<int>(MeshBricks::points_of(stored()))};
}

const Buffer& Pppm::fetch_tally_fields(int column) {
  if (distributed != nullptr) {
    send_bricks({distributed->tally_brick(column),
                 column + 1 < TALLY_COUNT ? distributed->tally_brick(column + 1) : std::vector<double>()},
                1);
    return brick_fields_;
  }
  if (solves_mesh()) solver_.solve_tallies(solver_params(), column);
  if (!has_brick()) return solver_.second_field();
  bricks_.hand_out(solver_.second_field(), nullptr, 0, brick_fields_);
  return brick_fields_;
}

void Pppm::sum_kspace(const Work& earlier, const Buffer& positions, Buffer& forces, ForceUpdate update,
                      Tallies tallies) {
  prepare();
  // These may queue work of their own, or ask the other ranks, which must not happen beside the earlier work.
  const Buffer& charges = summed_charges();
  steps_per_charge();
  // Tiles would take the L1 cache for local memory, and a pair loop beside them would not get it back.
  if (earlier && !has_brick() && is_small()) {
    context_.device().side_by_side(earlier, [&] {
      spread(positions, charges);
      solve_on_device(tallies);
    });
  } else {
    // A rank without atoms has no earlier work, and so solves the mesh while the others do theirs.
    spread(positions, charges);
    if (earlier) earlier();
    distributed != nullptr ? solve_distributed(tallies) : solve_on_device(tallies);
  }

  const KernelParams launch = launch_params(update);
  const FieldMeshes fields = fetch_fields();
  const KernelParams grid = mesh_params(fields.second_start);
  const std::size_t threads = static_cast<std::size_t>(atoms_.owned()) * threads_per_atom();
  const auto field_bytes = static_cast<double>(4 * context_.format().real_bytes() * MeshBricks::points_of(stored()));
  atom_kernel("gather_forces")({threads, 76.0 * atoms_.owned() + field_bytes}, launch, context_.status().for_reading(),
                               grid, positions, charges, fields.first, fields.second, forces);
  // One transform yields two columns.
  for (int column = 0; tallies == Tallies::per_atom && column < TALLY_COUNT; column += 2) {
    const Buffer& potentials = fetch_tally_fields(column);
    atom_kernel("tally_charges")({threads}, launch, context_.status().for_reading(), grid, column, positions, charges,
                                 atoms_.order.host_index, potentials, room_for_atom_tallies(Tallies::per_atom));
  }
}

void Pppm::send_bricks(const std::vector<std::vector<double>>& bricks, double factor) {
  factor *= settings.scale * packed_.charge_scale() * context_.format().length_unit;
  const std::size_t points = MeshBricks::points_of(stored());
  std::vector<double> all(bricks.size() * points);
  for (std::size_t part = 0; part < bricks.size(); ++part) {
    for (std::size_t k = 0; k < bricks[part].size(); ++k)
      all[2 * (part / 2 * points + k) + part % 2] = factor * bricks[part][k];
  }
  context_.device().assign(brick_fields_, context_.format().reals(all));
}

void Pppm::solve_distributed(Tallies tallies) {
  geryon::Device& device = context_.device();
  const std::vector<std::int64_t> steps = device.read<std::int64_t>(brick_density_, MeshBricks::points_of(stored()));
  device.fill(brick_density_, 0, steps.size() * sizeof(std::int64_t));
  std::vector<double> charges(steps.begin(), steps.end());
  const double step = 1 / (steps_per_charge() * packed_.charge_scale());
  for (double& charge : charges) charge *= step;
  distributed_totals_ = distributed->solve(charges, tallies);
  if (tallies == Tallies::none) return;
  // Barostats, minimizers and samples read the totals on the device, where they count for the first rank.
  std::vector<double> totals{distributed_totals_.energy};
  totals.insert(totals.end(), distributed_totals_.virial.begin(), distributed_totals_.virial.end());
  const bool is_first = context_.ranks().rank() == 0;
  Buffer& room = block_tallies_.prepare(is_first ? 1 : 0, TALLY_COUNT);
  if (is_first) device.assign(room, context_.format().accums(totals));
}

void Pppm::sum_sets(const Buffer& positions, const ChargeSets& charges, BlockSums& interaction) {
  check_order(distributed == nullptr && !mesh.is_analytic, "groups interact on a whole mesh, with ik differentiation");
  for (int set = 0; set < CHARGE_SETS; ++set) {
    spread(positions, charges[set]);
    if (solves_mesh()) solver_.keep_as_set(solver_params(), set);
  }
  solves_mesh() ? solver_.sum_sets(solver_params(), interaction) : void(interaction.prepare(0, INTERACTION_COUNT));
}

}  // namespace mdaccel
