#include "potentials/amoeba/solver/induction.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {
namespace {

using Predictor = InductionSettings::Predictor;

constexpr const char* passes_file = "potentials/amoeba/solver/iteration.cl";
constexpr const char* series_file = "potentials/amoeba/solver/series.cl";
constexpr const char* predictor_file = "potentials/amoeba/solver/predictor.cl";
constexpr const char* polarization_file = "potentials/amoeba/terms/polarization.cl";

// These are the lengths of Tinker's predictors.
constexpr int gear_steps = 6;
constexpr int always_stable_steps = 16;

// Returns the weights of the latest steps. Gear's continue a polynomial, and the always stable ones are from Kolafa,
// J. Comput. Chem. 25, 335 (2004).
std::vector<double> predictor_weights(Predictor predictor) {
  std::vector<double> weights;
  const int steps = predictor == Predictor::gear            ? gear_steps
                    : predictor == Predictor::always_stable ? always_stable_steps
                                                            : 0;
  double weight = predictor == Predictor::gear ? steps : (4.0 * steps - 2) / (steps + 1);
  for (int age = 1; age <= steps; ++age) {
    weights.push_back(weight);
    weight *= (age - steps) / (predictor == Predictor::gear ? age + 1.0 : age * (steps + age + 1.0) / (age + 1));
  }
  return weights;
}

// Like LAMMPS, a predictor waits for one step more than it adds up.
int steps_to_remember(const InductionSettings& settings) {
  if (settings.predictor == Predictor::none) return settings.is_watched ? 1 : 0;
  if (settings.predictor == Predictor::least_squares) return FITTED_STEPS + 1;
  return static_cast<int>(predictor_weights(settings.predictor).size()) + 1;
}

}  // namespace

Induction::Induction(Context& context, AmoebaSites& sites, AmoebaMeshes& meshes)
    : context_(context),
      sites_(sites),
      meshes_(meshes),
      direction_(context),
      induced_(context),
      dipoles_(context),
      block_sums_(context) {}

void Induction::follow_model() {
  geryon::Device& device = context_.device();
  device.assign(weights_, context_.format().reals(iterates() ? predictor_weights(settings().predictor)
                                                             : settings().series_weights));
  series_potentials_.resize(std::max(series_order(), 0));
  const int depth = steps_to_remember(settings());
  const std::size_t bytes = depth * twin_bytes() * sites_.ids();
  if (std::exchange(depth_, depth) == depth && history_bytes_ == bytes) return;
  history_bytes_ = bytes;
  remembered_ = 0;
  device.reserve(history_, bytes);
  device.fill(history_, 0, bytes);
}

void Induction::prepare() {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  for (Buffer* couplings : {&couplings_, &close_couplings_})
    device.reserve(*couplings, sites_.near_entries() * 2 * format.real_bytes());
  for (Buffer* vector : {&fields_, &solution_, &residual_, &image_})
    device.reserve(*vector, sites_.owned() * twin_bytes());
  for (SharedRows* vector : {&direction_, &induced_, &dipoles_}) vector->reserve(sites_.rows_of_rank() * twin_bytes());
  block_sums_.reserve(context_.blocks_for(sites_.loop_threads()) * INDUCTION_SUMS * format.accum_bytes());
  device.reserve(course_, 6 * format.accum_bytes());
  device.reserve(products_, 2 * (GRAM_ENTRIES * format.accum_bytes()));
  device.reserve(series_, settings().series_weights.size() * sites_.owned() * twin_bytes());
}

template <typename... More>
void Induction::launch(const char* name, const char* file, std::size_t threads, const More&... more) {
  geryon::Kernel& kernel =
      std::string_view(file) == passes_file ? sites_.kernel(name, file, order()) : context_.unitless_kernel(name, file);
  sites_.launch(kernel, threads, sites_.kinds, *sites_.places, more...);
}

