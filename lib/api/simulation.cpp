#include "mdaccel/simulation.h"

#include <random>
#include <utility>

#include "lib/api/minimization.h"
#include "lib/api/model_checks.h"
#include "lib/core/error.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel {
namespace {

Model completed(Model model) {
  complete_for_dynamics(model);
  return model;
}

// A rebuild wraps an atom by one box length at most.
void wrap_far_atoms(const Box& box, std::vector<Vec3>& positions) {
  const BoxMatrix h = edges_of(box);
  const std::array<Vec3, 3> edges{Vec3{h[0], 0, 0}, Vec3{h[3], h[1], 0}, Vec3{h[4], h[5], h[2]}};
  for (Vec3& position : positions) {
    Vec3 rest{position[0] - box.low[0], position[1] - box.low[1], position[2] - box.low[2]};
    for (int axis = 2; axis >= 0; --axis) {
      const double fraction = rest[axis] / h[axis];
      const double images = box.periodic[axis] ? std::floor(fraction) : 0;
      for (int k = 0; k <= axis; ++k) {
        rest[k] -= fraction * edges[axis][k];
        position[k] -= images * edges[axis][k];
      }
    }
  }
}

// This is Box and Muller's method, since the standard library's distributions differ from one to the next.
double gaussian_number(std::mt19937_64& random) {
  const auto uniform = [&] { return std::ldexp(static_cast<double>(random() >> 11) + 1, -53); };
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * M_PI * uniform());
}

std::vector<Vec3> thermal_velocities(const Model& model, double kinetic_energy, int seed) {
  std::mt19937_64 random(seed);
  std::vector<Vec3> velocities(model.types.size());
  const auto mass = [&](std::size_t atom) { return model.masses[model.types[atom]]; };
  Vec3 momentum{};
  double total_mass = 0;
  for (std::size_t atom = 0; atom < velocities.size(); ++atom) {
    total_mass += mass(atom);
    for (int axis = 0; axis < 3; ++axis) {
      velocities[atom][axis] = gaussian_number(random) / std::sqrt(mass(atom));
      momentum[axis] += mass(atom) * velocities[atom][axis];
    }
  }
  double energy = 0;
  for (std::size_t atom = 0; atom < velocities.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) {
      velocities[atom][axis] -= momentum[axis] / total_mass;
      energy += model.units.mvv2e * mass(atom) * std::pow(velocities[atom][axis], 2) / 2;
    }
  }
  for (Vec3& velocity : velocities) {
    for (double& component : velocity) component *= energy > 0 ? std::sqrt(kinetic_energy / energy) : 0;
  }
  return velocities;
}

}  // namespace

// Knows whether the device has the model's present state. Edits are made on the host, and loaded when next needed.
class Simulation::State {
 public:
  State(Model model, const DeviceRequest& request) : engine(completed(std::move(model)), request) {
    stepper.check_precision(engine.model.ensemble);
    set_up();
  }

  /// Runs work on the device, after whose failure the simulation cannot go on.
  template <typename Work>
  auto attempt(const Work& work) {
    check_intact();
    try {
      return work();
    } catch (const std::exception& error) {
      failure_ = error.what();
      throw;
    }
  }

  void set_up() {
    attempt([&] {
      if (std::exchange(is_set_up_, true)) return;
      wrap_far_atoms(engine.model.box, engine.model.positions);
      stepper.set_up();
    });
  }

  /// Returns the model with its present positions and velocities, for a change.
  Model& edit() {
    check_intact();
    if (std::exchange(is_set_up_, false)) engine.bring_atoms_to_host();
    return engine.model;
  }

  /// Makes a field current on the host. After an edit it is so already.
  void fetch(Field& field) const { is_set_up_ ? field.on_host(Access::read) : check_intact(); }

  Engine engine;
  Stepper stepper{engine};

 private:
  void check_intact() const {
    if (!failure_.empty()) throw Error(failure_);
  }

