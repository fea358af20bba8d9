#include "potentials/reaxff/reaxff_force.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

// This is about the energy of a bond, in kcal/mol. It sets the range of the fixed-point sums.
constexpr double energy_scale = 100;
// Atoms of a thin gas can meet between two rebuilds. A dense liquid has about a dozen within the range of its bonds.
constexpr int least_slots = 40;
// Most atoms have at most so many bonds, which spares the host a second download.
constexpr int usual_listed_bonds = 6;
// More threads for each atom would find too few bonds and angles.
constexpr int most_lanes = 8;

}  // namespace

ReaxForce::ReaxForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : ScatteringPairForce(context, atoms, packed),
      scattered_(context, atoms, packed),
      candidates_(context, atoms, packed, NearList::Centers::packed),
      displacements_(context, atoms, packed),
      atom_sums_(context),
      chain_sums_(context),
      distant_sums_(context),
      stretch_sums_(context) {}

void ReaxForce::set_potential(const Potential& potential, const RulesFor& rules_for) {
  const auto& given = dynamic_cast<const ReaxPotential&>(*potential);
  const Reax& coefficients = given.coefficients();
  parameter_life = ParameterLife::fixed;
  // The charge equilibration may borrow the list, as it does the CPU style's.
  ListRules rules = rules_for([&](int i, int j) { return given.cutoff(i, j) > 0 ? coefficients.list_cutoff : 0; });
  rules.host_list = nullptr;
  PairForce::set_potential(potential, [&](const CutoffOf& /*cutoff_of*/) { return rules; });

  const int types = given.type_count();
  std::vector<double> ranges(rules.cutoffs.size());
  for (int k = 0; k < types * types; ++k) ranges[k] = rules.cutoffs[k] > 0 ? given.bond_range(k / types, k % types) : 0;
  candidates_.set_cutoffs(ranges, coefficients.skin, coefficients.list_cutoff + coefficients.skin);
  if (coefficients.may_outrun_skin) candidates_.reserve(least_slots);
  scattered_.set_energy_scale(energy_scale);
  rule_count_ = static_cast<int>(rules.exclusions.size());

  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  general_ = given.general(format);
  device.assign(real_tables_, format.reals(given.packed_tables()));
  device.assign(orders_, format.accums(given.packed_orders()));
  device.assign(elements_, coefficients.element_of_type);
  device.assign(rules_, rules.exclusions);
}

void ReaxForce::take_potentials_from(std::weak_ptr<AtomArray> potentials, int width) {
  potentials_ = std::move(potentials);
  potential_width_ = width;
}

void ReaxForce::build_lists(Haste haste) {
  network_of_.reset();
  list_.build(haste);
  candidates_.build(haste);
  if (reax().coefficients().may_outrun_skin) displacements_.start();
  const auto rows = static_cast<std::size_t>(centers());
  const std::size_t places = rows * slots();
  if (list_.piece_threads() != 0 || packed_.count() >= 1 << PARTNER_BITS || places > std::numeric_limits<int>::max())
    throw Error("this rank has too many atoms for ReaxFF on one device; use more ranks or a smaller skin");
  // The sizes are those of the structs in network.cl. A fixed-point sum takes the room of two reals.
  geryon::Device& device = context_.device();
  const std::size_t real = context_.format().real_bytes();
  device.reserve(raw_sites_, rows * 2 * real);
  device.reserve(sites_, rows * (4 * real + 4 * sizeof(int)));
  device.reserve(site_slopes_, rows * SITE_SLOPES * 2 * real);
  for (Buffer* records : {&raw_bonds_, &bonds_}) device.reserve(*records, places * 8 * real);
  device.reserve(strong_, places * sizeof(int));
  device.reserve(own_slopes_, places * 4 * real);
  device.reserve(bond_slopes_, places * BOND_SLOPES * 2 * real);
  scattered_.clear();
}

int ReaxForce::lanes() const { return std::min(context_.threads_per_atom(atoms_.planned()), most_lanes); }

KernelParams ReaxForce::launch_params(int rows) const {
  auto launch = reax().layout();
  launch.owned = atoms_.owned();
  launch.atoms = atoms_.total();
  launch.centers = centers();
  launch.rows = rows;
  launch.slots = slots();
  launch.rule_count = rule_count_;
  launch.potential_stride = potential_width_;
  launch.slot = context_.status().slot();
  // It has only ints, and so the same layout in every precision.
  const auto* bytes = reinterpret_cast<const std::byte*>(&launch);
  return {bytes, bytes + sizeof(launch)};
}

