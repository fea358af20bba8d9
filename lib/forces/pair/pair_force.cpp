#include "lib/forces/pair/pair_force.h"

#include <utility>

#include "kernels/forces/manybody/records.h"
#include "kernels/forces/pair/records.h"
#include "lib/core/error.h"
#include "lib/core/temporarily.h"

namespace mdaccel {

PairForce::PairForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : ForceTerm(context, atoms, packed),
      list_(context, atoms, packed),
      extras_(context, atoms, packed),
      aux_outputs_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::device, nullptr) {}

void PairForce::rebuild(Haste haste) {
  build_lists(haste);
  sorts_at_rebuild_ = packed_.sorts();
}

void PairForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  list_.set_rules(rules_for([&](int i, int j) { return potential->cutoff(i, j); }).as_counted());
  const NumberFormat& format = context_.format();
  potential_ = potential;
  format_of_potential_ = format;
  // Only the lists that are built for this loop alone leave out the pairs that do not interact.
  const auto table = std::make_shared<PairParameterTable>(
      *potential, format, !list_.rules().host_list && potential->three_body() == nullptr, parameter_life);
  parameter_table_ = table;
  revised_table_ = parameter_life == ParameterLife::changing ? table : nullptr;
  std::vector<double> self_energies;
  for (int type = 0; type < potential->type_count() && potential->coulomb_formula() != nullptr; ++type)
    self_energies.push_back(potential->self_energy(type) * format.length_unit);
  context_.device().assign(parameters_, table->rows);
  if (!revised_table_) table->rows = KernelParams();
  context_.device().assign(self_energies_, format.reals(self_energies));
  // Every set-up sets the potential again, but seldom with other tables.
  if (KernelParams tables = format.reals(potential->tables(format)); tables != sent_tables_) {
    sent_tables_.clear();
    context_.device().assign(tables_, tables);
    sent_tables_ = std::move(tables);
  }
}

bool PairForce::revise_potential(const Potential& potential) {
  const NumberFormat& format = context_.format();
  if (!revised_table_ || potential->embedding_formula() != nullptr || potential->three_body() != nullptr ||
      potential->formula() != potential_->formula() || potential->coulomb_formula() != potential_->coulomb_formula() ||
      !sent_tables_.empty() || !potential->tables(format).empty())
    return false;
  for (int i = 0; i < potential->type_count(); ++i) {
    if (potential->self_energy(i) != potential_->self_energy(i)) return false;
    for (int j = 0; j < potential->type_count(); ++j) {
      if (potential->cutoff(i, j) != potential_->cutoff(i, j)) return false;
    }
  }
  potential_ = potential;
  revised_table_ =
      std::make_shared<PairParameterTable>(*potential, format, /*skips_idle_pairs=*/false, ParameterLife::changing);
  return true;
}

void PairForce::restore_parameters(const SharedTable& table) {
  if (table && std::exchange(parameter_table_, table) != table) context_.device().assign(parameters_, table->rows);
}

geryon::Kernel& PairForce::loop_kernel(const char* name, const char* file, const char* formula, Tallies tallies,
                                       const LoopInputs& inputs) {
  const char* coulomb = potential_->coulomb_formula();
  int resident_threads = 0;
  if (context_.format().precision != Precision::full) {
    // With charges the compiler would spare registers by computing constants anew for each pair. Without tallies, only
    // a system that leaves room on the device gains from more.
    const bool has_plain_charges =
        coulomb != nullptr && traits().extra == ExtraData::none && !traits().reads_velocities;
    const bool leaves_room = long{list_.threads_per_atom()} * atoms_.planned() <= context_.busy_threads();
    if (has_plain_charges && (tallies != Tallies::none || leaves_room)) resident_threads = 768;
    // Tallies would cost EAM a few registers too many, and a system of 32,000 atoms a second wave of blocks.
    if (tallies != Tallies::none && inputs.fp != nullptr && inputs.fp_width == 1) resident_threads = 1024;
  }
  return context_.kernel(name,
                         {"kernels/forces/pair/pair_formula.h", formula, coulomb != nullptr ? coulomb : formula, file},
                         {{"THREADS_PER_ATOM", list_.threads_per_atom()},
                          {"PIECE_THREADS", list_.piece_threads()},
                          {"VARYING_WORDS", static_cast<int>(parameter_table_->varying_words)},
                          {"VARYING_COUNT", parameter_table_->row_words},
                          {"HAS_COULOMB", coulomb != nullptr},
                          {"HAS_VIRTUAL_SITES", inputs.virtual_sites != nullptr},
                          {"HAS_SPECIAL_WEIGHTS", list_.has_special_weights()},
                          {"READS_FP", inputs.fp != nullptr},
                          {"READS_EXTRAS", traits().extra != ExtraData::none},
                          {"READS_VELOCITIES", traits().reads_velocities},
                          {"HAS_AUX_OUTPUT", traits().aux_output != AuxOutput::none},
                          {"WRITES_PRUNED_LIST", inputs.writes_pruned_list},
                          {"READS_PRUNED_LIST", inputs.pruned_list != nullptr},
                          {"GATHERS", inputs.scattered_forces != nullptr},
                          {"SUMS_KINETIC_ENERGY", inputs.kinetic_sums != nullptr},
                          {"TALLIES", tallies != Tallies::none},
                          {"RESIDENT_THREADS", resident_threads}});
}

KernelParams PairForce::launch_params(const Request& request) const {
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
    launch.adds_to_forces = request.update == ForceUpdate::add;
    launch.stores_forces = request.stage.ending.ends == 0;
    launch.adds_to_aux_outputs = !packed_.domain().host_bounds;
    launch.tallies_per_atom = request.tallies == Tallies::per_atom;
    launch.reports_overflow = can_overflow();
    launch.slot = context_.status().slot();
  });
}