void Induction::start() {
  sites_.launch_near(sites_.kernel("direct_field", "potentials/amoeba/solver/direct_field.cl", order()), sites_.kinds,
                     context_.status().for_reading(), meshes_.electric_layout(), meshes_.permanent_potential(),
                     sites_.close, sites_.close_counts, couplings_, close_couplings_, fields_, solution_, residual_,
                     *direction_);
  if (settings().predictor != Predictor::none && remembered_ == depth_) predict();
  for (int n = 0; n <= series_order(); ++n) {
    if (n < series_order()) multiply(series_potentials_[n]);
    launch("extend_series", series_file, sites_.owned(), n, weights_, series_, *direction_, image_, solution_);
  }
  if (!iterates()) take_dipoles();
}

void Induction::predict() {
  const bool fits = settings().predictor == Predictor::least_squares;
  if (fits) {
    context_.unitless_kernel("correlate_history", predictor_file)({std::size_t{GRAM_ENTRIES} * context_.block_size()},
                                                                  sites_.params(), history_, products_);
  }
  launch("predict_dipoles", predictor_file, sites_.owned(), depth_ - 1, history_, weights_, fits ? products_ : none_,
         *direction_);
}

void Induction::multiply(Buffer& potential) {
  direction_.share();
  meshes_.solve_dipoles(*direction_, AmoebaMeshes::Dipoles::trial, potential);
  launch("multiply", passes_file, sites_.loop_threads(), sites_.near, sites_.near_counts, couplings_,
         context_.status().for_reading(), meshes_.electric_layout(), potential, *direction_, image_, *block_sums_);
}

void Induction::take_pass() {
  const auto blocks = static_cast<int>(context_.blocks_for(sites_.loop_threads())) * context_.ranks().drivers();
  // Each block adds up all the sums, so there are no more blocks than multiprocessors.
  const std::size_t threads = std::min<std::size_t>(
      sites_.rows_of_rank(), std::size_t{1} * context_.device().info().compute_units * context_.block_size());
  multiply(potential_);
  block_sums_.share();
  launch("advance", passes_file, threads, blocks, *block_sums_, course_, *direction_, image_, solution_, residual_,
         *induced_);
  if (settings().preconditioner_cutoff) induced_.share();
  launch("precondition", passes_file, sites_.loop_threads(), sites_.close, sites_.close_counts, close_couplings_,
         residual_, *induced_, image_, *block_sums_);
  block_sums_.share();
  launch("redirect", passes_file, threads, blocks, *block_sums_, course_, image_, *direction_);
}

void Induction::add_mutual_forces(const Buffer& potential, const Buffer& sources, const Buffer& receivers) {
  sites_.launch_near(sites_.kernel("mutual_forces", polarization_file, order()), context_.status().for_reading(),
                     meshes_.electric_layout(), potential, sources, receivers, int{!iterates()}, sites_.ledgers);
}

void Induction::take_dipoles() {
  launch("take_dipoles", passes_file, sites_.owned(), solution_, residual_, *dipoles_);
  dipoles_.share();
  meshes_.solve_dipoles(*dipoles_, AmoebaMeshes::Dipoles::final, potential_);
}

void Induction::finish() {
  if (iterates()) take_dipoles();
  sites_.launch_near(sites_.kernel("polarization_forces", polarization_file, order()), context_.status().for_reading(),
                     meshes_.electric_layout(), meshes_.permanent_potential(), potential_, fields_, *dipoles_,
                     sites_.ledgers);
  if (iterates()) add_mutual_forces(potential_, *dipoles_, *dipoles_);
  for (int k = 0; k < series_order(); ++k) {
    launch("pair_terms", series_file, sites_.owned(), k, weights_, series_, series_order(), *direction_, *induced_);
    direction_.share();
    add_mutual_forces(series_potentials_[k], *direction_, *induced_);
  }
  if (depth_ == 0) return;
  launch("remember_dipoles", predictor_file, sites_.rows(), depth_, history_, *dipoles_);
  if (!context_.is_rehearsing() && !context_.device().is_on_standby()) remembered_ = std::min(remembered_ + 1, depth_);
}

std::vector<double> Induction::dipoles_by_id() {
  check_order(depth_ > 0, "induced dipoles are watched before the host asks for them");
  return context_.read_numbers(history_, std::size_t{8} * sites_.ids(), context_.format().precision != Precision::full);
}

}  // namespace mdaccel
