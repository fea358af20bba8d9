// These are min_style cg, sd, fire and quickmin, with the atoms on the device.
#include <climits>
#include <type_traits>

#include "lammps/core/bind/session.h"
#include "lammps/core/run/descent_ahead.h"
#include "lammps/core/run/minimizers.h"
#include "lammps/core/run/relaxed_box.h"
#include "lammps/core/run/resident_run.h"
#include "lib/methods/conjugate_gradient.h"
#include "lib/methods/fire.h"
#include "min_cg.h"
#include "min_fire.h"
#include "min_quickmin.h"
#include "min_sd.h"
#include "thermo.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::Min;

int stop_code(int reason) {
  switch (reason) {
    case STOP_UPHILL:
      return Min::DOWNHILL;
    case STOP_NO_FORCE:
      return Min::ZEROFORCE;
    case STOP_NO_CURVATURE:
      return Min::ZEROQUAD;
    case STOP_ALWAYS_UPHILL:
      return Min::MAXVDOTF;
    case STOP_ENERGY_TOLERANCE:
      return Min::ETOL;
    case STOP_FORCE_TOLERANCE:
      return Min::FTOL;
    case STOP_EVALUATIONS:
      return Min::MAXEVAL;
    default:
      return Min::ZEROALPHA;
  }
}

/// Moves a CPU minimizer's iterations to the device. Its settings, set-up and closing statistics are inherited. So are
/// the iterations, if they cannot be resident.
template <typename CpuStyle>
class ResidentMinimizer : public CpuStyle, public PlannedRun {
 public:
  using CpuStyle::CpuStyle;

  void init() override {
    CpuStyle::init();
    start_over(this->lmp);
  }

  void setup(int print_output) override {
    std::string reason = own_offload_reason();
    if (this->nextra_atom != 0) reason = "the pair style has degrees of freedom of its own";
    if (this->update->multireplica != 0) reason = "replicas minimize together";
    make_plan(this->lmp, this->torqueflag == 0 && this->extraflag == 0, reason);
    CpuStyle::setup(print_output);
    follows_setup_ = true;
  }

  int iterate(int max_iterations) override {
    if (!std::exchange(follows_setup_, false) || !is_resident()) return CpuStyle::iterate(max_iterations);
    int reason = Min::MAXITER;
    guarded(this->lmp, [&] {
      ResidentRun run(this->lmp, *session_, *plan_);
      const Temporarily present(run_, &run);
      run.carry_out(*plan_, [&] { reason = descend(max_iterations); });
      run.sync_neighbors_to_host();
      run.arrange(Arrangement::subdomains);
    });
    this->reset_vectors();
    return reason;
  }

 protected:
  /// Says which of the style's settings keeps the atoms on the host, or returns an empty string.
  virtual std::string own_offload_reason() const { return ""; }
  /// Takes the iterations on the device, and returns LAMMPS's code for why they stopped.
  virtual int descend(int max_iterations) = 0;
  /// This is called when the counters have been taken from the method, for what else LAMMPS should know of it.
  virtual void take_own_state() {}

  System& system() { return session_->system(); }
  ResidentRun& resident() { return *run_; }

  /// Returns the state in which a method starts.
  HostDescent first_descent() const {
    HostDescent descent{};
    descent.energy = this->ecurrent;
    descent.energy_divisor = this->output->thermo->normflag != 0 ? static_cast<double>(this->atom->natoms) : 1;
    descent.energy_tolerance = this->update->etol;
    descent.force_tolerance = this->update->ftol;
    descent.norm = this->normstyle == Min::MAX ? NORM_MAX : this->normstyle == Min::INF ? NORM_INF : NORM_TWO;
    descent.iterations = this->niter;
    descent.evaluations = this->neval;
    descent.can_promote = is_mixed_precision() ? 1 : 0;
    return descent;
  }

