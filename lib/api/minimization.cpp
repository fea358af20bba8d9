#include "lib/api/minimization.h"

#include <climits>

#include "lib/core/error.h"
#include "lib/methods/conjugate_gradient.h"
#include "lib/methods/fire.h"

namespace mdaccel {
namespace {

// Over Boltzmann's constant, this is the stiffness with which LAMMPS's fix shake holds a bond in a minimization.
constexpr double restraint_stiffness = 1e6;

const char* criterion_of(int stop) {
  switch (stop) {
    case STOP_UPHILL:
      return "search direction is not downhill";
    case STOP_NO_FORCE:
      return "forces are zero";
    case STOP_NO_CURVATURE:
      return "quadratic factors are zero";
    case STOP_ALWAYS_UPHILL:
      return "max iterations with v.f negative";
    case STOP_ENERGY_TOLERANCE:
      return "energy tolerance";
    case STOP_FORCE_TOLERANCE:
      return "force tolerance";
    case STOP_EVALUATIONS:
      return "max force evaluations";
    default:
      return "linesearch alpha is zero";
  }
}

// These are the defaults of LAMMPS's min_modify.
Fire::Settings fire_settings(const Model& model, double longest_move) {
  Fire::Settings fire{};
  fire.variant = FIRE_PLAIN;
  fire.scheme = FIRE_SEMI_IMPLICIT_EULER;
  fire.timestep = model.timestep;
  fire.shortest_timestep = 0.02 * model.timestep;
  fire.longest_timestep = 10 * model.timestep;
  fire.timestep_growth = 1.1;
  fire.timestep_shrinkage = 0.5;
  fire.alpha = 0.25;
  fire.alpha_shrinkage = 0.99;
  fire.longest_move = longest_move;
  fire.acceleration_unit = 1 / model.units.mvv2e;
  fire.delay = 20;
  fire.delays_at_start = fire.steps_back = 1;
  fire.most_stops = 2000;
  return fire;
}

// Takes a method through its evaluations. The host takes each decision.
class Descender {
 public:
  Descender(Engine& engine, Stepper& stepper) : engine_(engine), stepper_(stepper) {}

  Minimum descend(const MinimizeSettings& settings, const ShouldStop& should_stop) {
    load();
    compute_forces();
    engine_.finish();
    HostDescent start{};
    start.energy = energy();
    start.energy_divisor = 1;
    start.energy_tolerance = settings.etol;
    start.force_tolerance = settings.ftol;
    start.norm = NORM_TWO;
    if (settings.style == "fire") {
      Fire method(engine_.system, start, fire_settings(engine_.model, settings.dmax));
      return iterate(method, settings.maxiter, should_stop);
    }
    // There are no more conjugate directions than degrees of freedom.
    const auto directions = static_cast<int>(std::min<std::size_t>(3 * engine_.atom_count(), INT_MAX));
    ConjugateGradient method(engine_.system, direction_, old_forces_, start,
                             {settings.dmax, LINE_QUADRATIC, settings.maxeval, settings.style == "sd" ? 1 : directions},
                             nullptr);
    return iterate(method, settings.maxiter, should_stop);
  }

 private:
  Field field_in(std::vector<Vec3>& host) {
    return {engine_.system.atoms().fields, {AtomArray::Element::accum, 3, AtMigration::follows}, [&host] {
              return host.data();
            }};
  }

  void load() {
    engine_.load();
    engine_.check_lists_always();
    engine_.rebuild();
    restraints_ = stepper_.load_constraints();
  }

  void compute_forces() {
    engine_.compute_forces(Tallies::totals);
    if (restraints_ == nullptr) return;
    restraints_->use(ShakeConstraints::Restraint{restraint_stiffness * engine_.model.units.boltz});
    engine_.system.add_forces(*restraints_, Tallies::totals);
  }

  double energy() { return engine_.totals().energy + (restraints_ != nullptr ? restraints_->totals().energy : 0); }

  void evaluate(Minimizer& method) {
    compute_forces();
    const ReductionResult sums = method.measure();
    engine_.finish({sums.launch()});
    method.descent().can_promote = engine_.context.format().precision == Precision::mixed;
    method.take_evaluation(energy(), sums);
  }

  // Near the minimum, floats cannot tell one energy from the next.
  void repeat_in_doubles(Minimizer& method) {
    engine_.bring_atoms_to_host();
    direction_.on_host(Access::read);
    old_forces_.on_host(Access::read);
    engine_.context.set_precision(Precision::full);
    load();
    method.descent().stop = STOP_NONE;
    --method.descent().evaluations;
    evaluate(method);
  }

  Minimum iterate(Minimizer& method, int most_iterations, const ShouldStop& should_stop) {
    HostDescent& descent = method.descent();
    const auto result = [&](bool converged, const char* criterion) {
      return Minimum{converged, criterion, descent.energy, descent.iterations, descent.evaluations};
    };
    while (descent.stop == STOP_NONE) {
      if (descent.is_iterating == 0) {
        if (descent.iterations >= most_iterations) return result(false, "max iterations");
        if (should_stop && should_stop()) return result(false, "interrupted");
        method.begin_iteration();
        if (descent.stop != STOP_NONE) break;
      }
      method.move();
      engine_.end_turn();
      evaluate(method);
      if (descent.stop == STOP_FOR_DOUBLES) repeat_in_doubles(method);
    }
    const int stop = descent.stop;
    return result(stop == STOP_ENERGY_TOLERANCE || stop == STOP_FORCE_TOLERANCE || stop == STOP_NO_FORCE,
                  criterion_of(stop));
  }

  Engine& engine_;
  Stepper& stepper_;
  ShakeConstraints* restraints_ = nullptr;
  std::vector<Vec3> host_direction_{engine_.atom_count()};
  std::vector<Vec3> host_old_forces_{engine_.atom_count()};
  Field direction_ = field_in(host_direction_);
  Field old_forces_ = field_in(host_old_forces_);
};

}  // namespace

void check_minimization(const MinimizeSettings& settings, const Model& model) {
  if (settings.style != "cg" && settings.style != "sd" && settings.style != "fire")
    throw Error("unknown minimizer '" + settings.style + "'; use cg, sd or fire");
  if (!(settings.etol >= 0 && settings.ftol >= 0 && settings.maxiter >= 0 && settings.maxeval >= 0 &&
        settings.dmax > 0))
    throw Error("etol, ftol, maxiter and maxeval must not be negative, and dmax must be positive");
  if (settings.style == "fire" && !(model.timestep > 0)) throw Error("the minimizer fire needs a positive timestep");
}

Minimum minimize_model(Engine& engine, Stepper& stepper, const MinimizeSettings& settings,
                       const ShouldStop& should_stop) {
  const Precision precision = engine.context.format().precision;
  const std::int64_t step = engine.context.status().step;
  // FIRE starts from rest.
  const std::vector<Vec3> velocities = engine.model.velocities;
  std::fill(engine.model.velocities.begin(), engine.model.velocities.end(), Vec3{});
  Minimum minimum = Descender(engine, stepper).descend(settings, should_stop);
  engine.bring_atoms_to_host();
  engine.model.velocities = velocities;
  engine.context.set_precision(precision);
  engine.context.status().step = step;
  return minimum;
}

}  // namespace mdaccel
