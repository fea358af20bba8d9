#include "potentials/airebo/airebo_force.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace mdaccel {
namespace {

// These count reals; see network.cl.
constexpr std::size_t site_size = 4;
constexpr std::size_t bond_size = 8;

// A carbon seldom has more bonds to share among threads.
constexpr int most_lanes_for_bonds = 4;
// On NVIDIA's cards this holds couple_forces to 128 registers, which is too few for doubles.
constexpr int resident_threads = 512;

// A whole number of the host's bins fills the upright box around its own.
KernelParams host_bins(const Box& box, double least_size, const NumberFormat& format) {
  const std::array<double, 3> back{std::min(box.xy, 0.0) + std::min(box.xz, 0.0), std::min(box.yz, 0.0), 0};
  const std::array<double, 3> overhang{std::abs(box.xy) + std::abs(box.xz), std::abs(box.yz), 0};
  return format.params<HostBins>([&](auto& bins) {
    for (int axis = 0; axis < 3 && least_size > 0; ++axis) {
      const double length = box.high[axis] - box.low[axis] + overhang[axis];
      CoordScale(format.length_unit).store(box.low[axis] + back[axis], bins.origin[axis]);
      bins.inverse_size[axis] = std::max(1.0, std::floor(length * (1 / least_size))) / length;
    }
  });
}

}  // namespace

AireboForce::AireboForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : ScatteringPairForce(context, atoms, packed),
      scattered_(context, atoms, packed),
      bond_candidates_(context, atoms, packed, NearList::Centers::packed),
      close_candidates_(context, atoms, packed, NearList::Centers::owned),
      displacements_(context, atoms, packed),
      bond_tallies_(context),
      path_tallies_(context),
      close_tallies_(context) {}

void AireboForce::set_cutoffs(NearList& list, const std::function<double(int)>& reach) const {
  const Airebo& coefficients = airebo().coefficients();
  const int types = airebo().type_count();
  std::vector<double> cutoffs(static_cast<std::size_t>(types) * types);
  for (int k = 0; k < types * types; ++k) {
    if (const int elements = airebo().elements_of(k / types, k % types); elements != NO_ELEMENT)
      cutoffs[k] = reach(elements);
  }
  list.set_cutoffs(cutoffs, coefficients.skin, coefficients.longest_list);
}

void AireboForce::set_exclusions(const ListRules& rules) {
  const int types = airebo().type_count();
  std::vector<int> listed(rules.cutoffs.size());
  rule_count_ = static_cast<int>(rules.exclusions.size());
  has_exclusions_ = rule_count_ > 0;
  for (int k = 0; k < types * types; ++k) {
    listed[k] = rules.cutoffs[k] > 0 ? 1 : 0;
    has_exclusions_ = has_exclusions_ || (listed[k] == 0 && airebo().elements_of(k / types, k % types) != NO_ELEMENT);
  }
  context_.device().assign(listed_types_, listed);
  context_.device().assign(rules_, rules.exclusions);
}

void AireboForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  const auto& given = dynamic_cast<const AireboPotential&>(*potential);
  const Airebo& coefficients = given.coefficients();
  parameter_life = ParameterLife::fixed;
  PairForce::set_potential(potential, [&](const CutoffOf& cutoff_of) {
    ListRules rules = rules_for(cutoff_of);
    const int types = given.type_count();
    for (int k = 0; k < types * types; ++k) {
      // The pair loop's list is never mended, so where it could be outrun it is as long as the host's.
      const double wanted = coefficients.may_outrun_skin ? coefficients.longest_list
                                                         : std::min(cutoff_of(k / types, k % types) + coefficients.skin,
                                                                    coefficients.longest_list);
      if (rules.cutoffs[k] > 0) rules.cutoffs[k] = given.has_dispersion() ? wanted : 0;
    }
    return rules;
  });
  set_exclusions(rules_for([&](int i, int j) { return given.cutoff(i, j); }));
  set_cutoffs(bond_candidates_, [&](int elements) { return coefficients.pairs[elements].weight.end; });
  set_cutoffs(close_candidates_, [&](int elements) { return given.switched_reach(elements); });
  scattered_.set_energy_scale(given.energy_scale());
  crowding_message_ = context_.faults().index_of("an atom has more than " + std::to_string(MOST_REBO_BONDS) +
                                                 " neighbors within the cutoff of a REBO bond, which is the limit; "
                                                 "look for atoms on top of each other");

  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  device.assign(coefficients_, given.parameters(format));
  device.assign(knots_, format.reals(coefficients.knots));
  device.assign(elements_, coefficients.element_of_type);
}

