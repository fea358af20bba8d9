#include "fix_langevin.h"
#include "group.h"
#include "input.h"
#include "lammps/core/bind/formulas/with_formulas.h"
#include "lammps/core/fixes/baths/atom_noise.h"
#include "lammps/core/fixes/coupled_fix.h"
#include "lammps/core/fixes/gauges.h"
#include "lammps/core/host/ranks/carried_rows.h"
#include "lammps/core/styles.h"
#include "lib/ops/baths/gjf.h"
#include "lib/ops/sums.h"
#include "lib/step/kept_sums.h"
#include "memory.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

/// This is fix langevin. It inherits the target temperature, the types' scale factors and the energy tally, but draws
/// its own random numbers. With v the thermal velocity, and each component of R uniform in [-1/2, 1/2],
///   f += -(m / damp) v + sqrt(24 k_B T m / (damp dt)) R
/// `omega` and `angmom` add the same to the torques, and `gjf` chooses ops::GjfScheme.
/// Schneider and Stoll, Phys Rev B, 17, 1302 (1978).
/// The uniform noise follows Dunweg and Paul, Int J of Modern Physics C, 2, 817-27 (1991).
class Langevin : public WithFormulas<CoupledFix<LAMMPS_NS::FixLangevin>>, public KeepsAtomResults {
 public:
  Langevin(LAMMPS* lammps, int count, char** words) : WithFormulas(lammps, count, words) {
    if (value_of("gjf").value_or("no") == "no") return;
    const FieldTraits vectors{Element::accum, 3, AtMigration::follows};
    last_noise_.emplace(*this, vectors, [this] { return flat(franprev); });
    spare_velocities_.emplace(*this, vectors, [this] { return flat(lv); });
  }

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (has_gjf() && has_bias()) return "gjf with a velocity bias";
    // Together they may have more arrays than a kernel takes.
    if (has_gjf() && compiles_variables()) return "gjf with a per-atom temperature";
    const std::string of_noise = AtomNoise::unsupported_reason(lmp);
    return of_noise.empty() ? WithFormulas::unsupported_reason(survey) : of_noise;
  }

  bool can_rehearse() const override { return true; }

  void setup(int vflag) override {
    noise_.set_up(lmp);
    FixLangevin::setup(vflag);
  }

  void initial_integrate(int vflag) override {
    if (!on_device()) return FixLangevin::initial_integrate(vflag);
    for_each_atom([&](Task& task) { gjf(bath_with({})).resume(task); });
  }

  void post_force(int vflag) override {
    if (!on_device()) return FixLangevin::post_force(vflag);
    const Value target = target_temperature();
    if (has_bias()) measures_ahead_ ? measure_ahead() : measure_temperature();
    const ops::LangevinBath bath = bath_with(noise_.next(lmp, system().context(), seed), target);
    const ops::NoiseSums noise_sums = zeroflag != 0 ? sum_random_forces(bath) : ops::NoiseSums();
    for_each_thermal_atom([&](Task& task) {
      if (has_gjf()) {
        gjf(bath).apply(task, noise_sums);
      } else {
        ops::draw_force(task, bath, ops::Distribution::uniform);
        ops::langevin(task, bath, noise_sums);
      }
      if (tallyflag != 0 || osflag != 0) ops::keep_noise(task, *bath_forces_);
      if (oflag != 0) ops::langevin_spheres(task, bath);
      if (ascale != 0) ops::langevin_ellipsoids(task, bath, ascale);
    });
  }

  void end_of_step() override {
    if (!on_device()) return FixLangevin::end_of_step();
    const ReductionResult power = for_each_atom([&](Task& task) {
      if (has_gjf()) gjf(bath_with({})).show_half_step(task);
      if (tallyflag != 0) ops::sum_power(task, *bath_forces_);
      if (osflag != 0) gjf(bath_with({})).show_on_site(task, *bath_forces_);
    });
    if (tallyflag != 0) powers_.value().add(power);
  }

  // A run without set-up starts its tally from the last forces.
  void add_rows_to(CarriedRows& rows) override {
    if (tallyflag == 0) return;
    rows.add(3, maxatom1 >= atom->nlocal ? flat(flangevin) : nullptr, [this] { return bath_forces_on_host(); });
  }

  void take_results() override {
    if (powers_) {
      // LAMMPS adds up the ranks' energies. Only host code changes the time step, so all these steps have had this one.
      const RunningTotal::Reading powers = powers_->take();
      energy += powers.total * update->dt;
      energy_onestep = powers.last.value_or(energy_onestep);
    }
    const ReductionResult kinetic = std::exchange(kinetic_, {});
    if (kinetic.launch() != nullptr && measurement_.step > temperature->invoked_scalar)
      measurement_.hand_to(lmp, *temperature, kinetic.tensor(0).data());
  }

 private:
  std::array<const Compute*, 2> computes() const override { return {has_bias() ? temperature : nullptr, nullptr}; }

  // Other fixes may ask the CPU style for a target that all atoms share.
  bool compiles_variables() const override { return tstr != nullptr && input->variable->equalstyle(tvar) == 0; }

  Value target_temperature() {
    if (!compiles_variables()) {
      if (!is_rehearsing()) compute_target();
      return t_target;
    }
    const Value target = values_at(0, 1)[0];
    return compiler().unless(calculate("<", target, 0), target, "Fix langevin variable returned negative temperature");
  }

  bool plan_ahead(const Placement& placement) override {
    WithFormulas::plan_ahead(placement);
    if (tallyflag != 0 && !powers_) powers_.emplace(system().program());
    if (zeroflag != 0 && !noise_sums_) noise_sums_.emplace(system().program());
    kinetic_ = {};
    measures_ahead_ = has_bias() && can_advance_scalars(session()) && can_gauge_temperature(*temperature);
    return !has_bias() || measures_ahead_;
  }

  void atoms_were_loaded() override {
    tabulate(couplings_, [&](int type) { return 1 / ratio[type]; });
  }

  ops::LangevinBath bath_with(const ops::NoiseSource& source, const Value& target = 0) const {
    return {force->boltz * target / force->mvv2e, t_period, update->dt, force->ftm2v, couplings_, source, has_bias()};
  }

  bool has_gjf() const { return last_noise_.has_value(); }
  ops::GjfScheme gjf(const ops::LangevinBath& bath) { return {bath, *last_noise_.value(), *spare_velocities_.value()}; }

  double* bath_forces_on_host() {
    if (atom->nmax > maxatom1) memory->grow(flangevin, maxatom1 = atom->nmax, 3, "langevin:flangevin");
    return flat(flangevin);
  }

  /// Renews the bias without a wait. Only a pressure on the same step can use the temperature that comes with it.
  void measure_ahead() {
    kinetic_ = {};
    kinetic_ = coupled_atoms(*this, *temperature).measure(system(), ops::sum_kinetic_tensor);
    measurement_ = {update->ntimestep, true, false};
  }

  /// Sums and counts the random forces, whose mean `zero yes` subtracts.
  ScalarPlace sum_random_forces(const ops::LangevinBath& bath) {
    const ReductionResult sums = for_each_thermal_atom([&](Task& task) {
      has_gjf() ? gjf(bath).draw_force(task, Access::read) : ops::draw_force(task, bath, ops::Distribution::uniform);
      ops::sum_noise(task);
      ops::count_atoms(task);
    });
    const ScalarPlace place = noise_sums_.value().keep(sums);
    // The set-up has checked a group that stays as it is.
    if (group->dynamic[igroup] != 0 && sums[3] == 0) error->all(FLERR, "Cannot zero Langevin force of 0 atoms");
    return place;
  }

  Buffer couplings_;
  OwnField bath_forces_{*this, {Element::accum, 3, AtMigration::starts_over}, [this] { return bath_forces_on_host(); }};
  /// These two are set with `gjf`.
  std::optional<OwnField> last_noise_;
  std::optional<OwnField> spare_velocities_;
  AtomNoise noise_;
  std::optional<KeptSums> noise_sums_;
  std::optional<RunningTotal> powers_;
  bool measures_ahead_ = false;
  /// This is the sum of m v v that the temperature has yet to be given.
  ReductionResult kinetic_;
  Measurement measurement_;
};

}  // namespace

void add_langevin(LAMMPS* lmp) {
  add_fix<Langevin>(lmp, "langevin", HostUses{motion, velocities | forces, Invokes::variables_and_computes});
}

}  // namespace mdaccel::lammps
