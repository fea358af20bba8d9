#include "lib/forces/pair/embedded_atom_force.h"

#include <algorithm>
#include <cmath>

namespace mdaccel {

AtomArray::Locator mirror_in(std::vector<double>& values, const Atoms& atoms, std::size_t width) {
  return [&values, &atoms, width] {
    values.resize(atoms.total() * width);
    return values.data();
  };
}

KernelParams parameters_of_all_types(const PairPotential& potential, const NumberFormat& format) {
  KernelParams all;
  for (int type = 0; type < potential.type_count(); ++type) append(all, potential.type_parameters(type, format));
  return all;
}

EmbeddedAtomForce::EmbeddedAtomForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : TwoPassForce(context, atoms, packed),
      fp_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device, mirror_in(host_fp_, atoms)),
      densities_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device,
                 mirror_in(host_densities_, atoms)) {}

void EmbeddedAtomForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  PairForce::set_potential(potential, rules_for);
  context_.device().assign(type_parameters_, parameters_of_all_types(*potential, context_.format()));
  cutoff_ = 0;
  for (int i = 0; i < potential->type_count(); ++i) {
    for (int j = 0; j < potential->type_count(); ++j) cutoff_ = std::max(cutoff_, potential->cutoff(i, j));
  }
  const std::uint32_t never = 0;
  excess_.emplace(context_.status(), sizeof(never)).write(&never, sizeof(never));
}

// Writing the list costs the first pass about what the second gains from dropping half of it.
bool EmbeddedAtomForce::gains_from_pruning() const {
  const double bytes = list_.expected_length() * sizeof(int) * atoms_.planned();
  const double room = static_cast<double>(context_.device().info().memory_bytes) / 8;
  return 2 * std::pow(cutoff_ / list_.longest_cutoff(), 3) < 1 && bytes < room;
}

void EmbeddedAtomForce::launch_embedding(const Request& request) {
  fp_.reset(atoms_.total(), 1);
  densities_.reset(atoms_.owned(), 1);
  Buffer& fp = fp_.device_only(packed_.count());
  context_.device().reserve(own_energies_, densities_.device_bytes());
  StatusMirror& status = context_.status();
  const int excess_offset = request.tallies != Tallies::none ? excess_.value().offset() : 0;
  turn_of_embedding_ = status.launched_turn;
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    first_pass("pair_embedding", "kernels/forces/pair/pair_embedding.cl")(
        list_.launch(loop_bytes() + 3.0 * static_cast<double>(densities_.device_bytes())), launch_params(request),
        parameter_table_->uniform, packed_.as_they_are(), list_.words(piece), list_.counts(), parameters_,
        type_parameters_, tables_, fp, own_energies_, densities_.device_only(0),
        packed_.periodic_ghosts().of_each_atom(), pruned_words(piece), pruned_counts(), excess_offset,
        excess_offset != 0 ? status.for_writing() : status.for_reading(), part, packed_.borders(), piece);
  });
  packed_.launch_overlapped({std::ref(launch_part), OverlappedLaunch::Split::allowed});
  fp_.adopt_device_copy();
  densities_.adopt_device_copy();
}

void EmbeddedAtomForce::launch_passes(const Request& request) {
  launch_embedding(request);
  if (packed_.domain().host_bounds) {
    fp_.on_host(Access::modify);
    host_->exchange_fp(host_fp_.data());
    fp_.on_device(Access::read);
  }
  Buffer& fp = fp_.device_only(0);
  packed_.launch_overlapped_with(fp, second_pass(request, fp, 1));
}

const std::vector<double>& EmbeddedAtomForce::fp() {
  fp_.on_host(Access::read);
  return host_fp_;
}

const std::vector<double>& EmbeddedAtomForce::densities() {
  densities_.on_host(Access::read);
  return host_densities_;
}

}  // namespace mdaccel