int AireboForce::bond_rows() const {
  return std::min<int>(bond_candidates_.rows() * ENTRIES_PER_WORD, MOST_REBO_BONDS);
}

void AireboForce::pack_roster() {
  const auto count = static_cast<std::size_t>(packed_.count());
  const Buffer& host_ids = atoms_.ids.with_remote();
  context_.device().reserve(ids_, count * sizeof(int));
  context_.device().reserve(places_, count * sizeof(std::uint64_t));
  context_.kernel("find_list_order", {"potentials/airebo/list_order.cl"})(
      {count, 48.0 * packed_.count()}, atoms_.total(), packed_.count(),
      host_bins(packed_.domain_at_sort().box, airebo().coefficients().host_bin_size, context_.format()),
      atoms_.positions.on_device(Access::read), packed_.periodic_ghosts().links(), atoms_.order.host_index, host_ids,
      ids_, places_, context_.status().for_reading());
  if (rule_count_ == 0) return;
  const auto pack = [&](const Buffer& of_atoms, Buffer& packed) {
    context_.gather_rows(packed_.count(), sizeof(int), atoms_.order.host_index, of_atoms, packed);
  };
  pack(atoms_.groups.with_remote(), groups_);
  if (atoms_.has_molecules()) pack(atoms_.molecules.with_remote(), molecules_);
}

void AireboForce::build_lists(Haste haste) {
  geryon::Device& device = context_.device();
  const bool has_dispersion = airebo().has_dispersion();
  bond_candidates_.build(haste);
  if (has_dispersion) close_candidates_.build(haste);
  if (airebo().coefficients().may_outrun_skin) displacements_.start();
  // Without pairs, the pair loop only gathers and integrates.
  has_pairs() ? list_.build(haste) : list_.shape_like(NeighborList(context_, atoms_, packed_));
  pack_roster();
  const auto count = static_cast<std::size_t>(packed_.count());
  device.reserve(sites_, count * site_size * context_.format().real_bytes());
  device.reserve(bonds_, count * bond_rows() * bond_size * context_.format().real_bytes());
  if (has_dispersion) device.reserve(partners_, count * bond_rows() * sizeof(int));
  const std::size_t rows_of_lane = (close_candidates_.rows() + pair_lanes() - 1) / pair_lanes();
  device.reserve(close_pairs_, pair_threads() * rows_of_lane * ENTRIES_PER_WORD * sizeof(int));
  device.reserve(close_counts_, pair_threads() * sizeof(int));
  scattered_.clear();
}

int AireboForce::bond_lanes() const { return std::min(pair_lanes(), most_lanes_for_bonds); }

std::size_t AireboForce::in_whole_blocks(int lanes) const {
  return context_.blocks_for(static_cast<std::size_t>(atoms_.owned()) * lanes) * context_.block_size();
}

KernelParams AireboForce::launch_for(const NearList& list) const {
  return context_.format().params<AireboLaunch>([&](auto& launch) {
    launch.owned = atoms_.owned();
    launch.atoms = atoms_.total();
    launch.packed = packed_.count();
    launch.types = atoms_.type_count();
    launch.rows = list.rows();
    launch.bond_rows = bond_rows();
    launch.bond_lanes = bond_lanes();
    launch.pair_lanes = pair_lanes();
    launch.bond_blocks = context_.blocks_for(bond_threads());
    launch.pair_threads = pair_threads();
    launch.has_exclusions = has_exclusions_;
    launch.rule_count = rule_count_;
    launch.has_torsion = airebo().coefficients().has_torsion;
    launch.is_morse = airebo().coefficients().well == Airebo::Well::morse;
    launch.message = crowding_message_;
    launch.slot = context_.status().slot();
  });
}

