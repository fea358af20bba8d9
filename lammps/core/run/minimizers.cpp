// These are min_style cg and fire, with the atoms on the device.
#include <optional>

#include "lammps/core/bind/session.h"
#include "lammps/core/run/minimizers.h"
#include "lammps/core/run/resident_run.h"
#include "lib/methods/conjugate_gradient.h"
#include "lib/methods/fire.h"
#include "min_cg.h"
#include "min_fire.h"
#include "thermo.h"
#include "timer.h"

namespace mdaccel::lammps {
namespace {

using LAMMPS_NS::Min;

// Relative changes of energy below this are not safe from the rounding of floats.
constexpr double float_noise = 1e-6;

int stop_code(StopReason reason) {
  switch (reason) {
    case StopReason::uphill:
      return Min::DOWNHILL;
    case StopReason::no_force:
      return Min::ZEROFORCE;
    case StopReason::no_curvature:
      return Min::ZEROQUAD;
    case StopReason::energy_is_flat:
      return Min::ETOL;
    case StopReason::always_uphill:
      return Min::MAXVDOTF;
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
    plan_.reset();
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
      ResidentRun run(this->lmp, *session_);
      const Temporarily present(run_, &run);
      run.carry_out(*plan_, [&] { reason = descend(max_iterations); });
      run.sync_neighbors_to_host();
    });
    this->reset_vectors();
    return reason;
  }

 protected:
  /// Says which of the style's settings keeps the atoms on the host, or returns an empty string.
  virtual std::string own_offload_reason() const = 0;
  /// Takes the iterations on the device, and returns LAMMPS's code for why they stopped.
  virtual int descend(int max_iterations) = 0;
  /// This is called when the host has reloaded the atoms, perhaps in another order.
  virtual void atoms_were_loaded() {}

  System& system() { return session_->system(); }
  ResidentRun& resident() { return *run_; }

  /// Calls `iteration` until it gives a reason to stop.
  template <typename Iteration>
  int repeat(int max_iterations, const Iteration& iteration) {
    for (int done = 0; done < max_iterations; ++done) {
      if (this->timer->check_timeout(this->niter) != 0) return Min::TIMEOUT;
      ++this->update->ntimestep;
      ++this->niter;
      this->eprevious = this->ecurrent;
      if (const std::optional<int> reason = iteration()) return *reason;
      watching_for_loads([&] { run_->write_output(); });
    }
    return Min::MAXITER;
  }

  /// Returns the number of atoms under `thermo_modify norm yes`, and 1 otherwise.
  double energy_divisor() const {
    return this->output->thermo->normflag != 0 ? static_cast<double>(this->atom->natoms) : 1;
  }

  /// Computes the forces at the present positions, and returns the potential energy over energy_divisor().
  double evaluate() {
    using LAMMPS_NS::FixConst::MIN_POST_FORCE;
    ++this->neval;
    this->timer->stamp();
    double energy = 0;
    watching_for_loads([&] {
      run_->update_lists();
      this->ev_set(this->update->ntimestep);
      run_->compute_forces({this->eflag, this->vflag}, MIN_POST_FORCE);
      run_->run_hooks(MIN_POST_FORCE, this->vflag);
      run_->on_host(plan_->survey().of_compute(*this->pe_compute),
                    [&] { energy = this->pe_compute->compute_scalar(); });
    });
    return energy / energy_divisor();
  }

  /// Returns whether |E - E_previous| < tolerance (|E| + |E_previous| + 1e-8) / 2, which is LAMMPS's test for etol.
  bool energy_changed_less_than(double tolerance) const {
    const double size = (std::abs(this->ecurrent) + std::abs(this->eprevious) + 1e-8) / 2;
    return std::abs(this->ecurrent - this->eprevious) < tolerance * size;
  }

  /// Returns whether the force norm that `min_modify norm` chooses is below ftol.
  bool forces_have_converged() {
    if (this->update->ftol <= 0) return false;
    const ForceNorms norms = force_norms(system());
    const double squared = this->normstyle == Min::MAX   ? norms.largest_on_an_atom
                           : this->normstyle == Min::INF ? norms.largest_component
                                                         : norms.total;
    return squared < this->update->ftol * this->update->ftol;
  }

  bool is_mixed_precision() const { return session_->context().format().precision == Precision::mixed; }
  /// Returns whether the last change of energy is too small for floats to judge against the tolerance.
  bool is_lost_in_noise() const {
    return is_mixed_precision() && this->update->etol < 10 * float_noise && energy_changed_less_than(float_noise);
  }

  /// Promotes the run to double precision and evaluates the energy again, without counting that evaluation.
  void switch_to_double() {
    watching_for_loads([&] {
      run_->on_host({motion | neighbors, 0}, [&] { session_->promote_to_double("the minimum is near"); });
    });
    this->ecurrent = evaluate();
    --this->neval;
  }

 private:
  template <typename Work>
  void watching_for_loads(const Work& work) {
    const auto generation = system().atoms().generation();
    work();
    if (system().atoms().generation() != generation) atoms_were_loaded();
  }

  ResidentRun* run_ = nullptr;
  bool follows_setup_ = false;
};

