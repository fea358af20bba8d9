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

// Of the 56 bits of a term, so many lie below the potential's energy scale. Doubles have a second limb for the rest.
constexpr int fraction_bits_of_floats = 36;
constexpr int fraction_bits_of_doubles = 20;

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
    : context_(context), atoms_(atoms), packed_(packed), list_(context, atoms, packed, 1), block_tallies_(context) {}

void ManyBodyForce::set_potential(const ManyBodyPotential& potential) {
  const NumberFormat& format = context_.format();
  formula_ = potential.formula;
  element_count_ = potential.element_count;
  finds_pairs_ = potential.finds_pairs;
  steps_per_unit_ =
      std::ldexp(1.0, (format.precision == Precision::full ? fraction_bits_of_doubles : fraction_bits_of_floats) -
                          (potential.energy_scale > 0 ? std::ilogb(potential.energy_scale) : 0));
  // A type that takes no part has no neighbors, so any element serves.
  std::vector<int> elements = potential.element_of_type;
  for (int& element : elements) element = std::max(element, 0);
  std::vector<double> reach_squared = potential.reach;
  for (double& reach : reach_squared) reach = format.squared(reach);
  context_.device().assign(elements_, elements);
  context_.device().assign(reach_squared_, format.reals(reach_squared));
  context_.device().assign(parameters_, potential.parameters(format));
}

void ManyBodyForce::clear(Buffer& sums, int columns) {
  const std::size_t bytes = 2 * context_.format().real_bytes() * columns * atoms_.total();
  context_.device().reserve(sums, bytes);
  context_.device().fill(sums, 0, bytes);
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
  clear(forces_, 3);
  atom_tallies_are_clear_ = false;
}

KernelParams ManyBodyForce::scatter_format() const {
  return context_.format().params<ScatterFormat>([&](auto& format) {
    format.unit_per_step = 1 / steps_per_unit_;
    format.steps_per_unit = steps_per_unit_;
    format.atoms = atoms_.total();
  });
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
  if (per_atom && !std::exchange(atom_tallies_are_clear_, true)) clear(atom_tallies_, TALLY_COUNT);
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
            {"TALLIES", tallies != Tallies::none}})(
        size, launch, scatter_format(), packed_.as_they_are(), packed_.periodic_ghosts().links(), list_.words(piece),
        list_.counts(), elements_, reach_squared_, parameters_, forces_, per_atom ? atom_tallies_ : none,
        tallies != Tallies::none ? block_tallies_.prepare(size.threads, TALLY_COUNT) : none,
        context_.status().for_writing(), pair_list, finds_pairs_ ? pairs.counts() : none, part, packed_.borders(),
        piece);
  });
  packed_.launch_overlapped({std::ref(launch_part), split_for(tallies)});
}

void ManyBodyForce::launch_with_remote_sums(Tallies tallies, const OverlappedLaunch& loop) {
  Halo* halo = packed_.halo();
  if (halo == nullptr) return loop.launch(ALL_ATOMS);
  const auto limbs = static_cast<int>(context_.format().real_bytes() / sizeof(float));
  if (tallies == Tallies::per_atom)
    halo->return_sums(atom_tallies_, {TALLY_COUNT * limbs, Halo::Order::device, Halo::Format::fixed_point});
  halo->return_sums(forces_, {3 * limbs, Halo::Order::device, Halo::Format::fixed_point}, [&] { loop.begin(); });
  loop.finish();
}

std::vector<double> ManyBodyForce::take_ghost_rows(Tallies tallies) {
  const auto ghosts = static_cast<std::size_t>(atoms_.total() - atoms_.owned());
  const NumberFormat& format = context_.format();
  const Buffer none;
  context_.device().reserve(ghost_rows_, ghosts * GHOST_ROW * format.accum_bytes());
  context_.kernel("gather_ghosts", {"kernels/forces/manybody/gather_ghosts.cl"})(
      {ghosts}, atoms_.owned(), scatter_format(), atoms_.order.host_index, forces_,
      tallies == Tallies::per_atom ? atom_tallies_ : none, ghost_rows_);
  return context_.read_numbers(ghost_rows_, ghosts * GHOST_ROW, format.precision == Precision::single);
}

}  // namespace mdaccel