  /// Takes iterations until there is a reason to stop, and returns LAMMPS's code for that. The device takes them by
  /// itself as far as it can, and the host sees each of the others through.
  int repeat(Minimizer& method, int max_iterations) {
    HostDescent& descent = method.descent();
    DescentAhead ahead(this->lmp, *session_, *plan_, *run_, method);
    const auto take_counters = [&] { take_counters_of(descent); };
    if (method.starts_with_evaluation()) {
      run_->update_lists();
      evaluate(method, ahead);
    }
    for (int timed = 0; descent.stop == STOP_NONE;) {
      if (descent.is_iterating == 0) {
        if (descent.iterations >= max_iterations) return Min::MAXITER;
        // LAMMPS looks at the clock only if it is asked about every iteration.
        for (; timed <= descent.iterations; ++timed) {
          if (this->timer->check_timeout(timed) != 0) return Min::TIMEOUT;
        }
        method.begin_iteration();
        take_counters();
      }
      if (descent.stop == STOP_NONE) {
        method.move();
        this->timer->stamp();
        run_->update_lists();
        ahead.go_on(max_iterations, take_counters);
      }
      if (descent.stop == STOP_NONE) evaluate(method, ahead);
      if (descent.stop == STOP_FOR_DOUBLES) evaluate_in_doubles(method, ahead);
      if (descent.stop == STOP_NONE && descent.is_iterating == 0) run_->write_output();
    }
    return stop_code(descent.stop);
  }

 private:
  bool is_mixed_precision() const { return session_->context().format().precision == Precision::mixed; }

  void take_counters_of(const HostDescent& descent) {
    this->update->ntimestep += descent.iterations - std::exchange(this->niter, descent.iterations);
    this->neval = descent.evaluations;
    this->ecurrent = descent.energy;
    this->eprevious = descent.previous_energy;
    take_own_state();
  }

  /// Computes the forces at the present positions, for which the lists have been updated, and tells the method.
  void evaluate(Minimizer& method, DescentAhead& ahead) {
    using LAMMPS_NS::FixConst::MIN_POST_FORCE;
    this->ev_set(this->update->ntimestep);
    run_->run_hooks(LAMMPS_NS::FixConst::MIN_PRE_FORCE, this->vflag);
    run_->compute_forces({this->eflag, this->vflag}, MIN_POST_FORCE);
    run_->run_hooks(MIN_POST_FORCE, this->vflag);
    const ReductionResult sums = method.measure();
    system().fetch_sums({sums.launch()});
    double energy = 0;
    const DataMask of_box = plan_->data_mask_at(LAMMPS_NS::FixConst::MIN_ENERGY, this->update->ntimestep);
    run_->on_host(plan_->survey().of_compute(*this->pe_compute) | of_box, [&] {
      energy = this->pe_compute->compute_scalar();
      if (this->nextra_global != 0) energy += this->modify->min_energy(this->fextra);
    });
    ahead.compare_energy(energy);
    method.descent().can_promote = is_mixed_precision() ? 1 : 0;
    method.take_evaluation(energy, sums);
    take_counters_of(method.descent());
  }

  /// Promotes the run to double precision and repeats the last evaluation, without counting it again.
  void evaluate_in_doubles(Minimizer& method, DescentAhead& ahead) {
    if (is_mixed_precision()) run_->promote_to_double("the minimum is near");
    method.descent().stop = STOP_NONE;
    --method.descent().evaluations;
    evaluate(method, ahead);
  }

  ResidentRun* run_ = nullptr;
  bool follows_setup_ = false;
};

/// This is min_style cg, the Polak-Ribiere conjugate gradient method, or min_style sd, which is steepest descent. It
/// inherits the settings and the host's vectors x0, h and g, and follows the CPU style's algorithm step for step.
template <typename CpuStyle>
class LineSearchStyle : public ResidentMinimizer<CpuStyle> {
 public:
  using ResidentMinimizer<CpuStyle>::ResidentMinimizer;

 private:
  std::string own_offload_reason() const override {
    const bool is_for_spins = this->linestyle == Min::SPIN_CUBIC || this->linestyle == Min::SPIN_NONE;
    return is_for_spins ? "a line search for spins runs there" : "";
  }

  ConjugateGradient::Settings settings() const {
    const int line = this->linestyle == Min::QUADRATIC   ? LINE_QUADRATIC
                     : this->linestyle == Min::FORCEZERO ? LINE_FORCEZERO
                                                         : LINE_BACKTRACK;
    // There are no more conjugate directions than degrees of freedom.
    const bigint directions = std::is_same_v<CpuStyle, LAMMPS_NS::MinSD> ? 1 : this->ndoftotal;
    return {this->dmax, line, this->update->max_eval, static_cast<int>(std::clamp<bigint>(directions, 1, INT_MAX))};
  }

  Field field_of(AtomArray::Element element, double*& host) {
    return Field(this->system().atoms().fields, {element, 3, AtMigration::follows}, [this, &host] {
      this->reset_vectors();
      return host;
    });
  }

