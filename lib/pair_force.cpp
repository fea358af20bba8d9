#include "lib/pair_force.h"

#include <algorithm>

#include "lib/error.h"

namespace mdaccel {
namespace {

// The table of type pairs then still has fewer than 2^31 bytes.
constexpr int most_types = 4096;

AtomArray::Locator mirror_in(std::vector<double>& values, const Atoms& atoms) {
  return [&values, &atoms] {
    values.resize(atoms.total());
    return values.data();
  };
}

template <typename Accum>
void add_tallies(geryon::Device& device, const Buffer& tallies, std::size_t atoms, double* energies, double* virials) {
  const auto add = [&](const std::byte* piece, std::size_t offset, std::size_t bytes) {
    const auto* values = reinterpret_cast<const Accum*>(piece);
    for (std::size_t k = 0; k < bytes / sizeof(Accum); ++k) {
      const std::size_t atom = (offset / sizeof(Accum) + k) / TALLY_COUNT;
      const std::size_t column = (offset / sizeof(Accum) + k) % TALLY_COUNT;
      if (column == 0 && energies != nullptr) energies[atom] += values[k];
      if (column > 0 && virials != nullptr) virials[6 * atom + column - 1] += values[k];
    }
  };
  device.download(tallies, atoms * TALLY_COUNT * sizeof(Accum), add);
}

}  // namespace

PairForce::PairForce(Context& context, Atoms& atoms, Sites& sites)
    : context_(context),
      atoms_(atoms),
      sites_(sites),
      list_(context, atoms, sites),
      block_tallies_(context),
      field_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device, mirror_in(host_field_, atoms)),
      densities_(context, atoms.order, AtomArray::Element::real, AtomArray::Order::device,
                 mirror_in(host_densities_, atoms)) {}

void PairForce::rebuild() { bonds_ ? bonds_->rebuild(list_) : list_.build(); }

void PairForce::set_potential(const Potential& potential) {
  const NumberFormat& format = context_.format();
  const int types = potential->type_count();
  if (types > most_types) throw Error("a pair potential takes at most " + std::to_string(most_types) + " atom types");
  potential_ = potential;
  Record all_pairs;
  Record all_types;
  Record common;
  parameters_are_uniform_ = true;
  for (int center = 0; center < types; ++center) {
    append(all_types, potential->type_parameters(center, format));
    for (int neighbor = 0; neighbor < types; ++neighbor) {
      const Record pair = potential->pair_parameters(center, neighbor, format);
      append(all_pairs, pair);
      // The list leaves out the pairs that do not interact.
      if (potential->cutoff(center, neighbor) == 0) continue;
      if (common.empty()) common = pair;
      parameters_are_uniform_ = parameters_are_uniform_ && pair == common;
    }
  }
  parameters_are_uniform_ = parameters_are_uniform_ && !common.empty();
  context_.device().assign(parameters_, parameters_are_uniform_ ? common : all_pairs);
  context_.device().assign(type_parameters_, all_types);
  context_.device().assign(tables_, format.reals(potential->tables(format)));
  if (potential->bonds() == nullptr) return bonds_.reset();
  if (!bonds_) bonds_.emplace(context_, atoms_, sites_);
  bonds_->set_potential(*potential->bonds());
}

geryon::Kernel& PairForce::loop_kernel(const char* name, const char* formula, const char* file, bool reads_field,
                                       bool tallies) {
  return context_.kernel(name, {"kernels/pair_formula.h", formula, file},
                         {{"THREADS_PER_ATOM", list_.threads_per_atom()},
                          {"UNIFORM_PARAMETERS", parameters_are_uniform_},
                          {"HAS_SPECIAL_WEIGHTS", list_.has_special_weights()},
                          {"READS_FIELD", reads_field},
                          {"GATHERS", bonds_.has_value()},
                          {"TALLIES", tallies}});
}

