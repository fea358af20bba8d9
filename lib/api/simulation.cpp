#include "mdaccel/simulation.h"

#include <algorithm>
#include <utility>

#include "lib/core/error.h"
#include "lib/system/system.h"

namespace mdaccel {
namespace {

void require(bool condition, const char* complaint) {
  if (!condition) throw Error(std::string("bad model: ") + complaint);
}

// Returns the model, or throws an Error that says what is wrong with it.
Model validated(Model model) {
  const std::size_t atoms = model.positions.size();
  const int types = static_cast<int>(model.masses.size());
  require(atoms > 0 && atoms < std::size_t{1} << SPECIAL_SHIFT, "it needs from 1 to 2^30 - 1 atoms");
  require(model.velocities.size() == atoms && model.types.size() == atoms,
          "positions, velocities and types differ in length");
  require(model.potential != nullptr, "it has no potential");
  require(model.potential->type_count() == types, "the potential and the masses differ in their number of types");
  require(std::all_of(model.types.begin(), model.types.end(), [&](int type) { return type >= 0 && type < types; }),
          "an atom's type has no mass");
  require(std::all_of(model.masses.begin(), model.masses.end(), [](double mass) { return mass > 0; }),
          "masses must be positive");
  for (int axis = 0; axis < 3; ++axis) require(model.box.high[axis] > model.box.low[axis], "the box is empty");
  require(model.neighbors.skin >= 0 && model.neighbors.every > 0 && model.neighbors.delay >= 0,
          "the skin and the delay must not be negative, and every must be positive");
  require(std::isfinite(model.timestep), "the timestep is not a number");
  return model;
}

// Returns rules with the cutoff plus the skin for each pair of types that interact.
ListRules list_rules(const Model& model) {
  ListRules rules;
  for (int center = 0; center < model.potential->type_count(); ++center) {
    for (int neighbor = 0; neighbor < model.potential->type_count(); ++neighbor) {
      const double cutoff = model.potential->cutoff(center, neighbor);
      rules.cutoffs.push_back(cutoff > 0 ? cutoff + model.neighbors.skin : 0);
    }
  }
  return rules;
}

}  // namespace

// Owns the model, whose arrays serve as the host's copy of the atoms, and the System that runs it.
class Simulation::State {
 public:
  State(Model given, const DeviceRequest& request)
      : model(validated(std::move(given))),
        forces(model.positions.size()),
        context(choose_device(request)),
        system(context, [this] { return host_atoms(); }) {
    for (int& type : model.types) ++type;
    ListRules rules = list_rules(model);
    Domain domain{model.box, 3, std::nullopt, *std::max_element(rules.cutoffs.begin(), rules.cutoffs.end())};
    system.set_term_count(1);
    system.load(domain);
    system.place_term_for(0, *model.potential).set_potential(model.potential, [&](const auto&) { return rules; });
    system.program().schedule.settings = model.neighbors;
    system.program().update_lists = [this](ListUpdate, std::int64_t, Haste haste) { rebuild(haste); };
    rebuild(Haste::none);
    system.compute_forces(Tallies::totals);
    check_faults();
  }

  void rebuild(Haste haste) {
    if (system.rebuild(Wrap::into_box, haste)) return;
    check_faults();
    failure = "an atom is outside the box or its position is not a number; check the model and the timestep";
    check_intact();
  }

  void check_faults() {
    if (const std::optional<Fault> fault = system.take_fault()) failure = fault->message();
    check_intact();
  }

  void check_intact() const {
    if (!failure.empty()) throw Error(failure);
  }

  Model model;
  std::vector<Vec3> forces;
  Context context;
  System system;
  /// Once it is set, the simulation cannot go on.
  std::string failure;

 private:
  HostAtoms host_atoms() {
    HostAtoms atoms;
    atoms.owned = static_cast<int>(model.positions.size());
    atoms.type_count = static_cast<int>(model.masses.size());
    atoms.positions = model.positions.front().data();
    atoms.velocities = model.velocities.front().data();
    atoms.forces = forces.front().data();
    atoms.types = model.types.data();
    atoms.masses = model.masses.data();
    return atoms;
  }
};

Simulation::Simulation(Model model, const DeviceRequest& request)
    : state_(std::make_unique<State>(std::move(model), request)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::run(int steps) {
  if (steps < 0) throw Error("the number of steps must not be negative");
  state_->check_intact();
  const double timestep = state_->model.timestep;
  const Integration integration{timestep, timestep / 2};
  System& system = state_->system;
  for (int step = 1; step <= steps; ++step) {
    system.integrate(integration, Half::initial);
    system.program().end_turn(state_->context.status().step + 1);
    system.compute_forces(step == steps ? Tallies::totals : Tallies::none);
    system.integrate(integration, Half::final);
  }
  system.program().flush();
  state_->context.device().finish();
  state_->check_faults();
}

std::vector<KernelTime> Simulation::profile(int steps) {
  geryon::Device& device = state_->context.device();
  device.set_profiling(true);
  state_->system.term(0).list().measure();
  run(steps);
  device.set_profiling(false);
  std::vector<KernelTime> times;
  for (const auto& [name, totals] : device.profile()) {
    times.push_back({name, totals.launches, totals.seconds, totals.bytes});
  }
  return times;
}

Observables Simulation::observe() {
  state_->check_intact();
  const TermTotals pairs = state_->system.term(0).totals();
  const SymTensor kinetic = state_->system.group_reductions().kinetic_tensor(0);
  return {pairs.energy, trace(kinetic) / 2, pairs.virial};
}

const std::vector<Vec3>& Simulation::positions() {
  state_->system.atoms().positions.on_host(Access::read);
  return state_->model.positions;
}

const std::vector<Vec3>& Simulation::velocities() {
  state_->system.atoms().velocities.on_host(Access::read);
  return state_->model.velocities;
}

const std::vector<Vec3>& Simulation::forces() {
  state_->check_intact();
  state_->system.atoms().forces.on_host(Access::read);
  return state_->forces;
}

DeviceInfo Simulation::device() const { return describe(state_->context.device().info()); }
Precision Simulation::precision() const { return state_->context.format().precision; }
std::size_t Simulation::peak_device_bytes() const { return state_->context.device().counters().peak_bytes_allocated; }

}  // namespace mdaccel
