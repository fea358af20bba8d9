#include "lib/forces/kspace/kspace_force.h"

#include <utility>

#include "kernels/forces/kspace/records.h"
#include "lib/core/error.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel {

BoxMatrix Electrostatics::edges() const {
  BoxMatrix matrix = edges_of(box);
  matrix[2] *= slab_volfactor;
  return matrix;
}

double Electrostatics::volume() const {
  const BoxMatrix matrix = edges();
  return matrix[0] * matrix[1] * matrix[2];
}

std::array<double, INTERACTION_COUNT> Electrostatics::slab_interaction(const std::vector<double>& moments,
                                                                       double length_unit) const {
  if (!removes_slab_dipole) return {};
  const double strength = 2 * M_PI * scale * std::pow(length_unit, 3) / volume();
  const double height = edges()[2] / length_unit;
  const auto energy = [&](const double* a, const double* b) {
    return strength * (a[1] * b[1] - (a[0] * b[2] + b[0] * a[2]) / 2 - a[0] * b[0] * height * height / 12);
  };
  const double* first = moments.data();
  const double* second = first + 3;
  const double* both = first + 6;
  return {2 * energy(first, second) - energy(both, both), 0, 0,
          -2 * strength * (first[0] * second[1] - second[0] * first[1]) / length_unit};
}

VirtualSites& KSpaceForce::use_virtual_sites() {
  return virtual_sites_ ? *virtual_sites_ : virtual_sites_.emplace(context_, atoms_, packed_);
}

KernelParams KSpaceForce::launch_params(ForceUpdate update, double strength) const {
  const double unit = context_.format().length_unit;
  return context_.format().params<KSpaceLaunch>([&](auto& params) {
    params.length_unit = unit;
    params.per_slab_volfactor = 1 / settings.slab_volfactor;
    params.strength = strength * settings.scale * 4 * M_PI;
    params.slot = context_.status().slot();
    params.gaussian_width = std::pow(2 * settings.g_ewald * unit, -2);
    params.atoms = atoms_.owned();
    params.adds_to_forces = update == ForceUpdate::add;
    params.has_z_force = settings.has_z_force;
  });
}

const Buffer& KSpaceForce::summed_charges() {
  const Buffer& packed = packed_.charges();
  if (!settings.small_charge) return packed;
  const bool chooses = std::exchange(sorts_at_choice_, packed_.sorts()) != packed_.sorts();
  if (std::exchange(version_of_kept_, atoms_.charges.version()) != atoms_.charges.version() || chooses) {
    const auto count = static_cast<std::size_t>(atoms_.owned());
    const NumberFormat& format = context_.format();
    context_.device().reserve(takes_part_, count * sizeof(int));
    context_.device().reserve(kept_charges_, count * format.accum_bytes());
    context_.device().reserve(kept_packed_charges_, count * format.real_bytes());
    context_.unitless_kernel("keep_large_charges", "kernels/forces/kspace/small_charges.cl")(
        {count}, atoms_.owned(), chooses ? 1 : 0, format.accums({*settings.small_charge}), atoms_.order.host_index,
        atoms_.charges.on_device(Access::read), packed, takes_part_, kept_charges_, kept_packed_charges_);
  }
  return kept_packed_charges_;
}

const Buffer& KSpaceForce::unscaled_charges() {
  if (!settings.small_charge) return atoms_.charges.on_device(Access::read);
  summed_charges();
  return kept_charges_;
}

void KSpaceForce::compute_after(const Work& earlier, Buffer& forces, ForceUpdate update, Tallies tallies) {
  if (virtual_sites_) virtual_sites_->move();
  const Buffer& positions = virtual_sites_ ? virtual_sites_->positions() : atoms_.positions.on_device(Access::read);
  Buffer& charge_forces = virtual_sites_ ? virtual_sites_->forces() : forces;
  if (settings.removes_slab_dipole) measure_slab(positions);
  sum_kspace(earlier, positions, charge_forces, virtual_sites_ ? ForceUpdate::overwrite : update, tallies);
  const bool per_atom = tallies == Tallies::per_atom;
  if (virtual_sites_ && per_atom) virtual_sites_->spread_tallies(atom_tallies_);
  if (settings.removes_slab_dipole || per_atom) {
    correct(settings.removes_slab_dipole ? charge_forces : none_, per_atom ? atom_tallies_ : none_);
  }
  if (virtual_sites_) virtual_sites_->spread_forces(forces, update);
}

