#include "lib/long_range_force.h"

#include "lib/box_geometry.h"

namespace mdaccel {

Triangle Electrostatics::edges() const {
  Triangle matrix = edges_of(box);
  matrix[2] *= headroom;
  return matrix;
}

double Electrostatics::volume() const {
  const Triangle matrix = edges();
  return matrix[0] * matrix[1] * matrix[2];
}

ChargeSites& LongRangeForce::displace_charges() {
  return displaced_ ? *displaced_ : displaced_.emplace(context_, atoms_, sites_);
}

Record LongRangeForce::cell(bool adds, double strength) const {
  const double unit = context_.format().length_unit;
  Box stretched = settings.box;
  stretched.high[2] = stretched.low[2] + settings.edges()[2];
  return context_.format().record<Reciprocal>([&](auto& record) {
    for (int axis = 0; axis < 3; ++axis) CoordScale(unit).store(settings.box.low[axis], record.origin[axis]);
    store(per_length({unit, unit, unit, 0, 0, 0}, stretched), record.inverse);
    record.strength = strength * settings.scale * 4 * M_PI * unit * unit * unit / settings.volume();
    record.gaussian_width = std::pow(2 * settings.splitting * unit, -2);
    record.atoms = atoms_.owned();
    record.adds_to_forces = adds;
    record.pulls_along_z = settings.pulls_along_z;
  });
}

void LongRangeForce::compute_after(const Work& earlier, Buffer& forces, bool adds, Tallies tallies) {
  if (displaced_) displaced_->move();
  const Buffer& positions = displaced_ ? displaced_->positions() : atoms_.positions.on_device(Access::read);
  Buffer& pulls = displaced_ ? displaced_->pulls() : forces;
  if (settings.removes_slab_dipole) measure_slab(positions);
  sum_waves(earlier, positions, pulls, adds && !displaced_, tallies);
  const bool per_atom = tallies == Tallies::per_atom;
  if (displaced_ && per_atom) displaced_->share_tallies(atom_tallies_);
  if (settings.removes_slab_dipole || per_atom) {
    correct(settings.removes_slab_dipole ? pulls : none_, per_atom ? atom_tallies_ : none_);
  }
  if (displaced_) displaced_->share_pulls(forces, adds);
}

void LongRangeForce::measure_slab(const Buffer& positions) {
  const auto threads = static_cast<std::size_t>(atoms_.owned());
  context_.kernel("sum_charge_moments", {"kernels/charge_corrections.cl"})(
      {threads}, atoms_.owned(), positions, atoms_.positions.on_device(Access::read), atoms_.order.host_index,
      atoms_.charges.on_device(Access::read), moments_.prepare(threads, 2));
  const double unit = context_.format().length_unit;
  std::vector<double> moments = moments_.read();
  context_.ranks().sum(moments.data(), moments.size());
  dipole_ = unit * moments[0];
  second_moment_ = unit * unit * moments[1];
}

std::array<double, 2> LongRangeForce::self_energy() const {
  const double g = settings.splitting;
  return {-coulomb_constant() * g / std::sqrt(M_PI),
          -coulomb_constant() * M_PI * settings.net_charge / (2 * g * g * settings.volume())};
}

// The slab's terms are Yeh and Berkowitz's, as Ballenegger, Arnold and Cerda extended them to a net charge.
double LongRangeForce::slab_energy() const {
  if (!settings.removes_slab_dipole) return 0;
  const double net = settings.net_charge;
  return 2 * M_PI * coulomb_constant() / settings.volume() *
         (dipole_ * dipole_ - net * second_moment_ - std::pow(net * settings.edges()[2], 2) / 12);
}

void LongRangeForce::correct(const Buffer& forces, const Buffer& atom_tallies) {
  const double slab = settings.removes_slab_dipole ? 2 * M_PI * coulomb_constant() / settings.volume() : 0;
  const double net = settings.net_charge;
  const auto [with_itself, with_background] = self_energy();
  const std::array<double, 4> energy{
      with_itself, with_background - slab * (second_moment_ / 2 + net * std::pow(settings.edges()[2], 2) / 12),
      slab * dipole_, -slab * net / 2};
  const Record correction = context_.format().record<ChargeCorrection>([&](auto& p) {
    store(energy, p.energy);
    store(std::array{-2 * slab * dipole_, 2 * slab * net}, p.force);
    p.atoms = atoms_.owned();
  });
  context_.kernel("correct_charges", {"kernels/charge_corrections.cl"})(
      {static_cast<std::size_t>(atoms_.owned())}, correction, atoms_.positions.on_device(Access::read),
      atoms_.order.host_index, atoms_.charges.on_device(Access::read), forces, atom_tallies);
}

TermTotals LongRangeForce::totals() {
  TermTotals sums = ForceTerm::totals();
  const auto [with_itself, with_background] = self_energy();
  sums.energy += with_itself * settings.sum_of_squared_charges + with_background * settings.net_charge;
  return sums;
}

}  // namespace mdaccel
