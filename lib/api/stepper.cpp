#include "lib/api/stepper.h"

#include "lib/api/model_checks.h"
#include "lib/core/error.h"
#include "lib/ops/baths/langevin.h"
#include "lib/ops/motion.h"

namespace mdaccel {
namespace {

// This is LAMMPS's default for both chains.
constexpr int chain_links = 3;

// Gives a chain the masses that make its period `damp`, and the accelerations that follow from its velocities.
void weigh_chain(Chain<double, double, double>& chain, double thermal_energy, double damp, double freedom,
                 double half_step) {
  chain.links = chain_links;
  chain.loops = 1;
  chain.drag = 1;
  chain.time = half_step;
  for (int link = 0; link < chain_links; ++link) {
    chain.mass[link] = (link == 0 ? freedom : 1) * thermal_energy * damp * damp;
    chain.inverse_mass[link] = 1 / chain.mass[link];
    if (link == 0) continue;
    const double before = chain.mass[link - 1] * chain.velocity[link - 1] * chain.velocity[link - 1];
    chain.acceleration[link] = (before - thermal_energy) / chain.mass[link];
  }
}

// Returns the temperature that sets the barostat's masses.
double temperature_of_piston(const Ensemble& ensemble, double present) {
  if (ensemble.temp) return ensemble.temp->start;
  return ensemble.langevin && ensemble.langevin->start > 0 ? ensemble.langevin->start : present;
}

}  // namespace

void Stepper::check_precision(const Ensemble& ensemble) const {
  require_of_model(!(ensemble.temp || ensemble.press) || engine_.context.format().precision != Precision::single,
                   "Nose-Hoover dynamics need mixed or double precision; in single precision, use langevin");
}

double Stepper::degrees_of_freedom() const {
  return 3.0 * static_cast<double>(engine_.atom_count()) - 3 - static_cast<double>(engine_.constraints().count());
}

ShakeConstraints* Stepper::load_constraints() {
  if (engine_.constraints().clusters.empty()) return nullptr;
  if (!shake_) shake_.emplace(system_);
  shake_->set_clusters(engine_.constraints().clusters);
  return &*shake_;
}

// It is one step of SHAKE, for atoms at rest that feel no other force.
void Stepper::move_onto_constraints() {
  ShakeConstraints& shake = shake_.value();
  Atoms& atoms = system_.atoms();
  const std::vector<Vec3> velocities = model_.velocities;
  const double drift = model_.timestep * half_kick();
  engine_.context.device().fill(atoms.forces.on_device(Access::overwrite), 0, atoms.forces.device_bytes());
  shake.use(ShakeConstraints::Step{0, drift, model_.shake.tolerance, model_.shake.iterations});
  system_.add_forces(shake, Tallies::none);
  system_.run(0, [&](Task& task) {
    ops::scale_velocity(task, 0.0);
    ops::kick(task, half_kick());
    ops::drift(task, model_.timestep);
  });
  engine_.finish();
  atoms.velocities.on_host(Access::overwrite);
  model_.velocities = velocities;
  engine_.rebuild();
}

void Stepper::set_up() {
  engine_.load();
  engine_.check_lists_as_set();
  engine_.rebuild();
  const bool has_constraints = load_constraints() != nullptr;
  require_of_model(model_.timestep > 0 || !(has_constraints || model_.ensemble.langevin),
                   "SHAKE and the Langevin thermostat need a positive timestep");
  if (has_constraints) move_onto_constraints();
  engine_.context.device().assign(couplings_, engine_.context.format().accums(std::vector(model_.masses.size(), 1.0)));
  compute_forces(Tallies::totals, 0, 1);
  engine_.finish();
  engine_.totals();
}

void Stepper::compute_forces(Tallies tallies, double share, int kicks) {
  engine_.compute_forces(tallies);
  if (const std::optional<Setpoint>& target = model_.ensemble.langevin) {
    const double temperature = target->start + share * (target->stop - target->start);
    const ops::LangevinBath bath{model_.units.boltz * temperature / model_.units.mvv2e,
                                 target->damp,
                                 model_.timestep,
                                 1 / model_.units.mvv2e,
                                 couplings_,
                                 {model_.ensemble.seed, engine_.context.status().step},
                                 /*spares_biased_axes=*/false};
    system_.run(0, [&](Task& task) {
      ops::draw_force(task, bath, ops::Distribution::uniform);
      ops::langevin(task, bath, std::nullopt);
    });
  }
  if (!shake_) return;
  const double drift = kicks * model_.timestep * half_kick();
  shake_->use(ShakeConstraints::Step{model_.timestep, drift, model_.shake.tolerance, model_.shake.iterations});
  system_.add_forces(*shake_, tallies);
}

Observables Stepper::observe() {
  const ForceTotals totals = engine_.totals();
  Observables now{totals.energy, model_.units.mvv2e * trace(system_.group_reductions().kinetic_tensor(0)) / 2,
                  totals.virial};
  if (shake_) {
    const SymTensor of_constraints = shake_->totals().virial;
    for (int k = 0; k < 6; ++k) now.virial.at(k) += of_constraints.at(k);
  }
  if (degrees_of_freedom() > 0) now.temperature = 2 * now.kinetic_energy / (degrees_of_freedom() * model_.units.boltz);
  const BoxMatrix edges = edges_of(model_.box);
  now.pressure =
      model_.units.nktv2p * (2 * now.kinetic_energy + trace(now.virial)) / (3 * edges[0] * edges[1] * edges[2]);
  return now;
}

void Stepper::check_run() {
  const Ensemble& ensemble = model_.ensemble;
  if (!ensemble.temp && !ensemble.press) return;
  require_of_model(model_.timestep > 0 && degrees_of_freedom() > 0,
                   "Nose-Hoover dynamics need a positive timestep, and more than one atom");
  require_of_model(nose_hoover_ || temperature_of_piston(ensemble, observe().temperature) > 0,
                   "a barostat without a thermostat takes its mass from the temperature, so the atoms need velocities");
}

void Stepper::start_piston(NoseHooverState& state, const Observables& now, bool is_new) const {
  const Ensemble& ensemble = model_.ensemble;
  const Setpoint& press = ensemble.press.value();
  const Box& box = model_.box;
  auto& piston = state.piston;
  if (is_new || ensemble.temp) state.target = temperature_of_piston(ensemble, now.temperature);
  const double thermal_energy = model_.units.boltz * state.target;
  const auto atoms = static_cast<double>(engine_.atom_count());
  piston.is_isotropic = ensemble.pressure_style == PressureStyle::iso;
  piston.is_triclinic = ensemble.pressure_style == PressureStyle::tri;
  const int strains = piston.is_triclinic != 0 ? 6 : 3;
  for (int k = 0; k < strains; ++k) {
    piston.mass[k] = (atoms + 1) * thermal_energy * press.damp * press.damp;
    piston.inverse_mass[k] = 1 / piston.mass[k];
  }
  for (int axis = 0; axis < 3; ++axis) {
    piston.start[axis] = press.start;
    piston.stop[axis] = press.stop;
    if (is_new) piston.fixed_point[axis] = (box.low[axis] + box.high[axis]) / 2;
    state.gauge.coupled_axes[axis] = piston.is_isotropic != 0 ? 7 : 1 << axis;
  }
  piston.per_axis = 1.0 / 3;
  piston.mtk_weight = piston.per_axis / atoms;
  piston.degrees_of_freedom = piston.is_isotropic != 0 ? 1 : strains;
  piston.drag = 1;
  piston.scaled_tilts = piston.is_triclinic != 0 ? 0 : 7;
  store(now.virial, state.virial);
  weigh_chain(state.barostat, thermal_energy, press.damp, 1, state.half_step);
  state.has_barostat = 1;
}

// As in LAMMPS, each run sets the masses anew, and keeps the velocities of the chains and the piston.
void Stepper::start_nose_hoover() {
  const Observables now = observe();
  const Units& constants = model_.units;
  const bool is_new = !nose_hoover_;
  NoseHooverIntegrator& integrator = is_new ? nose_hoover_.emplace(system_) : nose_hoover_.value();
  NoseHooverState state = is_new ? NoseHooverState{} : integrator.state();
  state.gauge = {constants.mvv2e, constants.nktv2p, constants.boltz, degrees_of_freedom(), 0, 3, {1, 2, 4}};
  state.half_step = model_.timestep / 2;
  state.temperature = now.temperature;
  if (const std::optional<Setpoint>& temp = model_.ensemble.temp) {
    state.has_thermostat = 1;
    state.target = state.start = temp->start;
    state.stop = temp->stop;
    state.period_squared = temp->damp * temp->damp;
    weigh_chain(state.thermostat, constants.boltz * temp->start, temp->damp, degrees_of_freedom(), state.half_step);
  }
  if (model_.ensemble.press) start_piston(state, now, is_new);
  integrator.integration = {model_.timestep, half_kick()};
  integrator.set_state(state);
}

int Stepper::run(int steps, const ShouldStop& should_stop) {
  if (model_.ensemble.temp || model_.ensemble.press) start_nose_hoover();
  const Integration verlet{model_.timestep, half_kick()};
  int taken = 0;
  for (bool is_last = steps == 0; !is_last;) {
    is_last = ++taken == steps || (should_stop && should_stop());
    nose_hoover_ ? nose_hoover_->initial_integrate({taken, steps}) : system_.integrate(verlet, Half::initial);
    engine_.end_turn();
    compute_forces(is_last || model_.ensemble.press ? Tallies::totals : Tallies::none, 1.0 * taken / steps, 2);
    nose_hoover_ ? nose_hoover_->final_integrate() : system_.integrate(verlet, Half::final);
  }
  engine_.finish({system_.group_reductions().request_kinetic_tensor(0)});
  engine_.totals();
  return taken;
}

}  // namespace mdaccel