void AireboForce::mend_lists() {
  const Buffer& largest = displacements_.largest_beyond(airebo().coefficients().skin / 2);
  bond_candidates_.mend(largest);
  if (airebo().has_dispersion()) close_candidates_.mend(largest);
}

void AireboForce::find_bonds() {
  // Whatever may exchange comes before the launch, whose arguments have no order.
  const Buffer& positions = packed_.positions();
  const Buffer& postypes = packed_.current();
  context_.kernel("find_bonds", {"potentials/airebo/find_bonds.cl"}, {{"THREADS_PER_ATOM", 1}})(
      {static_cast<std::size_t>(packed_.count()), 160.0 * packed_.count()}, launch_for(bond_candidates_), coefficients_,
      positions, packed_.periodic_ghosts().links(), postypes, elements_, listed_types_, rules_, groups_, molecules_,
      ids_, bond_candidates_.words(), bond_candidates_.counts(), sites_, bonds_,
      airebo().has_dispersion() ? partners_ : none_, has_pairs() ? none_ : list_.counts(),
      context_.status().for_writing());
}

const Buffer& AireboForce::room_in(BlockSums& sums, Tallies tallies, std::size_t threads) {
  return tallies != Tallies::none ? sums.prepare(threads, TOTAL_COUNT) : none_;
}

void AireboForce::follow_paths(Tallies tallies) {
  context_.kernel("follow_paths", {"potentials/airebo/follow_paths.cl"},
                  {{"THREADS_PER_ATOM", 1}, {"TALLIES", tallies != Tallies::none}})(
      {pair_threads(), 250.0 * atoms_.owned()}, launch_for(close_candidates_), scattered_.scatter_format(),
      coefficients_, packed_.as_they_are(), elements_, listed_types_, rules_, groups_, molecules_, ids_,
      close_candidates_.words(), close_candidates_.counts(), sites_, bonds_, partners_, places_, close_pairs_,
      close_counts_, packed_.periodic_ghosts().links(), scattered_.forces(), scattered_.room_for_atom_tallies(tallies),
      room_in(path_tallies_, tallies, pair_threads()), context_.status().for_writing());
}

void AireboForce::scatter_couples(Tallies tallies) {
  const bool has_floats = context_.format().precision != Precision::full;
  context_.kernel("couple_forces", {"potentials/airebo/couple_forces.cl"},
                  {{"THREADS_PER_ATOM", 1},
                   {"RESIDENT_THREADS", has_floats ? resident_threads : 0},
                   {"TALLIES", tallies != Tallies::none}})(
      {bond_threads() + pair_threads(), 130.0 * atoms_.owned()}, launch_for(close_candidates_),
      scattered_.scatter_format(), coefficients_, knots_, packed_.as_they_are(), sites_, bonds_, partners_, places_,
      close_pairs_, close_counts_, packed_.periodic_ghosts().links(), scattered_.forces(),
      scattered_.room_for_atom_tallies(tallies), room_in(bond_tallies_, tallies, bond_threads()),
      room_in(close_tallies_, tallies, pair_threads()), context_.status().for_writing());
}

void AireboForce::launch_passes(const Request& request) {
  if (airebo().coefficients().may_outrun_skin) mend_lists();
  find_bonds();
  if (airebo().has_dispersion()) follow_paths(request.tallies);
  scatter_couples(request.tallies);
  gather_in_pair_loop(request);
}

void AireboForce::list_sums(std::vector<BlockSums*>& sums) {
  sums.insert(sums.end(), {&block_tallies_, &bond_tallies_});
  if (airebo().has_dispersion()) sums.insert(sums.end(), {&path_tallies_, &close_tallies_});
}

// The torsions and the close dispersion have the column that is otherwise the Coulomb energy's.
TermTotals AireboForce::totals() {
  TermTotals sums = PairForce::totals();
  sums.energy += std::exchange(sums.coulomb_energy, 0);
  return sums;
}

std::array<double, 3> AireboForce::energies() {
  const double dispersion = airebo().has_dispersion() ? block_tallies_.result(0) + path_tallies_.result(TALLY_COUNT) +
                                                            close_tallies_.result(TALLY_COUNT)
                                                      : 0;
  return {bond_tallies_.result(0), dispersion, bond_tallies_.result(TALLY_COUNT)};
}

}  // namespace mdaccel