Record PairForce::launch_record(bool adds, bool stores, Tallies tallies) const {
  return context_.format().record<PairLaunch>([&](auto& launch) {
    std::copy_n(list_.rules().special_weights.begin(), 3, launch.special_weight + 1);
    launch.atoms = atoms_.owned();
    launch.types = atoms_.type_count();
    launch.rows = list_.rows();
    launch.adds_to_forces = adds;
    launch.stores_forces = stores;
    launch.tallies_per_atom = tallies == Tallies::per_atom;
  });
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
  const Buffer none;
  if (tallies != Tallies::none) {
    device.reserve(out_of_range_, sizeof(int));
    device.fill(out_of_range_, 0, sizeof(int));
  }
  loop_kernel("pair_field", potential_->field_formula(), "kernels/pair_field.cl", false, false)(
      {list_.threads(), loop_bytes() + 3.0 * static_cast<double>(densities_.device_bytes())}, launch, stage.slot,
      sites_.current(), list_.words(), list_.counts(), parameters_, type_parameters_, tables_, field, own_energies_,
      densities_.device_only(0), tallies != Tallies::none ? out_of_range_ : none,
      stage.halts != nullptr ? *stage.halts : none);
  field_.adopt_device_copy();
  densities_.adopt_device_copy();

  if (ghosts_from_host) {
    field_.on_host(Access::modify);
    exchange_field_(host_field_.data());
    field_.on_device(Access::read);
  } else {
    sites_.copy_to_images(field);
  }
}

void PairForce::compute(Buffer& forces, bool adds, Tallies tallies, const VerletStage& stage) {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const Record launch = launch_record(adds, !stage.opens, tallies);
  const bool has_field = potential_->field_formula() != nullptr;
  if (has_field) compute_field(launch, tallies, stage);
  if (bonds_) bonds_->compute(tallies, stage, list_);

  const std::size_t tally_bytes = TALLY_COUNT * format.accum_bytes();
  if (tallies == Tallies::per_atom) device.reserve(atom_tallies_, atoms_.owned() * tally_bytes);
  const Buffer& sites = sites_.current();
  const StageBuffers motion(stage, atoms_);
  const Buffer none;
  loop_kernel("pair_forces", potential_->formula(), "kernels/pair_forces.cl", has_field, tallies != Tallies::none)(
      {list_.threads(), loop_bytes() + stage.bytes(format) * atoms_.owned()}, launch, stage.record(format, atoms_),
      sites, list_.words(), list_.counts(), parameters_, tables_, field_.device_only(0), own_energies_, forces,
      tallies != Tallies::none ? block_tallies_.prepare(list_.threads(), TALLY_COUNT) : none, atom_tallies_,
      motion.positions, motion.velocities, motion.anchors, atoms_.order.host_index, motion.groups, motion.masses,
      sites_.next(), motion.halts, overflowed_, potential_->can_fault() ? context_.faults().flag() : none,
      bonds_ ? bonds_->scatter_format() : format.record<ScatterFormat>([](auto&) {}), bonds_ ? bonds_->forces() : none,
      bonds_ ? bonds_->atom_tallies() : none);
  if (stage.opens) sites_.flip();
}

bool PairForce::compute_if_it_fits(Buffer& forces, Tallies tallies) {
  // A table cannot overflow, and its field pass is collective, so no rank may repeat it alone.
  const bool can_overflow = context_.format().precision != Precision::full && potential_->field_formula() == nullptr;
  if (can_overflow) {
    context_.device().reserve(overflowed_, sizeof(int));
    context_.device().fill(overflowed_, 0, sizeof(int));
  }
  compute(forces, false, tallies);
  const int fault = context_.faults().take();
  if (can_overflow && fault == FAULT_FORCE_TOO_LARGE) return false;
  Faults::report(fault);
  return !can_overflow || context_.device().read<int>(overflowed_, 1).front() == 0;
}

PairTotals PairForce::totals() {
  std::vector<double> sums = block_tallies_.read();
  for (int k = 0; k < TALLY_COUNT && bonds_; ++k) sums[k] += bonds_->totals()[k];
  PairTotals totals;
  totals.energy = sums.front();
  std::copy(sums.begin() + 1, sums.end(), totals.virial.begin());
  return totals;
}

void PairForce::add_atom_tallies(double* energies, double* virials) {
  const auto add = context_.format().precision == Precision::single ? add_tallies<float> : add_tallies<double>;
  add(context_.device(), atom_tallies_, atoms_.owned(), energies, virials);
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
