#include "lib/methods/baths/canonical_sampling.h"

#include <algorithm>
#include <cstddef>

#include "lib/ops/sums.h"

namespace mdaccel {
namespace {

#include "kernels/ops/baths/mixing.cl"

constexpr const char* mixing_file = "kernels/ops/baths/mixing.cl";
constexpr const char* sampling_file = "kernels/methods/baths/canonical_sampling.cl";

template <typename Parameters>
void store_settings(Context& context, const SamplingSettings& settings, const Progress& progress, Parameters& p) {
  progress.store(context.status(), p.run);
  p.start = settings.start;
  p.stop = settings.stop;
  p.decay = settings.decay;
}

}  // namespace

void StochasticRescaling::set_draws(Draws draws, const Progress& progress) {
  std::rotate(draws.begin(), draws.end() - static_cast<std::uint32_t>(progress.steps_taken) % RESAMPLINGS_AHEAD,
              draws.end());
  system_.program().flush();
  draws_.write(draws.data(), sizeof(draws));
}

void StochasticRescaling::rescale(const CoupledAtoms& atoms, const SamplingSettings& settings,
                                  const Progress& progress) {
  Context& context = system_.context();
  const KernelParams parameters = context.format().params<ResampleEnergy>([&](auto& p) {
    store_settings(context, settings, progress, p);
    p.offset = draws_.offset();
  });
  const ScalarPlace factor = place(offsetof(Record, factor));
  const SumInput kinetic = atoms.measure(system_, ops::sum_kinetic_tensor).as_input(0);
  system_.program().add({sampling_file, "resample_energy", "Rescaling", &scalars_, parameters, {factor}, {kinetic}});
  atoms.change(system_, [&](Task& task) { ops::scale_velocity(task, factor); });
}

void VelocityMixing::randomize() const {
  system.run(atoms.groups, [&](Task& task) {
    ops::draw(task, ops::Distribution::gaussian, source, ops::NoiseStream::velocity);
    task.add({mixing_file, "randomize_velocity", ATOM_MASS, ATOM_VELOCITY, {}, {held, Access::overwrite}});
  });
}

void VelocityMixing::mix(double decay, const std::variant<double, ScalarPlace>& weight) const {
  system.run(atoms.groups, [&](Task& task) {
    task.add({mixing_file, "recall_velocity", 0, ATOM_VELOCITY, {}, {held, Access::read}});
    atoms.add_bias(task);
    task.add<MixVelocity>({mixing_file, "mix_velocity", 0, ATOM_VELOCITY}, [&](auto& p) {
      const auto* place = std::get_if<ScalarPlace>(&weight);
      p.own_weight = decay;
      p.random_weight = place != nullptr ? 0 : std::get<double>(weight);
      p.offset = place != nullptr ? task.read_scalars(*place) : -1;
    });
  });
}

void MixingThermostat::mix(const VelocityMixing& mixing, const SamplingSettings& settings, const Progress& progress) {
  Context& context = system_.context();
  const KernelParams parameters =
      context.format().params<WeighRandomVelocities>([&](auto& p) { store_settings(context, settings, progress, p); });
  const ScalarPlace weight = place(offsetof(Record, factor));
  const auto measure = [&] { return mixing.atoms.measure(system_, ops::sum_kinetic_tensor); };
  // As long as this result lives, no later task takes its buffer.
  const ReductionResult own = measure();
  mixing.randomize();
  system_.program().add({sampling_file,
                         "weigh_random_velocities",
                         "Rescaling",
                         &scalars_,
                         parameters,
                         {weight},
                         {own.as_input(0), measure().as_input(6)}});
  mixing.mix(settings.decay, weight);
  system_.program().add({sampling_file, "book_mixed_energy", "Rescaling", &scalars_, {}, {}, {measure().as_input(0)}});
}

}  // namespace mdaccel
