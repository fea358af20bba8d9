#include "lib/methods/shake_constraints.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

constexpr const char* rattle_file = "kernels/methods/rattle.cl";

}  // namespace

LocalTopology::Layout ShakeConstraints::layout() const {
  const auto first = static_cast<int>(vector_bytes() / sizeof(int));
  return {static_cast<int>(context_.format().params<ShakeCluster>([](auto&) {}).size() / sizeof(int)), first, first, 4};
}

std::vector<int> ShakeConstraints::rows_of(const std::vector<HostShakeCluster>& clusters) const {
  const std::size_t width = layout().width;
  std::vector<int> rows(clusters.size() * width);
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    const KernelParams row = context_.format().params<ShakeCluster>([&](auto& c) {
      std::copy_n(clusters[k].distance, 3, c.distance);
      std::copy_n(clusters[k].atom, 4, c.atom);
      c.has_angle = clusters[k].has_angle;
    });
    std::memcpy(&rows[k * width], row.data(), row.size());
  }
  return rows;
}

void ShakeConstraints::set_clusters(const std::vector<HostShakeCluster>& clusters) {
  count_ = clusters.size();
  generation_of_clusters_ = atoms_.generation();
  context_.device().assign(clusters_, rows_of(clusters));
}

std::vector<int> ShakeConstraints::set_local_clusters(const std::vector<HostShakeCluster>& clusters) {
  local_.load(layout(), rows_of(clusters));
  return take_local_clusters();
}

std::vector<int> ShakeConstraints::follow_migration() {
  local_.follow_migration();
  return take_local_clusters();
}

std::vector<int> ShakeConstraints::take_local_clusters() {
  count_ = local_.linked_count();
  knows_owners_ = false;
  generation_of_clusters_ = atoms_.generation();
  return local_.missing();
}

geryon::Kernel& ShakeConstraints::shake_kernel(const char* name, Tallies tallies) {
  return context_.kernel(name, {"kernels/methods/shake.cl"}, {{"TALLIES", tallies != Tallies::none}});
}

template <typename Fill>
KernelParams ShakeConstraints::launch_with(const Fill& fill) {
  check_order(generation_of_clusters_ == atoms_.generation(), "clusters are set again after each load of the atoms");
  return context_.format().params<ShakeLaunch>([&](auto& p) {
    p.clusters = static_cast<int>(count_);
    p.owned = atoms_.owned();
    p.mass_is_per_atom = atoms_.mass_is_per_atom();
    p.slot = context_.status().slot();
    fill(p);
  });
}

const Buffer& ShakeConstraints::masses() {
  return atoms_.mass_is_per_atom() ? atoms_.masses.with_remote() : atoms_.masses.on_device(Access::read);
}

void ShakeConstraints::share(Buffer& forces) {
  if (Halo* halo = packed_.halo()) halo->share(forces, vector_bytes(), Halo::Order::device);
}

Buffer& ShakeConstraints::room_for_changes() {
  if (packed_.halo() == nullptr) return remote_changes_;
  const std::size_t bytes = (atoms_.total() - atoms_.owned()) * vector_bytes();
  context_.device().reserve(remote_changes_, bytes);
  context_.device().fill(remote_changes_, 0, bytes);
  return remote_changes_;
}

void ShakeConstraints::return_changes(Buffer& vectors) {
  if (Halo* halo = packed_.halo()) halo->return_sums(remote_changes_, 0, vectors, {3, Halo::Order::device});
}

void ShakeConstraints::use(const Method& method) {
  program_.add(std::make_unique<PlainStage>([this, method] { method_ = method; }));
}

void ShakeConstraints::compute(Buffer& forces, ForceUpdate update, Tallies tallies) {
  check_order(update == ForceUpdate::add, "SHAKE follows the other forces");
  const Buffer& atom_tallies = room_for_atom_tallies(tallies);
  if (tallies == Tallies::per_atom) context_.device().fill(atom_tallies_, 0, receivers() * tally_bytes());
  // As in LAMMPS, the restraints leave these at 0.
  if (&room_for_centroid_virials(tallies) != &none_)
    context_.device().fill(centroid_virials_, 0, receivers() * centroid_bytes());
  if (const auto* step = std::get_if<Step>(&method_)) {
    constrain(*step, forces, atom_tallies, tallies);
  } else {
    restrain(std::get<Restraint>(method_), forces, atom_tallies);
  }
  return_changes(forces);
}

