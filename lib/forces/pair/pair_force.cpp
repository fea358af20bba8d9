#include "lib/forces/pair/pair_force.h"

#include <algorithm>
#include <utility>

#include "kernels/forces/manybody/records.h"
#include "kernels/forces/pair/records.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

AtomArray::Locator mirror_in(std::vector<double>& values, const Atoms& atoms) {
  return [&values, &atoms] {
    values.resize(atoms.total());
    return values.data();
  };
}

}  // namespace

PairForce::PairForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : ForceTerm(context, atoms, packed),
      list_(context, atoms, packed),
      virtual_sites_(context, atoms, packed),
      extras_(context, atoms, packed),
      aux_outputs_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::device, nullptr),
      fp_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device, mirror_in(host_fp_, atoms)),
      densities_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device,
                 mirror_in(host_densities_, atoms)) {}

void PairForce::rebuild(Haste haste) {
  three_body_ ? three_body_->rebuild(list_, haste) : list_.build(haste);
  sorts_at_rebuild_ = packed_.sorts();
}

void PairForce::set_potential(const Potential& potential) {
  check_order(!list_.rules().cutoffs.empty(), "a pair potential is set after its list's rules");
  const NumberFormat& format = context_.format();
  potential_ = potential;
  format_of_potential_ = format;
  // Only the lists that are built for this loop alone leave out the pairs that do not interact.
  parameter_table_ =
      PairParameterTable(*potential, format, !list_.rules().host_list && potential->three_body() == nullptr);
  KernelParams all_types;
  std::vector<double> self_energies;
  for (int type = 0; type < potential->type_count(); ++type) {
    append(all_types, potential->type_parameters(type, format));
    if (potential->coulomb_formula() != nullptr)
      self_energies.push_back(potential->self_energy(type) * format.length_unit);
  }
  context_.device().assign(parameters_, std::exchange(parameter_table_.rows, {}));
  context_.device().assign(self_energies_, format.reals(self_energies));
  context_.device().assign(type_parameters_, all_types);
  // Every set-up sets the potential again, but seldom with other tables.
  if (KernelParams tables = format.reals(potential->tables(format)); tables != sent_tables_) {
    sent_tables_.clear();
    context_.device().assign(tables_, tables);
    sent_tables_ = std::move(tables);
  }
  if (potential->embedding_formula() != nullptr) {
    const std::uint32_t never = 0;
    excess_.emplace(context_.status(), sizeof(never)).write(&never, sizeof(never));
  }
  if (potential->three_body() == nullptr) return three_body_.reset();
  if (!three_body_) three_body_.emplace(context_, atoms_, packed_);
  three_body_->set_potential(*potential->three_body());
}

VirtualSites& PairForce::use_virtual_sites() {
  generation_of_virtual_sites_ = atoms_.generation();
  return virtual_sites_;
}

geryon::Kernel& PairForce::loop_kernel(Pass pass, Tallies tallies) {
  const bool embeds = pass == Pass::embedding;
  const char* name = embeds ? "pair_embedding" : "pair_forces";
  const char* file = embeds ? "kernels/forces/pair/pair_embedding.cl" : "kernels/forces/pair/pair_forces.cl";
  const char* formula = embeds ? potential_->embedding_formula() : potential_->formula();
  const char* coulomb = potential_->coulomb_formula();
  return context_.kernel(name,
                         {"kernels/forces/pair/pair_formula.h", formula, coulomb != nullptr ? coulomb : formula, file},
                         {{"THREADS_PER_ATOM", list_.threads_per_atom()},
                          {"PIECE_THREADS", list_.piece_threads()},
                          {"VARYING_WORDS", static_cast<int>(parameter_table_.varying_words)},
                          {"VARYING_COUNT", parameter_table_.row_words},
                          {"HAS_COULOMB", coulomb != nullptr},
                          {"HAS_VIRTUAL_SITES", has_virtual_sites()},
                          {"HAS_SPECIAL_WEIGHTS", list_.has_special_weights()},
                          {"READS_FP", !embeds && potential_->embedding_formula() != nullptr},
                          {"READS_EXTRAS", traits().extra != ExtraData::none},
                          {"READS_VELOCITIES", traits().reads_velocities},
                          {"HAS_AUX_OUTPUT", traits().aux_output != AuxOutput::none},
                          {"GATHERS", three_body_.has_value()},
                          {"TALLIES", tallies != Tallies::none}});
}

