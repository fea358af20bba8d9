#include "potentials/qeq/charge_solver.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "lib/core/error.h"
#include "potentials/qeq/records.cl"

namespace mdaccel {
namespace {

constexpr const char* ends_file = "potentials/qeq/start_and_end.cl";
constexpr const char* iteration_file = "potentials/qeq/iteration.cl";

// A multiprocessor holds so many threads of `iterate`, which keeps enough of the matrix in flight.
constexpr int resident_solver_threads = 768;
// Rounding leaves residuals of about these sizes. QEq's go on falling in doubles, as LAMMPS's do, and ACKS2's do not.
constexpr double least_tolerance_of_floats = 1e-7;
constexpr double least_tolerance_of_acks2 = 1e-14;

using StateOfFloats = SolverState<float, float, std::int64_t>;
using StateOfDoubles = SolverState<double, double, double>;

// Returns what `look` makes of the state, which all pooled ranks get alike.
template <typename Look>
auto look_at(Scalars& state, bool is_of_floats, const Look& look) {
  return is_of_floats ? look(state.read<StateOfFloats>()) : look(state.read<StateOfDoubles>());
}

}  // namespace

ChargeSolver::ChargeSolver(Context& context, Atoms& atoms, PackedAtoms& packed, Histories histories, ToGhosts to_ghosts)
    : context_(context), atoms_(atoms), packed_(packed), histories_(histories), to_ghosts_(std::move(to_ghosts)) {}

void ChargeSolver::set_model(ChargeModel model) {
  model_ = std::move(model);
  const NumberFormat& format = context_.format();
  const std::size_t types = model_.chi.size();
  std::vector<double> of_type;
  std::vector<double> of_types;
  for (std::size_t i = 0; i < types; ++i) {
    of_type.insert(of_type.end(), {model_.chi[i], model_.eta[i]});
    for (std::size_t j = 0; j < types; ++j) {
      of_types.push_back(std::pow(model_.gamma[i] * model_.gamma[j], -1.5));
      of_types.push_back(is_acks2() ? (model_.ranges[i] + model_.ranges[j]) / 2 : 0);
    }
  }
  context_.device().assign(of_type_, format.accums(of_type));
  context_.device().assign(of_types_, format.reals(of_types));
  const bool is_of_floats = format.precision == Precision::single;
  if (state_ && state_is_of_floats_ == is_of_floats) return;
  state_is_of_floats_ = is_of_floats;
  failures_seen_ = 0;
  const StateOfDoubles fresh{};
  state_.emplace(context_.status(), sizeof(fresh)).write(&fresh, sizeof(fresh));
}

void ChargeSolver::follow_rebuild(const NeighborList& list) {
  list_ = &list;
  host_index_.clear();
  if (list.piece_threads() != 0)
    throw Error("the matrix of the charge equilibration does not fit into one buffer of this device; use more ranks");
  renew_preconditioner();
}

// Blocks can wait for each other only where a fence shows them each other's stores. One block would leave a GPU idle.
ChargeSolver::Span ChargeSolver::span() const {
  if (context_.ranks().drivers() > 1 || packed_.domain().host_bounds) return Span::one_phase;
  if (context_.has_warps()) return Span::all_by_tickets;
  return context_.device().info().is_gpu ? Span::one_phase : Span::all_in_one_block;
}

int ChargeSolver::chunks_for(std::size_t threads) const {
  if (span() == Span::all_in_one_block) return 1;
  const std::size_t at_once =
      context_.blocks_for(std::size_t{resident_solver_threads} * context_.device().info().compute_units);
  return static_cast<int>(std::clamp<std::size_t>(context_.blocks_for(threads), 1, at_once));
}

KernelParams ChargeSolver::launch_params() const {
  const double least_tolerance = state_is_of_floats_ ? least_tolerance_of_floats
                                 : is_acks2()        ? least_tolerance_of_acks2
                                                     : 0;
  return context_.format().params<SolverLaunch>([&](auto& launch) {
    launch.tolerance = std::max(model_.tolerance, least_tolerance);
    std::copy(model_.outside_shares.begin(), model_.outside_shares.end(), launch.outside_shares);
    launch.cutoff_squared = model_.cutoff * model_.cutoff;
    launch.taper_start = model_.taper_start;
    launch.inverse_taper_width = 1 / (model_.cutoff - model_.taper_start);
    launch.softness = model_.softness.value_or(0);
    launch.owned = atoms_.owned();
    launch.atoms = atoms_.total();
    launch.types = atoms_.type_count();
    launch.group_bits = model_.group_bits;
    launch.rows = list_->rows();
    launch.most_iterations = model_.most_iterations;
    launch.history_width = histories_.width;
    launch.light_chunks = chunks_for(atoms_.owned());
    launch.heavy_chunks = chunks_for(list_->threads());
    launch.state_offset = state_->offset();
    launch.slot = context_.status().slot();
  });
}

geryon::Kernel& ChargeSolver::kernel(const char* name, const char* file) {
  const bool iterates = std::string_view(file) == iteration_file;
  return context_.kernel(name, {is_acks2() ? "potentials/qeq/acks2.cl" : "potentials/qeq/qeq.cl", file},
                         {{"THREADS_PER_ATOM", list_->threads_per_atom()},
                          {"HAS_INVERSE", has_inverse()},
                          {"ONE_PHASE_AT_A_TIME", iterates && span() == Span::one_phase},
                          {"BY_TICKETS", iterates && span() == Span::all_by_tickets},
                          {"RESIDENT_THREADS", iterates ? resident_solver_threads : 0}});
}

const Buffer& ChargeSolver::groups() { return model_.group_bits != 0 ? atoms_.groups.with_remote() : none_; }

void ChargeSolver::renew_preconditioner() {
  if (!has_inverse()) return;
  const auto owned = static_cast<std::size_t>(atoms_.owned());
  geryon::Device& device = context_.device();
  device.reserve(nearest_, owned * INVERSE_SLOTS * sizeof(int));
  device.reserve(inverse_columns_, owned * INVERSE_SLOTS * sizeof(int));
  device.reserve(inverse_values_, owned * INVERSE_SLOTS * context_.format().real_bytes());
  const auto part = [&](const char* name) -> geryon::Kernel& {
    return context_.kernel(name, {"potentials/qeq/approximate_inverse.cl"},
                           {{"THREADS_PER_ATOM", list_->threads_per_atom()}});
  };
  // Whatever may exchange comes before the launches, whose arguments have no order.
  const Buffer& postypes = packed_.current();
  const Buffer& masks = groups();
  const KernelParams launch = launch_params();
  const Buffer& status = context_.status().for_reading();
  part("choose_nearest")({owned, list_->entry_bytes()}, launch, postypes, packed_.periodic_ghosts().links(),
                         atoms_.order.host_index, masks, list_->words(0), list_->counts(), nearest_, inverse_columns_,
                         status);
  part("factor_rows")({owned, 192.0 * atoms_.owned()}, launch, of_type_, of_types_, postypes, nearest_,
                      inverse_columns_, inverse_values_, status);
  part("transpose_rows")({owned * INVERSE_SLOTS, 128.0 * atoms_.owned()}, launch, inverse_columns_, inverse_values_,
                         status);
}

void ChargeSolver::make_room() {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const std::size_t threads = list_->threads();
  const std::size_t entries = (threads + LIST_TILE - 1) / LIST_TILE * LIST_TILE * list_->rows() * ENTRIES_PER_WORD;
  const std::size_t duo_bytes = 2 * format.accum_bytes();
  device.reserve(matrix_, entries * (sizeof(int) + format.real_bytes()));
  device.reserve(word_counts_, threads * sizeof(int));
  if (is_acks2()) device.reserve(couplings_, entries * 2 * format.real_bytes());
  if (is_acks2()) device.reserve(coupling_counts_, threads * sizeof(int));
  device.reserve(hardness_, atoms_.owned() * format.accum_bytes());
  for (Buffer* vector : {&x_, &r_, &y_, &p_}) device.reserve(*vector, atoms_.total() * duo_bytes);
  device.reserve(w_, threads * duo_bytes);
  device.reserve(chunk_sums_, chunks_for(threads) * (SOLVER_SUMS * format.accum_bytes()));
  device.reserve(own_sums_, SOLVER_SUMS * format.accum_bytes());
  device.reserve(counters_, COUNTER_INTS * sizeof(int));
}

void ChargeSolver::share(Buffer& vector) {
  const NumberFormat& format = context_.format();
  const std::size_t row_bytes = 2 * format.accum_bytes();
  if (Halo* halo = packed_.halo()) halo->share(vector, row_bytes, Halo::Order::device);
  if (!packed_.domain().host_bounds || context_.is_rehearsing()) return;
  const auto owned = static_cast<std::size_t>(atoms_.owned());
  const auto total = static_cast<std::size_t>(atoms_.total());
  if (host_index_.empty()) host_index_ = context_.device().read<int>(atoms_.order.host_index, total);
  const std::vector<double> own = context_.read_numbers(vector, 2 * owned, state_is_of_floats_);
  std::vector<double> rows(2 * total);
  const auto row_of = [&](std::size_t atom) { return &rows[2 * static_cast<std::size_t>(host_index_[atom])]; };
  for (std::size_t i = 0; i < owned; ++i) std::copy_n(&own[2 * i], 2, row_of(i));
  to_ghosts_(rows.data());
  std::vector<double> of_ghosts;
  for (std::size_t i = owned; i < total; ++i) of_ghosts.insert(of_ghosts.end(), row_of(i), row_of(i) + 2);
  const KernelParams bytes = format.accums(of_ghosts);
  context_.device().upload(vector, bytes.data(), bytes.size(), owned * row_bytes);
}

void ChargeSolver::launch_iterate(int phase, int blocks) {
  kernel("iterate", iteration_file)({static_cast<std::size_t>(blocks) * context_.block_size()}, launch_params(), phase,
                                    matrix_, word_counts_, couplings_, coupling_counts_, inverse_columns_,
                                    inverse_values_, hardness_, x_, r_, y_, p_, w_, chunk_sums_, counters_,
                                    context_.status().for_writing());
}

void ChargeSolver::take_phase(int phase) {
  const bool reads_neighbors = phase == PHASE_MULTIPLY || (phase == PHASE_PRECONDITION && is_acks2());
  if (reads_neighbors) share(phase == PHASE_MULTIPLY ? p_ : r_);
  const int chunks = chunks_for(reads_neighbors ? list_->threads() : atoms_.owned());
  launch_iterate(phase, chunks);
  if (phase == PHASE_DIRECT && !is_acks2()) return;
  const auto close = [&](int rows, const Buffer& numbers, const Buffer& own) {
    kernel("close_phase", iteration_file)({1}, launch_params(), phase, rows, numbers, own,
                                          context_.status().for_writing());
  };
  if (context_.ranks().drivers() == 1) return close(chunks, chunk_sums_, none_);
  close(chunks, chunk_sums_, own_sums_);
  context_.transport().gather_from_all(own_sums_, SOLVER_SUMS * context_.format().accum_bytes(), sums_of_ranks_);
  close(context_.ranks().size(), sums_of_ranks_, none_);
}

// Iterations beyond the end do nothing. They cost their launches and messages, and a look costs a wait.
void ChargeSolver::iterate_phase_by_phase() {
  const bool waits_anyway =
      packed_.domain().host_bounds || (context_.ranks().drivers() > 1 && context_.transport().makes_host_wait());
  const int deciding_phase = is_acks2() ? PHASE_DIRECT : PHASE_UPDATE;
  int next_look = waits_anyway ? 1 : last_iterations_ + 1;
  for (int phase = is_acks2() ? PHASE_PRECONDITION : PHASE_UPDATE, taken = 0;; phase = (phase + 1) % SOLVER_PHASES) {
    take_phase(phase);
    if (phase != deciding_phase || ++taken < next_look) continue;
    if (context_.is_rehearsing()) return;
    const auto [is_done, iterations] = look_at(*state_, state_is_of_floats_, [](const auto& state) {
      return std::pair(state.is_done != 0, std::max(state.iterations[0], state.iterations[1]));
    });
    last_iterations_ = iterations;
    if (is_done) return;
    next_look += waits_anyway ? 1 : 2 + taken / 2;
  }
}

void ChargeSolver::expect_solve() {
  for (AtomArray* array : std::array<AtomArray*, 3>{&atoms_.charges, &histories_.first, &histories_.second})
    array->claim(Access::modify);
}

void ChargeSolver::solve(AtomArray* field) {
  check_order(list_ != nullptr && state_, "the charges are solved for after a model is set and a list is built");
  make_room();
  // Whatever may exchange comes before the launches, whose arguments have no order.
  const Buffer& postypes = packed_.current();
  const Buffer& masks = groups();
  const Buffer& charges = atoms_.charges.on_device(Access::modify);
  const Buffer& first = histories_.first.on_device(Access::modify);
  const Buffer& second = histories_.second.on_device(Access::modify);
  const Buffer& host_index = atoms_.order.host_index;
  const KernelParams launch = launch_params();
  const auto owned = static_cast<std::size_t>(atoms_.owned());
  StatusMirror& status = context_.status();

  kernel("guess_charges", ends_file)({std::max<std::size_t>(owned, 1), 140.0 * atoms_.owned()}, launch, of_type_,
                                     postypes, host_index, masks, charges,
                                     field != nullptr ? field->on_device(Access::read) : none_, first, second,
                                     hardness_, x_, r_, p_, counters_, status.for_writing());
  if (!is_acks2()) share(p_);
  kernel("build_matrix", ends_file)({list_->threads(), 2.5 * list_->entry_bytes()}, launch, of_types_, postypes,
                                    packed_.periodic_ghosts().links(), host_index, masks, list_->words(0),
                                    list_->counts(), hardness_, p_, matrix_, word_counts_, couplings_, coupling_counts_,
                                    w_, status.for_reading());
  span() == Span::one_phase ? iterate_phase_by_phase() : launch_iterate(0, chunks_for(list_->threads()));
  kernel("store_charges", ends_file)({owned, 160.0 * atoms_.owned()}, launch, host_index, hardness_, x_, r_, charges,
                                     first, second, status.for_reading());
}

ChargeSolver::Outcome ChargeSolver::outcome() {
  check_order(state_.has_value(), "the solves are described after a model is set");
  return look_at(*state_, state_is_of_floats_, [&](const auto& state) {
    return Outcome{{state.iterations[0], state.iterations[1]},
                   state.failures - std::exchange(failures_seen_, state.failures),
                   context_.status().step_of(state.turn_of_failure)};
  });
}

}  // namespace mdaccel
