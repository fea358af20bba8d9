// These are compute pe/atom, stress/atom and centroid/stress/atom.
#include "compute_centroid_stress_atom.h"
#include "compute_pe_atom.h"
#include "compute_stress_atom.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/bind/sampling/tallying_fix.h"
#include "lammps/core/computes/tallies/tallied_terms.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/sources.h"
#include "lib/output/tallies/thermal_velocities.h"

namespace mdaccel::lammps {
namespace {

/// This is the base of the per-atom computes that add up what the force styles and the fixes have tallied.
template <typename CpuStyle>
class AtomTally : public PerAtomOnDevice<CpuStyle> {
 public:
  using PerAtomOnDevice<CpuStyle>::PerAtomOnDevice;

  // A force style on the host copies the atoms on every step anyway.
  bool can_run_on_device() const override {
    const auto session = LAMMPS_NS::FixGPU::find_session(this->lmp);
    return session && !session->force_styles_at_setup.has(ForcePlacement::Side::host);
  }

  void compute_peratom() override {
    if (Sampler::find(this->lmp) != nullptr && Sampler::serving(this->lmp, *this) == nullptr)
      guarded(this->lmp, [&] { hand_fix_tallies_to_host(this->lmp); });
    PerAtomOnDevice<CpuStyle>::compute_peratom();
  }

 private:
  bool needs_doubles() const override { return false; }
};

/// This is compute pe/atom, each atom's share of the potential energy.
class AtomPotentialEnergy : public AtomTally<LAMMPS_NS::ComputePEAtom> {
 public:
  using AtomTally::AtomTally;

  Value atom_value(Sampler& sampler, int /*column*/) override {
    auto& terms = sampler.own<TalliedTerms>(this, lmp, sampler, TallyKind::energy, words());
    terms.renew();
    return terms.value(0);
  }
};

/// This is compute stress/atom or centroid/stress/atom. With W an atom's share of the virial and v its thermal
/// velocity, its stress times volume is
///   S = -(m v v + W)
/// Thompson, Plimpton and Mattson, J Chem Phys, 131, 154107 (2009).
template <typename CpuStyle, TallyKind kind>
class AtomStress : public AtomTally<CpuStyle> {
 public:
  using AtomTally<CpuStyle>::AtomTally;

  bool can_run_with(const DataMaskSurvey& survey) const override {
    const Compute* temperature = source_of_bias();
    return temperature == nullptr ||
           (dynamic_cast<const DeviceTemperature*>(temperature) != nullptr && survey.runs_on_device(*temperature));
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    const Compute* temperature = source_of_bias();
    return temperature != nullptr ? survey.of_compute(*temperature) : DataMask{};
  }

  Value atom_value(Sampler& sampler, int column) override {
    auto& terms = sampler.own<TalliedTerms>(this, this->lmp, sampler, kind, keywords_);
    const bool is_new = terms.renew();
    if (!has_kinetic_part()) return -this->force->nktv2p * terms.value(column);
    Compute* temperature = source_of_bias();
    Value3 v = values::velocity();
    if (temperature != nullptr) {
      auto& thermal = sampler.own<ThermalVelocities>(this, sampler.system());
      if (is_new) remove_bias(sampler, *temperature, thermal);
      v = thermal.values();
    }
    return -this->force->nktv2p * (terms.value(column) + momentum_flux(v, column, this->force->mvv2e));
  }

 private:
  bool has_kinetic_part() const {
    return keywords_.empty() || std::find(keywords_.begin(), keywords_.end(), "ke") != keywords_.end();
  }

  /// Returns the temperature compute, if its bias matters.
  Compute* source_of_bias() const {
    const std::string& name = this->words().front();
    Compute* temperature = name != "NULL" && has_kinetic_part() ? this->modify->get_compute_by_id(name) : nullptr;
    return temperature != nullptr && temperature->tempbias != 0 ? temperature : nullptr;
  }

  // If a thermostat has invoked the temperature earlier in the step, the bias is what it found then.
  void remove_bias(Sampler& sampler, Compute& temperature, ThermalVelocities& thermal) {
    auto& on_device = dynamic_cast<DeviceTemperature&>(temperature);
    if (!on_device.is_plain_sum()) {
      sampler.catch_up();
      if (sampler.is_rehearsing()) {
        rehearse_compute(this->lmp, temperature);
      } else if (temperature.invoked_scalar != this->update->ntimestep) {
        temperature.compute_scalar();
      }
    }
    thermal.find(group_bits_of(*this), [&](Task& task) { on_device.add_bias(task); });
  }

  /// The command's first word is the temperature's ID, which may look like a keyword.
  const std::vector<std::string> keywords_{this->words().begin() + 1, this->words().end()};
};

}  // namespace

void add_energy_and_stress(LAMMPS* lmp) {
  using namespace LAMMPS_NS;
  add_compute<AtomPotentialEnergy>(lmp, "pe/atom", Reach::owned_atoms);
  add_compute<AtomStress<ComputeStressAtom, TallyKind::virial>>(lmp, "stress/atom", Reach::owned_atoms);
  add_compute<AtomStress<ComputeCentroidStressAtom, TallyKind::centroid_virial>>(lmp, "centroid/stress/atom",
                                                                                 Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