// A table cannot overflow, and its embedding pass is collective, so no rank may repeat it alone.
bool PairForce::can_overflow() const {
  return context_.format().precision != Precision::full && potential_->embedding_formula() == nullptr;
}

KernelParams PairForce::launch_params(ForceUpdate update, const VerletStage& stage, Tallies tallies) const {
  return context_.format().params<PairLaunch>([&](auto& launch) {
    launch.noise.scale = noise_.scale;
    launch.noise.seed = noise_.seed;
    launch.noise.step_low = noise_.step;
    launch.noise.step_high = noise_.step >> 32;
    for (int level = 0; level < 3; ++level) {
      launch.special_weight[level] = list_.rules().special[level].weight;
      launch.coulomb_weight[level] = list_.rules().special[level].coulomb_weight;
    }
    launch.atoms = atoms_.owned();
    launch.types = atoms_.type_count();
    launch.rows = list_.rows();
    launch.adds_to_forces = update == ForceUpdate::add;
    launch.stores_forces = stage.ending.ends == 0;
    launch.adds_to_aux_outputs = !packed_.domain().host_bounds;
    launch.tallies_per_atom = tallies == Tallies::per_atom;
    launch.reports_overflow = can_overflow();
    launch.slot = context_.status().slot();
  });
}

const Buffer& PairForce::room_for_aux_outputs() {
  if (traits().aux_output == AuxOutput::none) return none_;
  if (!packed_.domain().host_bounds) return atoms_.torques.on_device(Access::modify);
  aux_outputs_.reset(atoms_.owned(), 3);
  return aux_outputs_.device_only(0);
}

double PairForce::loop_bytes() const {
  return list_.entry_bytes() + 4.0 * atoms_.owned() +
         static_cast<double>(context_.format().postype_bytes()) * packed_.count();
}

void PairForce::compute_embedding(const KernelParams& launch, Tallies tallies) {
  geryon::Device& device = context_.device();
  const bool ghosts_from_host = packed_.domain().host_bounds.has_value();
  fp_.reset(atoms_.total(), 1);
  densities_.reset(atoms_.owned(), 1);
  Buffer& fp = fp_.device_only(packed_.count());
  device.reserve(own_energies_, densities_.device_bytes());
  StatusMirror& status = context_.status();
  const int excess_offset = tallies != Tallies::none ? excess_.value().offset() : 0;
  turn_of_embedding_ = status.launched_turn;
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    loop_kernel(Pass::embedding, Tallies::none)(
        list_.launch(loop_bytes() + 3.0 * static_cast<double>(densities_.device_bytes())), launch,
        parameter_table_.uniform, packed_.as_they_are(), list_.words(piece), list_.counts(), parameters_,
        type_parameters_, tables_, fp, own_energies_, densities_.device_only(0), excess_offset,
        excess_offset != 0 ? status.for_writing() : status.for_reading(), part, packed_.borders(), piece);
  });
  packed_.launch_overlapped({std::ref(launch_part), OverlappedLaunch::Split::allowed});
  fp_.adopt_device_copy();
  densities_.adopt_device_copy();

  if (ghosts_from_host) {
    fp_.on_host(Access::modify);
    exchange_fp_(host_fp_.data());
    fp_.on_device(Access::read);
  }
}

void PairForce::compute(Buffer& forces, ForceUpdate update, Tallies tallies) {
  take_noise();
  compute(forces, update, tallies, {});
}