/// This is min_style cg, the Polak-Ribiere conjugate gradient method. It inherits from MinCG the settings and the
/// host's vectors h and g, and follows its algorithm step for step.
class ConjugateGradientStyle : public ResidentMinimizer<LAMMPS_NS::MinCG> {
 public:
  using ResidentMinimizer::ResidentMinimizer;

 private:
  std::string own_offload_reason() const override {
    return linestyle == FORCEZERO ? "min_modify line forcezero runs there" : "";
  }

  // The host's vectors follow their atoms when it reorders them.
  void atoms_were_loaded() override {
    reset_vectors();
    for (AtomArray* array : vectors_) {
      array->reset(atom->nlocal, 3);
      array->migrate_with_atoms();
    }
  }

  int descend(int max_iterations) override {
    const auto mirror_of = [&](double*& host) {
      return AtomArray(system().context(), system().atoms().order, AtomArray::Element::accum, AtomArray::Order::host,
                       [this, &host] {
                         reset_vectors();
                         return host;
                       });
    };
    AtomArray direction = mirror_of(h);
    AtomArray old_forces = mirror_of(g);
    vectors_ = {&direction, &old_forces};
    atoms_were_loaded();
    const Temporarily<std::function<void()>> keeps_vectors(resident().before_host_takes_over, [&] {
      for (AtomArray* array : vectors_) array->on_host(Access::read);
    });
    ConjugateGradient method(system(), direction, old_forces, [&] { return evaluate(); },
                             {dmax, energy_divisor(), linestyle == QUADRATIC});
    method.start();
    return repeat(max_iterations, [&] { return take_iteration(method); });
  }

  std::optional<int> take_iteration(ConjugateGradient& method) {
    StopReason reason = method.search(ecurrent);
    if (reason != StopReason::none && is_mixed_precision()) {
      switch_to_double();
      eprevious = ecurrent;
      method.start();
      reason = method.search(ecurrent);
    }
    alpha_final = method.step();
    if (reason != StopReason::none) return stop_code(reason);
    if (neval >= update->max_eval) return MAXEVAL;
    if (is_lost_in_noise()) {
      switch_to_double();
    } else if (energy_changed_less_than(update->etol)) {
      return ETOL;
    }
    if (forces_have_converged()) return FTOL;
    // There are no more conjugate directions than degrees of freedom.
    method.update_direction((niter + 1) % ndoftotal == 0);
    return std::nullopt;
  }

  std::array<AtomArray*, 2> vectors_{};
};

/// This is min_style fire. It inherits its settings from MinFire, and follows its algorithm step for step.
/// Bitzek, Koskinen, Gahler, Moseler, Gumbsch, Phys Rev Lett, 97, 170201 (2006).
/// Guenole, Noehring, Vaid, Houlle, Xie, Prakash, Bitzek, Comput Mater Sci, 175, 109584 (2020).
class FireStyle : public ResidentMinimizer<LAMMPS_NS::MinFire> {
 public:
  using ResidentMinimizer::ResidentMinimizer;

 private:
  std::string own_offload_reason() const override { return abcflag != 0 ? "min_modify abcfire runs there" : ""; }

  Fire::Settings settings() const {
    const auto scheme = integrator == VERLET          ? Fire::Scheme::verlet
                        : integrator == LEAPFROG      ? Fire::Scheme::leapfrog
                        : integrator == EULEREXPLICIT ? Fire::Scheme::explicit_euler
                                                      : Fire::Scheme::semi_implicit_euler;
    const double timestep = update->dt;
    return {scheme,
            timestep,
            tmin * timestep,
            tmax * timestep,
            dtgrow,
            dtshrink,
            alpha0,
            alphashrink,
            dmax,
            force->ftm2v,
            delaystep,
            delaystep_start_flag != 0,
            halfstepback_flag != 0,
            max_vdotf_negatif};
  }

  int descend(int max_iterations) override {
    alpha_final = 0;
    std::optional<Fire> started;
    // The forces may depend on the time step, or on the time.
    const auto evaluate_at_timestep = [&] {
      if (started) update->dt = started->timestep();
      return evaluate();
    };
    Fire& method = started.emplace(system(), evaluate_at_timestep, settings());
    return repeat(max_iterations, [&]() -> std::optional<int> {
      const StopReason reason = method.step(ecurrent);
      update->dt = method.timestep();
      if (reason != StopReason::none) return stop_code(reason);
      if (is_lost_in_noise()) {
        switch_to_double();
      } else if (method.has_gathered_speed() && energy_changed_less_than(update->etol)) {
        return ETOL;
      }
      return forces_have_converged() ? std::optional<int>(FTOL) : std::nullopt;
    });
  }
};

template <typename Style>
Min* create_minimizer(LAMMPS* lmp) {
  return new Style(lmp);
}

}  // namespace

void add_minimizers(LAMMPS* lmp) {
  (*lmp->update->minimize_map)["cg/gpu"] = create_minimizer<ConjugateGradientStyle>;
  (*lmp->update->minimize_map)["fire/gpu"] = create_minimizer<FireStyle>;
}

}  // namespace mdaccel::lammps