void ReaxForce::find_network() {
  const Reax& coefficients = reax().coefficients();
  if (coefficients.may_outrun_skin) candidates_.mend(displacements_.largest_beyond(coefficients.skin / 2));
  // Whatever may exchange comes before the launches, whose arguments have no order.
  const Buffer& positions = packed_.positions();
  const Buffer& postypes = packed_.current();
  const Buffer& ids = atoms_.ids.with_remote();
  const Buffer& groups = rule_count_ > 0 ? atoms_.groups.with_remote() : none_;
  const Buffer& molecules = rule_count_ > 0 && atoms_.has_molecules() ? atoms_.molecules.with_remote() : none_;
  const auto pass = [&](const char* name) -> geryon::Kernel& {
    return context_.kernel(name, {"potentials/reaxff/find_orders.cl"},
                           {{"THREADS_PER_ATOM", 1}, {"LANES", lanes()}, {"TALLIES", 0}});
  };
  const std::size_t threads = static_cast<std::size_t>(centers()) * lanes();
  const KernelParams launch = launch_params(candidates_.rows());
  const Buffer& status = context_.status().for_reading();
  pass("find_raw_bonds")({threads, 700.0 * centers()}, launch,
                         context_.format().accums({coefficients.general.least_order}), scattered_.scatter_format(),
                         real_tables_, orders_, elements_, postypes, positions, packed_.periodic_ghosts().links(),
                         atoms_.order.host_index, rules_, groups, molecules, candidates_.words(), candidates_.counts(),
                         bonds_, raw_bonds_, raw_sites_, bond_slopes_, site_slopes_, status);
  pass("correct_orders")({threads, 700.0 * centers()}, launch, general_, real_tables_, elements_, postypes,
                         atoms_.order.host_index, ids, raw_sites_, raw_bonds_, bonds_, sites_, strong_, status);
  network_of_.emplace(atoms_.generation(), context_.format().precision);
}

template <typename... More>
void ReaxForce::launch_on_network(geryon::Kernel& kernel, std::size_t threads, Tallies tallies, BlockSums* sums,
                                  int columns, const More&... more) {
  kernel({threads, 500.0 * atoms_.owned()}, launch_params(list_.rows()), general_, scattered_.scatter_format(),
         real_tables_, sites_, bonds_, strong_, bond_slopes_, site_slopes_, packed_.periodic_ghosts().links(),
         scattered_.forces(), scattered_.room_for_atom_tallies(tallies),
         tallies != Tallies::none && sums != nullptr ? sums->prepare(threads, columns) : none_,
         context_.status().for_writing(), more...);
}

void ReaxForce::launch_passes(const Request& request) {
  find_network();
  const bool has_acks2 = reax().coefficients().has_acks2;
  const std::shared_ptr<AtomArray> of_acks2 = has_acks2 ? potentials_.lock() : nullptr;
  if (has_acks2 && !of_acks2) throw Error("ReaxFF has lost its fix acks2/reaxff; start the next run with a set-up");
  const Buffer& potentials = of_acks2 ? of_acks2->with_remote() : none_;
  const Tallies tallies = request.tallies;
  const auto kernel = [&](const char* name, const char* file) -> geryon::Kernel& {
    return context_.kernel(name, {file}, {{"LANES", lanes()}, {"TALLIES", tallies != Tallies::none}});
  };
  const std::size_t of_owned = static_cast<std::size_t>(atoms_.owned()) * lanes();
  const std::size_t of_centers = static_cast<std::size_t>(centers()) * lanes();
  const Buffer& host_index = atoms_.order.host_index;

  launch_on_network(kernel("atom_terms", "potentials/reaxff/atom_terms.cl"), of_owned, tallies, &atom_sums_, ATOM_SUMS,
                    raw_bonds_, own_slopes_, host_index, atoms_.charges.on_device(Access::read), potentials);
  launch_on_network(kernel("chain_terms", "potentials/reaxff/chain_terms.cl"), of_owned, tallies, &chain_sums_,
                    TORSION_SUMS);
  if (has_distant_terms()) {
    launch_on_network(context_.kernel("distant_terms", {"potentials/reaxff/distant_terms.cl"},
                                      {{"THREADS_PER_ATOM", list_.threads_per_atom()},
                                       {"HAS_SOFTNESS", has_acks2},
                                       {"TALLIES", tallies != Tallies::none}}),
                      list_.threads(), tallies, &distant_sums_, TOTAL_COUNT, list_.words(0), list_.counts(),
                      packed_.as_they_are(), elements_, host_index, atoms_.ids.with_remote(), potentials);
  }
  constexpr const char* chain_rule = "potentials/reaxff/chain_rule.cl";
  launch_on_network(kernel("undo_corrections", chain_rule), of_centers, tallies, nullptr, 0, raw_sites_, raw_bonds_,
                    own_slopes_);
  launch_on_network(kernel("stretch_bonds", chain_rule), of_centers, tallies, &stretch_sums_, TALLY_COUNT, raw_bonds_);
  gather_in_pair_loop(request);
}