Noise PairForce::take_noise() {
  const std::optional<Noise> noise = host_ != nullptr ? host_->noise() : std::nullopt;
  noise_ = noise.value_or(Noise{});
  if (noise) noise_.step = static_cast<std::int64_t>(static_cast<std::uint64_t>(noise->step) - context_.status().turn);
  return noise_;
}

void PairForce::compute(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage) {
  if (!has_virtual_sites()) return run_loop(forces, update, tallies, stage);
  check_order(!stage.final_integrate, "a term with virtual sites carries out no Verlet stage");
  virtual_sites_.move();
  run_loop(virtual_sites_.forces(), ForceUpdate::overwrite, tallies, {});
  virtual_sites_.spread_forces(forces, update);
  if (tallies == Tallies::per_atom) virtual_sites_.spread_tallies(atom_tallies_);
}

void PairForce::run_loop(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage) {
  check_order(potential_ && format_of_potential_.length_unit == context_.format().length_unit &&
                  format_of_potential_.precision == context_.format().precision,
              "a pair potential is set again after the number format changes");
  check_order(sorts_at_rebuild_ == packed_.sorts(), "a pair term's lists are rebuilt after each sort");
  const NumberFormat& format = context_.format();
  const KernelParams launch = launch_params(update, stage, tallies);
  const bool has_embedding = potential_->embedding_formula() != nullptr;
  const bool has_charges = potential_->coulomb_formula() != nullptr;
  extras_.refresh(traits(), host_);
  if (has_embedding) compute_embedding(launch, tallies);
  if (three_body_) three_body_->compute(tallies, list_);

  // Whatever needs an exchange of its own comes before the loop's.
  const Buffer& charges = has_charges ? packed_.charges() : none_;
  const Buffer& virtual_sites = has_virtual_sites() ? virtual_sites_.postypes() : none_;
  packed_.of_atoms();
  StatusMirror& status = context_.status();
  const StageBuffers motion(stage, atoms_);
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    loop_kernel(Pass::forces, tallies)(
        list_.launch(loop_bytes() + stage.bytes(format) * atoms_.owned()), launch, stage.params(format, atoms_),
        parameter_table_.uniform, packed_.as_they_are(), list_.words(piece), list_.counts(), parameters_, tables_,
        fp_.device_only(0), own_energies_, charges, virtual_sites, self_energies_, forces,
        room_for_totals(tallies, list_.threads(), has_charges ? TOTAL_COUNT : TALLY_COUNT),
        room_for_atom_tallies(tallies), motion.positions, motion.velocities, motion.xhold, atoms_.order.host_index,
        motion.groups, motion.masses, packed_.next(),
        traits().can_fault || can_overflow() || stage.ending.ends != 0 ? status.for_writing() : status.for_reading(),
        three_body_ ? three_body_->scatter_format() : format.params<ScatterFormat>([](auto&) {}),
        three_body_ ? three_body_->forces() : none_, three_body_ ? three_body_->atom_tallies() : none_,
        extras_.extras(), extras_.velocity_tags(), room_for_aux_outputs(), part, packed_.borders(), piece);
  });
  const OverlappedLaunch loop{std::ref(launch_part), split_for(tallies)};
  if (has_embedding) {
    packed_.launch_overlapped_with(fp_.device_only(0), loop);
  } else if (three_body_) {
    three_body_->launch_with_remote_sums(tallies, loop);
  } else {
    packed_.launch_overlapped(loop);
  }
  if (stage.initial_integrate) packed_.flip();
}

void PairForce::list_sums(std::vector<BlockSums*>& sums) {
  sums.push_back(&block_tallies_);
  if (three_body_) sums.push_back(&three_body_->block_tallies());
}

bool PairForce::density_exceeded_table() { return excess_.value().read<std::uint32_t>() == turn_of_embedding_ + 1; }

const std::vector<double>& PairForce::fp() {
  fp_.on_host(Access::read);
  return host_fp_;
}

const std::vector<double>& PairForce::densities() {
  densities_.on_host(Access::read);
  return host_densities_;
}

}  // namespace mdaccel
