#include "potentials/snap/snap_force.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace mdaccel {
namespace {

// So many threads share an atom's neighbors in the last pass at least, which keeps the adjoints of a multiprocessor's
// atoms in its cache.
constexpr int fewest_force_lanes = 4;
// Each share of the adjoint is another copy to write and to add up.
constexpr int most_shares = 4;
// On NVIDIA's cards this leaves the unrolled adjoint 168 registers, with which it was faster than with 128 or 96.
constexpr int resident_adjoint_threads = 384;
// A chunk has this many times as many atoms as the device has threads when it is busy, unless they take more memory.
constexpr double chunk_of_busy_threads = 0.7;
constexpr int smallest_chunk = 1024;
constexpr std::size_t most_chunk_bytes = std::size_t{1} << 29;

}  // namespace

SnapForce::SnapForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : ScatteringPairForce(context, atoms, packed),
      scattered_(context, atoms, packed),
      candidates_(context, atoms, packed, 1),
      own_tallies_(context) {}

void SnapForce::upload(DeviceContraction& to, const Contraction& plan, const SnapProgram& program) {
  geryon::Device& device = context_.device();
  to.passes.clear();
  for (const Contraction::Pass& pass : plan.passes) {
    if (pass.tasks > 0)
      to.passes.emplace_back(pass, program).second.define_coupling(context_, model_->descriptor.twojmax, plan, pass);
  }
  to.item_count = static_cast<int>(plan.items.size());
  device.assign(to.tasks, plan.tasks);
  device.assign(to.sections, plan.sections);
  device.assign(to.coefficients, context_.format().reals(plan.coefficients));
  device.assign(to.items, plan.items);
  device.assign(to.weights, context_.format().reals(plan.weights));
  device.assign(to.components, plan.components);
}

void SnapForce::generate(const SnapModel& model) {
  const NumberFormat& format = context_.format();
  const SnapDescriptor& descriptor = model.descriptor;
  const WignerTables wigner(descriptor.twojmax);
  constexpr auto measured = SnapProgram::Lengths::measured;
  neighbor_program_ = SnapProgram("find_snap_neighbors", "potentials/snap/find_neighbors.cl", measured);
  mapping_program_ = SnapProgram("map_snap_neighbors", "potentials/snap/map_neighbors.cl", measured);
  density_program_ = SnapProgram("expand_density", "potentials/snap/expand_density.cl");
  groups_ = density_program_.define_wigner(context_, descriptor.twojmax, wigner)
                .define_norms(wigner)
                .define_groups(context_, descriptor.twojmax);
  layer_program_ = SnapProgram("apply_snap_layer", "potentials/snap/apply_layer.cl");
  share_program_ = SnapProgram("add_adjoint_shares", "potentials/snap/contraction/add_shares.cl").define("TWOJMAX", 0);
  force_program_ = SnapProgram("snap_forces", "potentials/snap/snap_forces.cl", measured)
                       .define_wigner(context_, descriptor.twojmax, wigner);
  const int most_code = most_code_of_pass(context_, descriptor.twojmax);
  const bool is_lean = format.precision != Precision::full && unrolls_coupling(context_, descriptor.twojmax);
  upload(adjoint_, Contraction::for_adjoint(model, chunk_.shares, most_code),
         SnapProgram("snap_adjoint", "potentials/snap/contraction/adjoint.cl")
             .define_norms(wigner)
             .define("IS_LINEAR", model.is_linear() ? 1 : 0)
             .define("RESIDENT_THREADS", is_lean ? resident_adjoint_threads : 0));
  if (!model.is_linear()) {
    upload(bispectrum_, Contraction::for_bispectrum(descriptor, most_code),
           SnapProgram("snap_bispectrum", "potentials/snap/contraction/bispectrum.cl"));
  }
  context_.device().assign(layer_weights_, format.accums(model.weights));
  context_.device().assign(constants_, format.accums(model.constants));

  entries_ = static_cast<int>(wigner.norms.size());
  chunk_.channels = descriptor.channels();
  chunk_.items = adjoint_.item_count;
  // Each share of each row of a linear model's adjoint leaves a part of the energy.
  const int parts = (descriptor.twojmax + 1) * chunk_.channels * chunk_.shares;
  chunk_.value_rows = model.is_linear() ? parts : model.value_rows;
  chunk_.energy_rows = model.is_linear() ? parts : model.energy_rows;
  chunk_.energy_row = model.energy_row;
  chunk_.beta_row = model.beta_row;
  chunk_.has_self_in_all_channels = descriptor.wselfallflag || !descriptor.chemflag ? 1 : 0;
}

void SnapForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  const auto& given = dynamic_cast<const SnapPotential&>(*potential);
  const SnapDescriptor& descriptor = given.model()->descriptor;
  PairForce::set_potential(potential, rules_for);
  candidates_.set_rules(list_.rules());
  scattered_.set_energy_scale(given.model()->energy_scale);
  std::vector<int> elements;
  for (const SnapPotential::Type& type : given.types()) elements.push_back(type.element);
  context_.device().assign(element_of_type_, elements);

  // In a small system, more threads share each atom's work. Beyond this size none does, and no product overflows.
  const int atoms = std::min(atoms_.planned(), 1 << 20);
  const int shares =
      std::min(most_shares, context_.threads_per_atom(atoms * descriptor.channels() * (descriptor.twojmax + 1)));
  lanes_ = fewest_force_lanes * context_.threads_per_atom(atoms * fewest_force_lanes);
  chunk_.types = given.type_count();
  if (model_ == given.model() && precision_ == context_.format().precision && chunk_.shares == shares) return;
  model_ = given.model();
  precision_ = context_.format().precision;
  chunk_.shares = shares;
  try {
    generate(*model_);
  } catch (...) {
    model_.reset();
    throw;
  }
}

void SnapForce::build_lists(Haste haste) {
  candidates_.build(haste);
  // Without pairs, the pair loop only gathers and integrates.
  list_.shape_like(NeighborList(context_, atoms_, packed_));
  scattered_.clear();
  make_room();
}

void SnapForce::make_room() {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  chunk_.slots = candidates_.capacity();
  const std::size_t real = format.real_bytes();
  const std::size_t expansion = 2 * real * entries_ * chunk_.channels;
  const std::pair<Buffer*, std::size_t> bytes_of_atom[] = {{&elements_, sizeof(int)},
                                                           {&ends_, sizeof(int) * chunk_.channels},
                                                           {&neighbors_, sizeof(int) * chunk_.slots},
                                                           {&points_, 4 * real * chunk_.slots},
                                                           {&weights_, real * chunk_.slots},
                                                           {&u_, expansion},
                                                           {&y_, expansion * chunk_.shares},
                                                           {&values_, format.accum_bytes() * chunk_.value_rows}};
  std::size_t all_bytes = 0;
  for (const auto& array : bytes_of_atom) all_bytes += array.second;
  const auto fitting = static_cast<int>(std::min(most_chunk_bytes, device.buffer_limit()) / all_bytes);
  const int wanted = std::max(smallest_chunk, static_cast<int>(chunk_of_busy_threads * context_.busy_threads()));
  // The chunks are about equal, so that none leaves the device idle. Each has whole tiles and blocks.
  const int unit = std::lcm(int{SNAP_TILE}, context_.block_size());
  const int units = (atoms_.owned() + unit - 1) / unit;
  const int most_units = std::max(std::min(fitting, wanted) / unit, 1);
  const int chunks = std::max((units + most_units - 1) / most_units, 1);
  chunk_size_ = (units + chunks - 1) / chunks * unit;
  for (const auto& [buffer, bytes] : bytes_of_atom) device.reserve(*buffer, bytes * chunk_size_);
}

std::size_t SnapForce::threads_for(int atoms, int tasks) {
  return static_cast<std::size_t>((atoms + SNAP_TILE - 1) / SNAP_TILE) * SNAP_TILE * tasks;
}

template <typename... Arguments>
void SnapForce::launch(geryon::Kernel& kernel, int tasks, const Buffer& status, const Arguments&... arguments) {
  chunk_.tasks = tasks;
  kernel({threads_for(chunk_.atoms, tasks)}, chunk_, arguments..., status);
}

