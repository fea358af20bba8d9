#include "lib/forces/contact/contact_force.h"

#include "lib/core/error.h"

namespace mdaccel {

ContactForce::ContactForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : PairForce(context, atoms, packed),
      histories_(context, atoms, packed, list_),
      host_velocities_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                       [this] { return host_->velocities(); }),
      host_omega_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                  [this] { return atoms_.host().omega; }),
      host_masses_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                   [this] { return atoms_.host().masses; }) {}

void ContactForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  parameter_life = ParameterLife::fixed;
  PairForce::set_potential(potential, rules_for);
  const int types = potential->type_count();
  KernelParams laws;
  for (int k = 0; k < types * types; ++k)
    append(laws, potential->pair_parameters(k / types, k % types, context_.format()));
  context_.device().assign(laws_, laws);
}

void ContactForce::build_lists(Haste haste) {
  list_.build(haste);
  if (list_.piece_threads() != 0)
    throw Error("the list of contacts does not fit into one buffer of this device; use more ranks");
  histories_.restore(*contact_host_, haste);
}

geryon::Kernel& ContactForce::kernel(const char* name, Tallies tallies) {
  return context_.kernel(
      name, {"kernels/forces/contact/touch.h", potential_->formula(), "kernels/forces/contact/contact_forces.cl"},
      {{"THREADS_PER_ATOM", list_.threads_per_atom()},
       {"PIECE_THREADS", 0},
       {"FOLDED_BINS", 0},
       {"HISTORY_PARTS", histories_.parts()},
       {"ONE_LAW", parameter_table_->varying_words == 0},
       {"HAS_SPECIAL_WEIGHTS", list_.has_special_weights()},
       {"TALLIES", tallies != Tallies::none}});
}

void ContactForce::pack_grains(Tallies tallies) {
  const NumberFormat& format = context_.format();
  const Domain& domain = packed_.domain();
  const bool is_resident = !domain.host_bounds;
  if (!is_resident) {
    host_velocities_.reset(atoms_.total(), 3);
    host_omega_.reset(atoms_.total(), 3);
    host_masses_.reset(atoms_.total(), 1);
  }
  // Whatever may exchange comes before the launch, whose arguments have no order.
  const Buffer& velocities = (is_resident ? atoms_.velocities : host_velocities_).with_remote();
  const Buffer& omega = (is_resident ? atoms_.omega : host_omega_).with_remote();
  const Buffer& masses = (is_resident ? atoms_.masses : host_masses_).with_remote();
  const Buffer& radii = atoms_.radii.with_remote();
  const int frozen = contact_host_->frozen_groups();
  const Buffer& groups = (frozen | domain.flowing_groups) != 0 ? atoms_.groups.with_remote() : none_;
  const auto count = static_cast<std::size_t>(packed_.count());
  context_.device().reserve(grains_, count * 2 * format.postype_bytes());
  context_.device().reserve(packed_radii_, count * format.real_bytes());
  kernel("pack_grains", tallies)(
      {count, static_cast<double>(count * (8 * format.accum_bytes() + 9 * format.real_bytes()))}, packed_.count(),
      is_resident ? atoms_.total() : 0, frozen, domain.wrapping(format, 0), atoms_.order.host_index,
      packed_.periodic_ghosts().links(), velocities, omega, masses, radii, groups, grains_, packed_radii_);
}

void ContactForce::launch_passes(const Request& request) {
  const Buffer& postypes = packed_.current();
  pack_grains(request.tallies);
  histories_.advance(*contact_host_);
  const KernelParams launch = context_.format().params<ContactLaunch>([&](auto& p) {
    // Whatever changes the time step waits for the device first.
    p.timestep = contact_host_->timestep();
    p.advances = contact_host_->is_stepping();
    for (int level = 0; level < 3; ++level) p.special_weight[level] = list_.rules().special[level].weight;
    p.atoms = atoms_.owned();
    p.types = atoms_.type_count();
    p.rows = list_.rows();
    p.adds_to_forces = request.update == ForceUpdate::add;
    p.adds_to_torques = request.update == ForceUpdate::add && !packed_.domain().host_bounds;
    p.tallies_per_atom = request.tallies == Tallies::per_atom;
    p.slot = context_.status().slot();
  });
  kernel("contact_forces", request.tallies)(
      list_.launch(loop_bytes()), launch, parameter_table_->uniform, postypes, packed_radii_, grains_, laws_,
      list_.words(0), list_.counts(), histories_.marks(), histories_.values(), request.forces,
      room_for_aux_outputs(request.update), room_for_totals(request.tallies, list_.threads(), TALLY_COUNT),
      room_for_atom_tallies(request.tallies), atoms_.order.host_index, context_.status().for_reading());
  // The host may move its atoms about between any two of its steps.
  if (packed_.domain().host_bounds) return_to_host();
}

}  // namespace mdaccel
