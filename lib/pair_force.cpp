#include "lib/pair_force.h"

#include <algorithm>
#include <utility>

namespace mdaccel {
namespace {

AtomArray::Locator mirror_in(std::vector<double>& values, const Atoms& atoms) {
  return [&values, &atoms] {
    values.resize(atoms.total());
    return values.data();
  };
}

}  // namespace

PairForce::PairForce(Context& context, Atoms& atoms, Sites& sites)
    : ForceTerm(context, atoms, sites),
      list_(context, atoms, sites),
      displaced_(context, atoms, sites),
      site_traits_(context, atoms, sites),
      by_products_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::device, nullptr),
      field_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device, mirror_in(host_field_, atoms)),
      densities_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device,
                 mirror_in(host_densities_, atoms)) {}

void PairForce::rebuild() { bonds_ ? bonds_->rebuild(list_) : list_.build(); }

void PairForce::set_potential(const Potential& potential) {
  const NumberFormat& format = context_.format();
  potential_ = potential;
  // Only the lists that are built for this loop alone leave out the pairs that do not interact.
  parameter_table_ = PairParameterTable(*potential, format, !list_.rules().host_list && potential->bonds() == nullptr);
  Record all_types;
  std::vector<double> self_energies;
  for (int type = 0; type < potential->type_count(); ++type) {
    append(all_types, potential->type_parameters(type, format));
    if (potential->coulomb_formula() != nullptr)
      self_energies.push_back(potential->self_energy(type) * format.length_unit);
  }
  context_.device().assign(parameters_, std::exchange(parameter_table_.rows, {}));
  context_.device().assign(self_energies_, format.reals(self_energies));
  context_.device().assign(type_parameters_, all_types);
  context_.device().assign(tables_, format.reals(potential->tables(format)));
  if (potential->bonds() == nullptr) return bonds_.reset();
  if (!bonds_) bonds_.emplace(context_, atoms_, sites_);
  bonds_->set_potential(*potential->bonds());
}

ChargeSites& PairForce::displace_charges() {
  generation_of_displaced_ = atoms_.generation();
  return displaced_;
}

geryon::Kernel& PairForce::loop_kernel(const char* name, const char* formula, const char* file, bool reads_field,
                                       bool tallies) {
  const char* coulomb = potential_->coulomb_formula();
  return context_.kernel(name, {"kernels/pair_formula.h", formula, coulomb != nullptr ? coulomb : formula, file},
                         {{"THREADS_PER_ATOM", list_.threads_per_atom()},
                          {"PIECE_THREADS", list_.piece_threads()},
                          {"VARYING_WORDS", static_cast<int>(parameter_table_.varying_words)},
                          {"VARYING_COUNT", parameter_table_.row_words},
                          {"HAS_COULOMB", coulomb != nullptr},
                          {"DISPLACED", has_displaced_charges()},
                          {"HAS_SPECIAL_WEIGHTS", list_.has_special_weights()},
                          {"READS_FIELD", reads_field},
                          {"READS_STATES", traits().state != State::none},
                          {"READS_VELOCITIES", traits().reads_velocities},
                          {"HAS_BY_PRODUCTS", traits().by_product != ByProduct::none},
                          {"GATHERS", bonds_.has_value()},
                          {"TALLIES", tallies}});
}

// A table cannot overflow, and its field pass is collective, so no rank may repeat it alone.
bool PairForce::can_overflow() const {
  return context_.format().precision != Precision::full && potential_->field_formula() == nullptr;
}

Record PairForce::launch_record(bool adds, bool stores, Tallies tallies) const {
  const Noise noise = host_ != nullptr ? host_->noise().value_or(Noise{}) : Noise{};
  return context_.format().record<PairLaunch>([&](auto& launch) {
    launch.noise.scale = noise.scale;
    launch.noise.seed = noise.seed;
    launch.noise.step_low = noise.step;
    launch.noise.step_high = noise.step >> 32;
    for (int level = 0; level < 3; ++level) {
      launch.special_weight[level] = list_.rules().special[level].weight;
      launch.coulomb_weight[level] = list_.rules().special[level].coulomb_weight;
    }
    launch.atoms = atoms_.owned();
    launch.types = atoms_.type_count();
    launch.rows = list_.rows();
    launch.adds_to_forces = adds;
    launch.stores_forces = stores;
    launch.adds_to_by_products = !sites_.region().host_bounds;
    launch.tallies_per_atom = tallies == Tallies::per_atom;
    launch.reports_overflow = can_overflow();
    launch.step = context_.faults().step_tag();
  });
}

const Buffer& PairForce::room_for_by_products() {
  if (traits().by_product == ByProduct::none) return none_;
  if (!sites_.region().host_bounds) return atoms_.torques.on_device(Access::modify);
  by_products_.reset(atoms_.owned(), 3);
  return by_products_.device_only(0);
}

double PairForce::loop_bytes() const {
  return list_.entry_bytes() + 4.0 * atoms_.owned() +
         static_cast<double>(context_.format().site_bytes()) * sites_.count();
}