const Buffer& PairForce::room_for_aux_outputs(ForceUpdate update) {
  if (traits().aux_output == AuxOutput::none) return none_;
  if (!packed_.domain().host_bounds) return atoms_.torques.on_device(access_for(update));
  aux_outputs_.reset(atoms_.owned(), 3);
  return aux_outputs_.device_only(0);
}

double PairForce::loop_bytes() const {
  return list_.entry_bytes() + 4.0 * atoms_.owned() +
         static_cast<double>(context_.format().postype_bytes()) * packed_.count();
}

void PairForce::compute(Buffer& forces, ForceUpdate update, Tallies tallies) {
  take_noise();
  restore_parameters(revised_table_);
  compute(forces, update, tallies, {});
}

Noise PairForce::take_noise() {
  const std::optional<Noise> noise = host_ != nullptr ? host_->noise() : std::nullopt;
  noise_ = noise.value_or(Noise{});
  if (noise) noise_.step = static_cast<std::int64_t>(static_cast<std::uint64_t>(noise->step) - context_.status().turn);
  return noise_;
}

void PairForce::compute(Buffer& forces, ForceUpdate update, Tallies tallies, const VerletStage& stage) {
  check_order(potential_ && format_of_potential_.length_unit == context_.format().length_unit &&
                  format_of_potential_.precision == context_.format().precision,
              "a pair potential is set again after the number format changes");
  check_order(sorts_at_rebuild_ == packed_.sorts(), "a pair term's lists are rebuilt after each sort");
  extras_.refresh(traits(), host_);
  launch_passes({forces, update, tallies, stage});
  if (stage.initial_integrate) packed_.flip();
}

OverlappedLaunch PairForce::pair_loop(const Request& request, LoopInputs inputs) {
  // Whatever needs an exchange of its own comes before the loop's.
  const bool has_charges = potential_->coulomb_formula() != nullptr;
  const Buffer* charges = has_charges ? &packed_.charges() : nullptr;
  packed_.of_atoms();
  inputs.kinetic_sums = request.stage.kinetic_sums;
  if (inputs.scatter_format.empty()) inputs.scatter_format = context_.format().params<ScatterFormat>([](auto&) {});
  const auto launch_piece = [this, request, inputs = std::move(inputs), charges](int part, int piece) {
    const NumberFormat& format = context_.format();
    const VerletStage& stage = request.stage;
    const StageBuffers motion(stage, atoms_);
    const auto given = [&](const Buffer* buffer) -> const Buffer& { return buffer != nullptr ? *buffer : none_; };
    const NeighborList& list = inputs.pruned_list != nullptr ? *inputs.pruned_list : list_;
    const bool changes_status = traits().can_fault || can_overflow() || stage.ending.ends != 0;
    loop_kernel("pair_forces", "kernels/forces/pair/pair_forces.cl", potential_->formula(), request.tallies, inputs)(
        list_.launch(loop_bytes() + stage.bytes(format) * atoms_.owned()), launch_params(request),
        stage.params(format, atoms_), parameter_table_->uniform, packed_.as_they_are(), list.words(piece),
        list.counts(), parameters_, tables_, given(inputs.fp), given(inputs.own_energies), given(charges),
        given(inputs.virtual_sites), self_energies_, request.forces,
        room_for_totals(request.tallies, list_.threads(), charges != nullptr ? TOTAL_COUNT : TALLY_COUNT),
        room_for_atom_tallies(request.tallies), motion.positions, motion.velocities, motion.xhold,
        atoms_.order.host_index, motion.groups, motion.masses, packed_.periodic_ghosts().of_each_atom(), packed_.next(),
        inputs.kinetic_sums != nullptr ? inputs.kinetic_sums->prepare(list_.threads(), 1) : none_,
        changes_status ? context_.status().for_writing() : context_.status().for_reading(), inputs.scatter_format,
        given(inputs.scattered_forces), given(inputs.scattered_tallies), extras_.extras(), extras_.velocity_tags(),
        room_for_aux_outputs(), part, packed_.borders(), piece);
  };
  // The kinetic energy is a sum over blocks too.
  return {list_.for_each_piece(launch_piece),
          request.stage.kinetic_sums != nullptr ? OverlappedLaunch::Split::forbidden : split_for(request.tallies)};
}

void PairForce::sum_between(const GroupPair& groups, BlockSums& sums) {
  // Whatever may exchange comes before the launch, whose arguments have no order.
  const Buffer& postypes = packed_.with_ghosts_of_forces();
  const Buffer& charges = potential_->coulomb_formula() != nullptr ? packed_.charges() : none_;
  const Buffer& masks = atoms_.groups.with_remote();
  const Buffer& molecules = groups.molecules != ANY_MOLECULES ? atoms_.molecules.with_remote() : none_;
  const Temporarily is_silent(noise_, Noise{});
  Buffer no_forces;
  const KernelParams launch = launch_params({no_forces, ForceUpdate::add, Tallies::none, {}});
  const Buffer& block_sums = sums.prepare(list_.threads(), INTERACTION_COUNT);
  list_.for_each_piece([&](int /*part*/, int piece) {
    loop_kernel("pair_groups", "kernels/forces/pair/pair_groups.cl", potential_->formula(), Tallies::none, {})(
        list_.launch(loop_bytes()), launch, groups, parameter_table_->uniform, postypes, list_.words(piece),
        list_.counts(), parameters_, tables_, charges, extras_.extras(), extras_.velocity_tags(),
        atoms_.order.host_index, masks, molecules, block_sums,
        traits().can_fault ? context_.status().for_writing() : context_.status().for_reading(), piece);
  })(ALL_ATOMS);
}

}  // namespace mdaccel