void KSpaceForce::sum_between(const GroupPair& groups, BlockSums& interaction, BlockSums& moments) {
  check_order(!virtual_sites_, "groups interact through charges that sit on their atoms");
  const auto threads = static_cast<std::size_t>(atoms_.owned());
  const Buffer& charges = summed_charges();
  const Buffer& positions = atoms_.positions.on_device(Access::read);
  for (Buffer& set : charge_sets_) context_.device().reserve(set, threads * context_.format().real_bytes());
  context_.kernel("select_charges", {"kernels/forces/kspace/group_charges.cl"})(
      {threads}, atoms_.owned(), groups, positions, atoms_.order.host_index, atoms_.groups.on_device(Access::read),
      charges, charge_sets_[0], charge_sets_[1], charge_sets_[2], moments.prepare(threads, CHARGE_MOMENTS));
  sum_sets(positions, charge_sets_, interaction);
}

void KSpaceForce::measure_slab(const Buffer& positions) {
  const auto threads = static_cast<std::size_t>(atoms_.owned());
  context_.kernel("sum_charge_moments", {"kernels/forces/kspace/charge_corrections.cl"})(
      {threads}, atoms_.owned(), positions, atoms_.positions.on_device(Access::read), atoms_.order.host_index,
      unscaled_charges(), moments_.prepare(threads, 2));
  const double unit = context_.format().length_unit;
  std::vector<double> moments = moments_.read();
  context_.ranks().sum(moments.data(), moments.size());
  dipole_ = unit * moments[0];
  second_moment_ = unit * unit * moments[1];
}

std::array<double, 2> KSpaceForce::self_energy() const {
  const double g = settings.g_ewald;
  return {-coulomb_constant() * g / std::sqrt(M_PI), -coulomb_constant() * M_PI * settings.net_charge / (2 * g * g)};
}

double KSpaceForce::slab_energy() const {
  if (!settings.removes_slab_dipole) return 0;
  const double net = settings.net_charge;
  return 2 * M_PI * coulomb_constant() / settings.volume() *
         (dipole_ * dipole_ - net * second_moment_ - std::pow(net * settings.edges()[2], 2) / 12);
}

void KSpaceForce::correct(const Buffer& forces, const Buffer& atom_tallies) {
  const double slab = settings.removes_slab_dipole ? 2 * M_PI * coulomb_constant() / settings.volume() : 0;
  const double net = settings.net_charge;
  const double with_itself = self_energy()[0];
  const double with_background = self_energy()[1];
  const std::array<double, 4> energy{with_itself,
                                     -slab * (second_moment_ / 2 + net * std::pow(settings.edges()[2], 2) / 12),
                                     slab * dipole_, -slab * net / 2};
  const KernelParams correction = context_.format().params<ChargeCorrection>([&](auto& p) {
    store(energy, p.energy);
    store(std::array{-2 * slab * dipole_, 2 * slab * net}, p.force);
    p.background = with_background / (settings.slab_volfactor * std::pow(context_.format().length_unit, 3));
    p.atoms = atoms_.owned();
  });
  context_.kernel("correct_charges", {"kernels/forces/kspace/charge_corrections.cl"})(
      {static_cast<std::size_t>(atoms_.owned())}, correction, atoms_.positions.on_device(Access::read),
      atoms_.order.host_index, unscaled_charges(), forces, atom_tallies, context_.status().for_reading());
}

TermTotals KSpaceForce::totals() {
  TermTotals sums = ForceTerm::totals();
  sums.energy = context_.ranks().sum_of(sums.energy);
  context_.ranks().sum(sums.virial.data(), sums.virial.size());
  const auto [with_itself, with_background] = self_energy();
  sums.energy +=
      with_itself * settings.sum_of_squared_charges + with_background / settings.volume() * settings.net_charge;
  return sums;
}

}  // namespace mdaccel