template <typename... Arguments>
void SnapForce::contract(const DeviceContraction& plan, const Arguments&... arguments) {
  for (const auto& [pass, program] : plan.passes) {
    launch(program.kernel(context_), pass.tasks, context_.status().for_reading(), pass.first_task, plan.tasks,
           plan.sections, plan.coefficients, plan.items, plan.weights, plan.components, elements_, u_, arguments...);
  }
}

geryon::Kernel& SnapForce::with_parameters(const SnapProgram& program, std::pair<const char*, int> setting) {
  return program.kernel(context_, {setting,
                                   {"THREADS_PER_ATOM", 1},
                                   {"VARYING_WORDS", parameter_table_->varying_words},
                                   {"VARYING_COUNT", parameter_table_->row_words}});
}

void SnapForce::find_neighbors() {
  const Buffer& status = context_.status().for_reading();
  const KernelParams& uniform = parameter_table_->uniform;
  candidates_.for_each_piece([&](int /*part*/, int piece) {
    launch(with_parameters(neighbor_program_, {"PIECE_THREADS", candidates_.piece_threads()}), 1, status, uniform,
           parameters_, packed_.as_they_are(), element_of_type_, candidates_.words(piece), candidates_.counts(), piece,
           elements_, ends_, neighbors_, list_.counts());
  })(ALL_ATOMS);
  launch(with_parameters(mapping_program_, {"TALLIES", 0}), lanes_, status, uniform, parameters_, packed_.as_they_are(),
         ends_, neighbors_, points_, weights_);
}

void SnapForce::find_beta() {
  contract(bispectrum_, values_);
  for (const SnapLayer& layer : model_->layers) {
    launch(layer_program_.kernel(context_), layer.outputs, context_.status().for_reading(), layer, layer_weights_,
           elements_, values_);
  }
}

void SnapForce::find_adjoint(Tallies tallies) {
  contract(adjoint_, y_, model_->is_linear() && tallies == Tallies::none ? none_ : values_);
  if (chunk_.shares > 1)
    launch(share_program_.kernel(context_), chunk_.channels * entries_, context_.status().for_reading(), elements_, y_);
}

void SnapForce::scatter_forces(Tallies tallies, const Buffer& block_tallies) {
  const auto blocks_of = [&](int atoms) { return static_cast<int>(context_.blocks_for(threads_for(atoms, lanes_))); };
  launch(with_parameters(force_program_, {"TALLIES", tallies != Tallies::none}), lanes_,
         context_.status().for_writing(), scattered_.scatter_format(), parameter_table_->uniform, parameters_,
         packed_.as_they_are(), packed_.periodic_ghosts().links(), elements_, ends_, neighbors_, y_, values_,
         constants_, scattered_.forces(), scattered_.room_for_atom_tallies(tallies), block_tallies,
         blocks_of(chunk_.first), blocks_of(atoms_.owned()));
}

void SnapForce::launch_passes(const Request& request) {
  packed_.current();
  // A rank without atoms of its own may still get its ghosts' tallies.
  scattered_.room_for_atom_tallies(request.tallies);
  const Buffer& block_tallies =
      request.tallies != Tallies::none ? own_tallies_.prepare(threads_for(atoms_.owned(), lanes_), TALLY_COUNT) : none_;
  chunk_.slot = context_.status().slot();
  // Even such a rank asks for the kernels, so that it need not compile them when atoms come.
  chunk_.first = 0;
  do {
    chunk_.atoms = std::min(chunk_size_, atoms_.owned() - chunk_.first);
    find_neighbors();
    launch(density_program_.kernel(context_), groups_ * chunk_.channels, context_.status().for_reading(), elements_,
           ends_, points_, weights_, u_);
    if (!model_->is_linear()) find_beta();
    find_adjoint(request.tallies);
    scatter_forces(request.tallies, block_tallies);
    chunk_.first += chunk_size_;
  } while (chunk_.first < atoms_.owned());
  gather_in_pair_loop(request);
}

}  // namespace mdaccel