// Here and below, whatever may exchange comes before the launch, whose arguments have no order.
void ShakeConstraints::constrain(const Step& step, Buffer& forces, const Buffer& atom_tallies, Tallies tallies) {
  const KernelParams launch = launch_with([&](auto& p) {
    p.timestep = step.timestep;
    p.drift_per_acceleration = step.drift_per_acceleration;
    p.tolerance = step.tolerance;
    p.most_iterations = step.most_iterations;
  });
  const Buffer& positions = packed_.positions();
  const Buffer& velocities = atoms_.velocities.with_remote();
  const Buffer& mass = masses();
  share(forces);
  shake_kernel("shake", tallies)(size(), launch, clusters(), packed_.device_index(), positions, velocities,
                                 packed_.of_atoms(), mass, forces, room_for_changes(), atom_tallies,
                                 room_for_centroid_virials(tallies), room_for_totals(tallies, count_, TALLY_COUNT),
                                 context_.status().for_writing());
}

void ShakeConstraints::restrain(const Restraint& restraint, Buffer& forces, const Buffer& atom_tallies) {
  const KernelParams launch = launch_with([&](auto& p) { p.stiffness = restraint.stiffness; });
  const Buffer& positions = packed_.positions();
  const Buffer& mass = masses();
  context_.kernel("restrain_clusters", {"kernels/methods/cluster_restraints.cl"})(
      size(), launch, clusters(), packed_.device_index(), positions, packed_.of_atoms(), mass, forces,
      room_for_changes(), atom_tallies, room_for_totals(Tallies::totals, count_, TALLY_COUNT),
      context_.status().for_reading());
}

void ShakeConstraints::correct_velocities(double half_kick) {
  atoms_.forces.claim(Access::read);
  atoms_.velocities.claim(Access::modify);
  program_.add(std::make_unique<PlainStage>([this, half_kick] { launch_rattle(half_kick); }));
}

const Buffer& ShakeConstraints::owners() {
  Halo* halo = packed_.halo();
  if (halo == nullptr) return none_;
  if (std::exchange(knows_owners_, true)) return owners_;
  context_.device().reserve(owners_, atoms_.total() * sizeof(int));
  context_.kernel("name_owner", {rattle_file})({static_cast<std::size_t>(atoms_.owned())}, atoms_.owned(),
                                               context_.ranks().rank(), owners_);
  halo->share(owners_, sizeof(int), Halo::Order::host);
  return owners_;
}

void ShakeConstraints::launch_rattle(double half_kick) {
  const KernelParams launch = launch_with([&](auto& p) { p.half_kick = half_kick; });
  const Buffer& positions = packed_.positions();
  atoms_.velocities.with_remote();
  Buffer& velocities = atoms_.velocities.on_device(Access::modify);
  const Buffer& mass = masses();
  Buffer& forces = atoms_.forces.on_device(Access::read);
  share(forces);
  const Buffer& ranks = owners();
  context_.kernel("rattle", {rattle_file})(size(), launch, clusters(), packed_.device_index(), positions, velocities,
                                           packed_.of_atoms(), mass, forces, ranks, room_for_changes(),
                                           context_.status().for_writing());
  return_changes(velocities);
}

const Buffer& ShakeConstraints::find_centers_of_mass(int group_bits) {
  program_.add(std::make_unique<PlainStage>([this, group_bits] { launch_centers(group_bits); }));
  return centers_of_mass_;
}

void ShakeConstraints::launch_centers(int group_bits) {
  constexpr int columns = 4;
  const KernelParams launch = launch_with([&](auto& p) { p.group_bits = group_bits; });
  const Buffer& positions = packed_.positions();
  const Buffer& mass = masses();
  const Buffer& groups = group_bits != 0 ? atoms_.groups.with_remote() : none_;
  const std::size_t bytes = atoms_.total() * (columns * context_.format().accum_bytes());
  context_.device().reserve(centers_of_mass_, bytes);
  context_.device().fill(centers_of_mass_, 0, bytes);
  context_.kernel("center_clusters", {"kernels/methods/cluster_centers.cl"})(
      size(), launch, clusters(), packed_.device_index(), positions, packed_.of_atoms(), mass, groups, centers_of_mass_,
      context_.status().for_reading());
  if (Halo* halo = packed_.halo()) halo->return_sums(centers_of_mass_, {columns, Halo::Order::host});
}

std::vector<double> ShakeConstraints::outlines() {
  const Buffer places = context_.device().allocate(4 * count_ * vector_bytes());
  shake_kernel("outline_clusters", Tallies::totals)({count_}, static_cast<int>(count_), context_.status().for_reading(),
                                                    clusters(), packed_.device_index(), packed_.positions(), places);
  return context_.read_numbers(places, 12 * count_, context_.format().precision == Precision::single);
}

std::vector<int> ShakeConstraints::centers() {
  const LocalTopology::Layout row = layout();
  const std::vector<int> rows = context_.device().read<int>(clusters(), count_ * row.width);
  std::vector<int> firsts(count_);
  for (std::size_t k = 0; k < count_; ++k) firsts[k] = rows[k * row.width + row.owner];
  return firsts;
}

}  // namespace mdaccel