void ReaxForce::list_sums(std::vector<BlockSums*>& sums) {
  sums.insert(sums.end(), {&block_tallies_, &atom_sums_, &chain_sums_, &stretch_sums_});
  if (has_distant_terms()) sums.push_back(&distant_sums_);
}

TermTotals ReaxForce::totals() {
  std::vector<BlockSums*> parts;
  list_sums(parts);
  TermTotals totals;
  for (BlockSums* part : parts) {
    totals.energy += part->result(0);
    for (int k = 0; k < 6; ++k) totals.virial[k] += part->result(1 + k);
    if (part->columns() > TALLY_COUNT) totals.coulomb_energy += part->result(TALLY_COUNT);
  }
  return totals;
}

ReaxEnergies ReaxForce::energies() {
  const auto distant = [&](int column) { return has_distant_terms() ? distant_sums_.result(column) : 0; };
  return {atom_sums_.result(SUM_BOND),
          atom_sums_.result(SUM_COORDINATION),
          atom_sums_.result(SUM_LONE_PAIR),
          atom_sums_.result(SUM_ANGLE),
          atom_sums_.result(SUM_PENALTY),
          atom_sums_.result(SUM_COALITION),
          distant(0),
          chain_sums_.result(SUM_TORSION),
          chain_sums_.result(SUM_CONJUGATION),
          block_tallies_.result(0),
          block_tallies_.result(TALLY_COUNT) + distant(TALLY_COUNT),
          atom_sums_.result(TALLY_COUNT)};
}

bool ReaxForce::has_network() const {
  return network_of_ == std::pair(atoms_.generation(), context_.format().precision);
}

std::vector<ReaxAtomBonds> ReaxForce::bonds_from(double least_order) {
  if (!has_network()) find_network();
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const auto owned = static_cast<std::size_t>(atoms_.owned());
  Buffer integer_rows;
  Buffer number_rows;
  std::vector<int> integers;
  std::size_t width = 0;
  for (std::size_t needed = usual_listed_bonds; needed > width;) {
    width = needed;
    device.reserve(integer_rows, owned * (1 + width) * sizeof(int));
    device.reserve(number_rows, owned * (2 + 4 * width) * format.real_bytes());
    context_.kernel("list_bonds", {"potentials/reaxff/list_bonds.cl"}, {{"TALLIES", 0}})(
        {owned}, launch_params(0), format.accums({least_order}), static_cast<int>(width), real_tables_, sites_, bonds_,
        atoms_.order.host_index, integer_rows, number_rows);
    integers = device.read<int>(integer_rows, owned * (1 + width));
    for (std::size_t i = 0; i < owned; ++i) needed = std::max<std::size_t>(needed, integers[i * (1 + width)]);
  }
  const std::vector<double> numbers =
      context_.read_numbers(number_rows, owned * (2 + 4 * width), format.precision != Precision::full);
  std::vector<ReaxAtomBonds> all(owned);
  for (std::size_t i = 0; i < owned; ++i) {
    const int* ids = &integers[i * (1 + width)];
    const double* row = &numbers[i * (2 + 4 * width)];
    all[i] = {row[0], row[1], {}};
    for (int k = 1; k <= ids[0]; ++k, row += 4) all[i].bonds.push_back({ids[k], row[2], {row[3], row[4], row[5]}});
  }
  return all;
}

}  // namespace mdaccel
