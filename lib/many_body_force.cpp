#include "lib/many_body_force.h"

#include "lib/error.h"

namespace mdaccel {
namespace {

// Each thread keeps a few numbers for every entry of the longest list.
constexpr int fewest_bonds = 32;
constexpr int most_bonds = 2048;

}  // namespace

ManyBodyForce::ManyBodyForce(Context& context, Atoms& atoms, Sites& sites)
    : context_(context), atoms_(atoms), sites_(sites), list_(context, atoms, sites, 1), block_tallies_(context) {}

void ManyBodyForce::set_potential(const ManyBodyPotential& potential) {
  const NumberFormat& format = context_.format();
  formula_ = potential.formula;
  element_count_ = potential.element_count;
  finds_pairs_ = potential.finds_pairs;
  sums_.set_scale(potential.energy_scale, false);
  // A type that takes no part has no neighbors, so any element serves.
  std::vector<int> elements = potential.element_of_type;
  for (int& element : elements) element = std::max(element, 0);
  std::vector<double> reach_squared = potential.reach;
  for (double& reach : reach_squared) reach = format.squared(reach);
  context_.device().assign(elements_, elements);
  context_.device().assign(reach_squared_, format.reals(reach_squared));
  context_.device().assign(parameters_, potential.parameters(format));
}

void ManyBodyForce::rebuild(NeighborList& pairs) {
  list_.build();
  finds_pairs_ ? pairs.shape_like(list_) : pairs.build();
  if (list_.capacity() > most_bonds) {
    throw Error("a many-body potential takes at most " + std::to_string(most_bonds) +
                " neighbors of an atom within its cutoff and the skin; use a smaller skin");
  }
  sums_.clear();
}

void ManyBodyForce::compute(Tallies tallies, const VerletStage& stage, const NeighborList& pairs) {
  int capacity = fewest_bonds;
  while (capacity < list_.capacity()) capacity *= 2;
  const Record launch = context_.format().record<ManyBodyLaunch>([&](auto& record) {
    record = {atoms_.owned(), list_.rows(), element_count_, stage.slot};
  });
  const Buffer none;
  const Buffer& sites = sites_.current();
  context_.kernel("many_body_forces", {"kernels/many_body_formula.h", formula_, "kernels/many_body_loop.cl"},
                  {{"THREADS_PER_ATOM", 1},
                   {"MOST_BONDS", capacity},
                   {"ONE_ELEMENT", element_count_ == 1},
                   {"TALLIES", tallies != Tallies::none}})(
      {list_.threads(), list_.entry_bytes() + 68.0 * atoms_.owned()}, launch, sums_.format(), sites, sites_.images(),
      list_.words(), list_.counts(), elements_, reach_squared_, parameters_, sums_.forces(),
      sums_.atom_tallies(tallies),
      tallies != Tallies::none ? block_tallies_.prepare(list_.threads(), TALLY_COUNT) : none,
      stage.halts != nullptr ? *stage.halts : none, context_.faults().flag(), finds_pairs_ ? pairs.words() : none,
      finds_pairs_ ? pairs.counts() : none);
}

std::vector<double> ManyBodyForce::take_ghost_rows(Tallies tallies) {
  const auto ghosts = static_cast<std::size_t>(atoms_.total() - atoms_.owned());
  const NumberFormat& format = context_.format();
  context_.device().reserve(ghost_rows_, ghosts * GHOST_ROW * format.accum_bytes());
  context_.kernel("gather_ghosts", {"kernels/gather_ghosts.cl"})({ghosts}, atoms_.owned(), sums_.format(),
                                                                 atoms_.order.host_index, sums_.forces(),
                                                                 sums_.atom_tallies(tallies), ghost_rows_);
  return context_.read_numbers(ghost_rows_, ghosts * GHOST_ROW, format.precision == Precision::single);
}

}  // namespace mdaccel
