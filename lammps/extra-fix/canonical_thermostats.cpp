// These are fix temp/csvr and temp/csld. The equations are in lib/methods/baths/canonical_sampling.h.
#include "fix_temp_csld.h"
#include "fix_temp_csvr.h"
#include "lammps/core/fixes/baths/atom_noise.h"
#include "lammps/core/fixes/baths/kinetic_thermostat.h"
#include "lammps/core/private_members.h"
#include "lammps/extra-fix/styles.h"
#include "lib/methods/baths/canonical_sampling.h"
#include "random_mars.h"

namespace mdaccel::lammps {
namespace {

#define MDACCEL_OPEN_THERMOSTAT(Style)          \
  MDACCEL_OPEN_MEMBER(Style, t_start, double);  \
  MDACCEL_OPEN_MEMBER(Style, t_stop, double);   \
  MDACCEL_OPEN_MEMBER(Style, t_period, double); \
  MDACCEL_OPEN_MEMBER(Style, t_target, double); \
  MDACCEL_OPEN_MEMBER(Style, energy, double);   \
  MDACCEL_OPEN_MEMBER(Style, tstr, char*);      \
  MDACCEL_OPEN_MEMBER(Style, tvar, int);        \
  MDACCEL_OPEN_MEMBER(Style, temperature, Compute*)
MDACCEL_OPEN_THERMOSTAT(FixTempCSVR);
MDACCEL_OPEN_THERMOSTAT(FixTempCSLD);
#undef MDACCEL_OPEN_THERMOSTAT

/// Gives subclasses the members that the other thermostats of LAMMPS's share with theirs.
template <typename CpuStyle>
class OpenThermostat : public CpuStyle {
 public:
  using CpuStyle::CpuStyle;

 protected:
  /// Returns c, the share of the state that outlasts a step.
  double decay() const { return std::exp(-this->update->dt / t_period); }

  double& t_start = t_start_of(*this);
  double& t_stop = t_stop_of(*this);
  double& t_period = t_period_of(*this);
  double& t_target = t_target_of(*this);
  double& energy = energy_of(*this);
  char*& tstr = tstr_of(*this);
  int& tvar = tvar_of(*this);
  Compute*& temperature = temperature_of(*this);
};

MDACCEL_OPEN_MEMBER(FixTempCSVR, random, LAMMPS_NS::RanMars*);
MDACCEL_OPEN_MEMBER(RanMars, save, int);
MDACCEL_OPEN_MEMBER(RanMars, second, double);

/// Returns the sum of the squares of so many Gaussian numbers, from the CPU style's generator.
double draw_squares(LAMMPS_NS::FixTempCSVR& fix, int count);
template <double (LAMMPS_NS::FixTempCSVR::*function)(int)>
struct OpensSumOfNoises {
  friend double draw_squares(LAMMPS_NS::FixTempCSVR& fix, int count) { return (fix.*function)(count); }
};
template struct OpensSumOfNoises<&LAMMPS_NS::FixTempCSVR::sumnoises>;

/// This is fix temp/csvr. Its random numbers come from the CPU style's generator, so it takes the CPU's very steps and
/// writes the same restart files.
class RescalingBath : public KineticThermostat<OpenThermostat<LAMMPS_NS::FixTempCSVR>, StochasticRescaling> {
 public:
  using KineticThermostat::KineticThermostat;

 private:
  bool plan_ahead(const Placement& placement) override {
    draws_left_ = 0;
    return KineticThermostat::plan_ahead(placement);
  }

  StochasticRescaling::Draw draw() {
    const double first = random_of(*this)->gaussian();
    return {first, draw_squares(*this, static_cast<int>(temperature->dof - 1))};
  }

  /// Returns the next draws, and leaves the generator as it is.
  StochasticRescaling::Draws foresee() {
    LAMMPS_NS::RanMars& generator = *random_of(*this);
    // The state has 103 numbers, and lacks the spare Gaussian one.
    std::array<double, 128> state{};
    generator.get_state(state.data());
    const Temporarily has_spare(save_of(generator), save_of(generator));
    const Temporarily spare(second_of(generator), second_of(generator));
    StochasticRescaling::Draws draws{};
    for (auto& one : draws) one = draw();
    generator.set_state(state.data());
    return draws;
  }

  void act_ahead(StochasticRescaling& method, double start, double stop) override {
    if (!is_rehearsing()) {
      if (std::exchange(freedom_of_draws_, temperature->dof) != temperature->dof || draws_left_ == 0) {
        // As on the CPU, only the first rank's generator counts.
        method.set_draws(system().context().ranks().of_all(foresee()).front(), progress_of(lmp));
        draws_left_ = RESAMPLINGS_AHEAD;
      }
      // The generator keeps step with the run, which may end or write a restart file at any time.
      if (comm->me == 0) draw();
      --draws_left_;
    }
    method.rescale(coupled(), {start, stop, decay()}, progress_of(lmp));
  }

  void act_with_waits() override {
    t_target = target();
    const double present = temperature->compute_scalar();
    if (temperature->dof < 1) return;
    double ratio = comm->me == 0 ? resampled_ratio(draw(), decay(), t_target / (present * temperature->dof)) : 0;
    MPI_Bcast(&ratio, 1, MPI_DOUBLE, 0, world);
    energy += energy_at(present) * (1 - ratio);
    scale_thermal_velocities(std::sqrt(ratio));
  }

  /// The device has the draws of so many more steps, for so many degrees of freedom.
  int draws_left_ = 0;
  double freedom_of_draws_ = 0;
};

/// This is fix temp/csld, which draws its own random numbers.
class MixingBath : public KineticThermostat<OpenThermostat<LAMMPS_NS::FixTempCSLD>, MixingThermostat> {
 public:
  using KineticThermostat::KineticThermostat;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const std::string of_noise = AtomNoise::unsupported_reason(lmp);
    return of_noise.empty() ? KineticThermostat::unsupported_reason(survey) : of_noise;
  }

  void setup(int vflag) override {
    noise_.set_up(lmp);
    KineticThermostat::setup(vflag);
  }

 private:
  VelocityMixing next_mixing() { return {system(), coupled(), *held_, noise_.next(lmp, system().context(), seed_)}; }

  void act_ahead(MixingThermostat& method, double start, double stop) override {
    method.mix(next_mixing(), {start, stop, decay()}, progress_of(lmp));
  }

  void act_with_waits() override {
    t_target = target();
    const double present = temperature->compute_scalar();
    if (temperature->dof < 1) return;
    energy += energy_at(present);
    const VelocityMixing mixing = next_mixing();
    mixing.randomize();
    mixing.mix(decay(), VelocityMixing::random_weight(decay(), t_target, temperature->compute_scalar()));
    energy -= energy_at(temperature->compute_scalar());
  }

  void rehearse_with_waits() override {
    const VelocityMixing mixing = next_mixing();
    measure_temperature();
    mixing.randomize();
    measure_temperature();
    mixing.mix(1, 0.0);
    measure_temperature();
  }

  double* held_on_host() {
    host_held_.resize(3 * static_cast<std::size_t>(atom->nmax));
    return host_held_.data();
  }

  int seed_ = std::stoi(words().at(3));
  AtomNoise noise_;
  std::vector<double> host_held_;
  OwnField held_{
      *this, {Element::accum, 3, AtMigration::starts_over, HostData::none}, [this] { return held_on_host(); }};
};

}  // namespace

void add_canonical_thermostats(LAMMPS* lmp) {
  add_fix<RescalingBath>(lmp, "temp/csvr");
  add_fix<MixingBath>(lmp, "temp/csld");
}

}  // namespace mdaccel::lammps
