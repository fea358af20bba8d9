#include "lib/forces/manybody/many_body_force.h"

#include <utility>

#include "kernels/forces/manybody/records.h"
#include "lib/core/error.h"

namespace mdaccel {
namespace {

// Each thread keeps a few numbers for every entry of the longest list.
constexpr int fewest_bonds = 32;
constexpr int most_bonds = 2048;
// The loop over environments keeps its lists in local memory. Those of its potentials are seldom shorter than this.
constexpr int smallest_environment = 64;
constexpr int largest_environment = 1024;

// One thread's chain of triplets takes as long for a few atoms as for a card full of them. So in a small system, each
// of the four bonds of an atom in a diamond lattice gets a thread.
constexpr int threads_for_small_system = 4;
// This leaves room for the block's sums within the 32 KB that OpenCL promises.
constexpr std::size_t most_local_bytes = 16 << 10;

// A block takes as many centers as its local memory has room for, or fewer if the device would be idle.
int threads_per_environment(const Context& context, int atoms, int capacity) {
  // With the block's sums, this stays within the 32 KB that OpenCL promises.
  constexpr std::size_t room = 28 << 10;
  // A small system gets up to 16 threads, which is one for each bond of a close-packed crystal.
  constexpr double neighbors = 128;
  const std::size_t center_bytes = (2 * capacity + NEAREST_NEIGHBORS + 9) * sizeof(int) +
                                   (NEAREST_NEIGHBORS + 1) * 4 * context.format().real_bytes();
  int threads = context.threads_per_atom(atoms, neighbors);
  while (context.block_size() / threads * center_bytes > room) threads *= 2;
  return threads;
}

}  // namespace

ManyBodyForce::ManyBodyForce(Context& context, Atoms& atoms, PackedAtoms& packed)
    : ScatteredSums(context, atoms, packed), list_(context, atoms, packed, 1), block_tallies_(context) {}

void ManyBodyForce::set_potential(const ManyBodyPotential& potential) {
  const NumberFormat& format = context_.format();
  formula_ = potential.formula;
  element_count_ = potential.element_count;
  finds_pairs_ = potential.finds_pairs;
  set_energy_scale(potential.energy_scale);
  // A type that takes no part has no neighbors, so any element serves.
  std::vector<int> elements = potential.element_of_type;
  for (int& element : elements) element = std::max(element, 0);
  std::vector<double> reach_squared = potential.reach;
  for (double& reach : reach_squared) reach = format.squared(reach);
  context_.device().assign(elements_, elements);
  context_.device().assign(reach_squared_, format.reals(reach_squared));
  context_.device().assign(parameters_, potential.parameters(format));
}

void ManyBodyForce::rebuild(NeighborList& pairs, Haste haste) {
  list_.build(haste);
  const int most = loop_ == ManyBodyLoop::triplets ? most_bonds : largest_environment;
  if (list_.capacity() > most) {
    throw Error("this many-body potential has room for " + std::to_string(most) +
                " neighbors of an atom within its cutoff and the skin; use a smaller skin");
  }
  if (loop_ == ManyBodyLoop::environments) {
    // That loop leaves no pairs over, so the pair loop's list needs no rows.
    pairs.shape_like(NeighborList(context_, atoms_, packed_));
  } else {
    finds_pairs_ ? pairs.shape_like(list_) : pairs.build(haste);
  }
  clear();
}

geryon::Kernel& ManyBodyForce::kernel(Switches switches) {
  if (loop_ == ManyBodyLoop::environments)
    return context_.kernel("environment_forces", {formula_, "kernels/forces/manybody/environment_loop.cl"}, switches);
  return context_.kernel(
      "many_body_forces",
      {"kernels/forces/manybody/many_body_formula.h", formula_, "kernels/forces/manybody/many_body_loop.cl"}, switches);
}

int ManyBodyForce::threads_per_center(int capacity) const {
  if (loop_ == ManyBodyLoop::environments) return threads_per_environment(context_, atoms_.planned(), capacity);
  const std::size_t local_bytes =
      context_.format().real_bytes() * capacity * context_.block_size() / threads_for_small_system;
  const bool is_small = context_.threads_per_atom(atoms_.planned()) >= threads_for_small_system;
  return is_small && local_bytes <= most_local_bytes ? threads_for_small_system : 1;
}

void ManyBodyForce::compute(Tallies tallies, const NeighborList& pairs) {
  const bool per_atom = tallies == Tallies::per_atom;
  room_for_atom_tallies(tallies);
  int capacity = loop_ == ManyBodyLoop::triplets ? fewest_bonds : smallest_environment;
  while (capacity < list_.capacity()) capacity *= 2;
  const KernelParams launch = context_.format().params<ManyBodyLaunch>([&](auto& params) {
    params = {atoms_.owned(), list_.rows(), element_count_, context_.status().slot()};
  });
  const int lanes = threads_per_center(capacity);
  geryon::Launch size = list_.launch(list_.entry_bytes() + 68.0 * atoms_.owned());
  size.threads *= lanes;
  const Buffer none;
  const auto launch_part = list_.for_each_piece([&](int part, int piece) {
    // The kernel is made for the list's length, which a rehearsal cannot measure. The exchange around it must stay,
    // since other ranks may know theirs.
    if (context_.is_rehearsing() && list_.capacity() == 0) return void(block_tallies_.prepare(0, TALLY_COUNT));
    const Buffer& pair_list = finds_pairs_ && loop_ == ManyBodyLoop::triplets ? pairs.words(piece) : none;
    kernel({{"THREADS_PER_ATOM", 1},
            {"THREADS_PER_CENTER", lanes},
            {"CENTERS_PER_BLOCK", context_.block_size() / lanes},
            {"PIECE_THREADS", list_.piece_threads()},
            {"MOST_BONDS", capacity},
            {"ONE_ELEMENT", element_count_ == 1},
            {"RESIDENT_THREADS", context_.resident_threads_for(long{lanes} * atoms_.planned())},
            {"TALLIES", tallies != Tallies::none}})(
        size, launch, scatter_format(), packed_.as_they_are(), packed_.periodic_ghosts().links(), list_.words(piece),
        list_.counts(), elements_, reach_squared_, parameters_, forces_, per_atom ? atom_tallies_ : none,
        tallies != Tallies::none ? block_tallies_.prepare(size.threads, TALLY_COUNT) : none,
        context_.status().for_writing(), pair_list, finds_pairs_ ? pairs.counts() : none, part, packed_.borders(),
        piece);
  });
  packed_.launch_overlapped({std::ref(launch_part), split_for(tallies)});
}

}  // namespace mdaccel