  int descend(int max_iterations) override {
    if (this->nextra_global == 0) return search(max_iterations, nullptr);
    Field origins = field_of(AtomArray::Element::coord, this->x0);
    RelaxedBox box(this->lmp, *this->plan_, this->resident(), this->fextra);
    BoxSearch box_search(this->system(), box, origins);
    return search(max_iterations, &box_search);
  }

  int search(int max_iterations, BoxSearch* box) {
    Field direction = field_of(AtomArray::Element::accum, this->h);
    Field old_forces = field_of(AtomArray::Element::accum, this->g);
    ConjugateGradient method(this->system(), direction, old_forces, this->first_descent(), settings(), box);
    const int reason = this->repeat(method, max_iterations);
    this->alpha_final = method.step();
    return reason;
  }
};

/// This is min_style fire. It inherits its settings from MinFire, and follows its algorithm step for step.
/// Bitzek, Koskinen, Gahler, Moseler, Gumbsch, Phys Rev Lett, 97, 170201 (2006).
/// Guenole, Noehring, Vaid, Houlle, Xie, Prakash, Bitzek, Comput Mater Sci, 175, 109584 (2020).
class FireStyle : public ResidentMinimizer<LAMMPS_NS::MinFire> {
 public:
  using ResidentMinimizer::ResidentMinimizer;

 private:
  Fire::Settings settings() const {
    Fire::Settings settings{};
    settings.variant = abcflag != 0 ? FIRE_BIAS_CORRECTED : FIRE_PLAIN;
    settings.scheme = integrator == VERLET          ? FIRE_VERLET
                      : integrator == LEAPFROG      ? FIRE_LEAPFROG
                      : integrator == EULEREXPLICIT ? FIRE_EXPLICIT_EULER
                                                    : FIRE_SEMI_IMPLICIT_EULER;
    settings.timestep = update->dt;
    settings.shortest_timestep = tmin * update->dt;
    settings.longest_timestep = tmax * update->dt;
    settings.timestep_growth = dtgrow;
    settings.timestep_shrinkage = dtshrink;
    settings.alpha = alpha0;
    settings.alpha_shrinkage = alphashrink;
    settings.longest_move = dmax;
    settings.acceleration_unit = force->ftm2v;
    settings.delay = delaystep;
    settings.delays_at_start = delaystep_start_flag;
    settings.steps_back = halfstepback_flag;
    settings.most_stops = max_vdotf_negatif;
    return settings;
  }

  // The forces may depend on the time step, or on the time.
  void take_own_state() override { update->dt = method_->timestep(); }

  int descend(int max_iterations) override {
    alpha_final = 0;
    Fire method(system(), first_descent(), settings());
    const Temporarily present(method_, &method);
    return repeat(method, max_iterations);
  }

  Fire* method_ = nullptr;
};

/// This is min_style quickmin. It inherits its settings from MinQuickMin, and follows its algorithm step for step.
/// Sheppard, Terrell, Henkelman, J Chem Phys, 128, 134106 (2008).
class QuickMinStyle : public ResidentMinimizer<LAMMPS_NS::MinQuickMin> {
 public:
  using ResidentMinimizer::ResidentMinimizer;

 private:
  int descend(int max_iterations) override {
    Fire::Settings settings{};
    settings.variant = FIRE_QUICKMIN;
    settings.scheme = FIRE_EXPLICIT_EULER;
    settings.timestep = update->dt;
    settings.longest_move = dmax;
    settings.acceleration_unit = force->ftm2v;
    // The CPU style waits for so many steps after a stop before it tests the energy, whatever min_modify says.
    settings.delay = 5;
    alpha_final = 0;
    Fire method(system(), first_descent(), settings);
    return repeat(method, max_iterations);
  }
};

template <typename Style>
Min* create_minimizer(LAMMPS* lmp) {
  return new Style(lmp);
}

}  // namespace

void add_minimizers(LAMMPS* lmp) {
  minimize_factories(lmp).set("cg/gpu", create_minimizer<LineSearchStyle<LAMMPS_NS::MinCG>>);
  minimize_factories(lmp).set("sd/gpu", create_minimizer<LineSearchStyle<LAMMPS_NS::MinSD>>);
  minimize_factories(lmp).set("fire/gpu", create_minimizer<FireStyle>);
  minimize_factories(lmp).set("quickmin/gpu", create_minimizer<QuickMinStyle>);
}

}  // namespace mdaccel::lammps