  bool is_set_up_ = false;
  std::string failure_;
};

Simulation::Simulation(Model model, const DeviceRequest& request)
    : state_(std::make_unique<State>(std::move(model), request)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::run(int steps) { run(steps, {}); }

int Simulation::run(int steps, const ShouldStop& should_stop) {
  if (steps < 0) throw Error("the number of steps must not be negative");
  if (!state_->engine.mesh_suits(box())) state_->edit();
  state_->set_up();
  if (steps == 0) return 0;
  state_->stepper.check_run();
  return state_->attempt([&] { return state_->stepper.run(steps, should_stop); });
}

std::vector<KernelTime> Simulation::profile(int steps) {
  state_->set_up();
  System& system = state_->engine.system;
  geryon::Device& device = system.context().device();
  for (std::size_t term = 0; term < system.term_count(); ++term) system.term(term).list().measure();
  device.set_profiling(true);
  try {
    run(steps);
  } catch (...) {
    device.set_profiling(false);
    throw;
  }
  device.set_profiling(false);
  std::vector<KernelTime> times;
  for (const auto& [name, totals] : device.profile()) {
    times.push_back({name, totals.launches, totals.seconds, totals.bytes});
  }
  return times;
}

Minimum Simulation::minimize(const MinimizeSettings& settings, const ShouldStop& should_stop) {
  check_minimization(settings, state_->engine.model);
  Model& model = state_->edit();
  wrap_far_atoms(model.box, model.positions);
  return state_->attempt([&] { return minimize_model(state_->engine, state_->stepper, settings, should_stop); });
}

void Simulation::set_positions(const std::vector<Vec3>& positions) {
  check_vectors(positions, state_->engine.atom_count(), "position");
  state_->edit().positions = positions;
}

void Simulation::set_velocities(const std::vector<Vec3>& velocities) {
  check_vectors(velocities, state_->engine.atom_count(), "velocity");
  state_->edit().velocities = velocities;
}

void Simulation::create_velocities(double temperature, int seed) {
  if (!(temperature >= 0 && std::isfinite(temperature))) throw Error("the temperature is negative or not a number");
  const Model& model = state_->engine.model;
  const double freedom = std::max(state_->stepper.degrees_of_freedom(), 0.0);
  set_velocities(thermal_velocities(model, freedom * model.units.boltz * temperature / 2, seed));
}

void Simulation::set_box(const Box& box) {
  state_->engine.check_new_box(box);
  check_ensemble(state_->engine.model.ensemble, box);
  state_->edit().box = box;
}

void Simulation::set_ensemble(const Ensemble& ensemble) {
  check_ensemble(ensemble, box());
  state_->stepper.check_precision(ensemble);
  require_of_model(!ensemble.langevin || state_->engine.model.timestep > 0,
                   "the Langevin thermostat needs a positive timestep");
  state_->edit().ensemble = ensemble;
  state_->stepper.forget_chains();
}

Observables Simulation::observe() {
  state_->set_up();
  return state_->stepper.observe();
}

const std::vector<Vec3>& Simulation::positions() {
  state_->fetch(state_->engine.system.atoms().positions);
  return state_->engine.model.positions;
}

const std::vector<Vec3>& Simulation::velocities() {
  state_->fetch(state_->engine.system.atoms().velocities);
  return state_->engine.model.velocities;
}

const std::vector<Vec3>& Simulation::forces() {
  state_->set_up();
  state_->fetch(state_->engine.system.atoms().forces);
  return state_->engine.forces;
}

Box Simulation::box() const { return state_->engine.model.box; }
std::int64_t Simulation::step() const { return state_->engine.context.status().step; }
DeviceInfo Simulation::device() const { return describe(state_->engine.context.device().info()); }
Precision Simulation::precision() const { return state_->engine.context.format().precision; }
std::size_t Simulation::peak_device_bytes() const {
  return state_->engine.context.device().counters().peak_bytes_allocated;
}

}  // namespace mdaccel