void PairForce::compute_field(const Record& launch, Tallies tallies, const VerletStage& stage) {
  geryon::Device& device = context_.device();
  const bool ghosts_from_host = sites_.region().host_bounds.has_value();
  field_.reset(atoms_.total(), 1);
  densities_.reset(atoms_.owned(), 1);
  Buffer& field = field_.device_only(sites_.count());
  device.reserve(own_energies_, densities_.device_bytes());
  if (tallies != Tallies::none) {
    device.reserve(out_of_range_, sizeof(int));
    device.fill(out_of_range_, 0, sizeof(int));
  }
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    loop_kernel("pair_field", potential_->field_formula(), "kernels/pair_field.cl", false, false)(
        list_.launch(loop_bytes() + 3.0 * static_cast<double>(densities_.device_bytes())), launch, stage.slot,
        parameter_table_.uniform, sites_.as_they_are(), list_.words(piece), list_.counts(), parameters_,
        type_parameters_, tables_, field, own_energies_, densities_.device_only(0),
        tallies != Tallies::none ? out_of_range_ : none_, stage.halts != nullptr ? *stage.halts : none_, part,
        sites_.borders(), piece);
  });
  sites_.sweep({std::ref(launch_part), true});
  field_.adopt_device_copy();
  densities_.adopt_device_copy();

  if (ghosts_from_host) {
    field_.on_host(Access::modify);
    exchange_field_(host_field_.data());
    field_.on_device(Access::read);
  }
}

void PairForce::compute(Buffer& forces, bool adds, Tallies tallies) { compute(forces, adds, tallies, {}); }

void PairForce::compute(Buffer& forces, bool adds, Tallies tallies, const VerletStage& stage) {
  if (!has_displaced_charges()) return run_loop(forces, adds, tallies, stage);
  displaced_.move();
  run_loop(displaced_.pulls(), false, tallies, {});
  displaced_.share_pulls(forces, adds);
  if (tallies == Tallies::per_atom) displaced_.share_tallies(atom_tallies_);
}

void PairForce::run_loop(Buffer& forces, bool adds, Tallies tallies, const VerletStage& stage) {
  const NumberFormat& format = context_.format();
  const Record launch = launch_record(adds, !stage.opens, tallies);
  const bool has_field = potential_->field_formula() != nullptr;
  const bool has_charges = potential_->coulomb_formula() != nullptr;
  site_traits_.refresh(traits(), host_);
  if (has_field) compute_field(launch, tallies, stage);
  if (bonds_) bonds_->compute(tallies, stage, list_);

  // Whatever needs an exchange of its own comes before the loop's.
  const Buffer& charges = has_charges ? sites_.charges() : none_;
  const Buffer& charge_sites = has_displaced_charges() ? displaced_.sites() : none_;
  sites_.of_atoms();
  const StageBuffers motion(stage, atoms_);
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    loop_kernel("pair_forces", potential_->formula(), "kernels/pair_forces.cl", has_field, tallies != Tallies::none)(
        list_.launch(loop_bytes() + stage.bytes(format) * atoms_.owned()), launch, stage.record(format, atoms_),
        parameter_table_.uniform, sites_.as_they_are(), list_.words(piece), list_.counts(), parameters_, tables_,
        field_.device_only(0), own_energies_, charges, charge_sites, self_energies_, forces,
        room_for_totals(tallies, list_.threads(), has_charges ? TOTAL_COUNT : TALLY_COUNT),
        room_for_atom_tallies(tallies), motion.positions, motion.velocities, motion.anchors, atoms_.order.host_index,
        motion.groups, motion.masses, sites_.next(), motion.halts,
        traits().can_fault || can_overflow() || stage.watch ? context_.faults().log() : none_,
        bonds_ ? bonds_->scatter_format() : format.record<ScatterFormat>([](auto&) {}),
        bonds_ ? bonds_->forces() : none_, bonds_ ? bonds_->atom_tallies() : none_, site_traits_.states(),
        site_traits_.movements(), room_for_by_products(), part, sites_.borders(), piece);
  });
  const Sweep loop{std::ref(launch_part), tallies == Tallies::none};
  if (has_field) {
    sites_.sweep_with(field_.device_only(0), loop);
  } else if (bonds_) {
    bonds_->sweep_with_sums(tallies, loop);
  } else {
    sites_.sweep(loop);
  }
  if (stage.opens) sites_.flip();
}

void PairForce::list_sums(std::vector<BlockSums*>& sums) {
  sums.push_back(&block_tallies_);
  if (bonds_) sums.push_back(&bonds_->block_tallies());
}

bool PairForce::field_left_its_range() { return context_.device().read<int>(out_of_range_, 1).front() != 0; }

const std::vector<double>& PairForce::fields() {
  field_.on_host(Access::read);
  return host_field_;
}

const std::vector<double>& PairForce::densities() {
  densities_.on_host(Access::read);
  return host_densities_;
}

}  // namespace mdaccel
