#pragma once

#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/dynamic_groups.h"
#include "lammps/core/bind/sampling/sampler.h"
#include "lammps/core/host/arguments.h"
#include "lib/ops/sums.h"

namespace mdaccel::lammps {

/// Moves a CPU temperature compute's sum over atoms to the device, for when the host's velocities are stale. The
/// degrees of freedom and compute_modify are inherited. With v the thermal velocity,
///   T = (sum of m v^2) / (N_dof k_B)
/// The vector is the sum of m v v in energy units, in the order xx, yy, zz, xy, xz, yz.
template <typename CpuStyle>
class Temperature : public ComputeWithArguments<CpuStyle>, public DeviceTemperature, public Replayable {
 public:
  using ComputeWithArguments<CpuStyle>::ComputeWithArguments;

  double compute_scalar() override {
    const std::optional<SymTensor> tensor = tensor_from_device();
    if (!tensor) return CpuStyle::compute_scalar();
    this->invoked_scalar = this->update->ntimestep;
    const double twice_energy = this->force->mvv2e * trace(*tensor);
    const double atoms = update_dof();
    if (this->dof < 0 && atoms > 0) this->error->all(FLERR, "Temperature compute degrees of freedom < 0");
    return this->scalar = this->dof > 0 ? twice_energy / (this->dof * this->force->boltz) : 0;
  }

  void compute_vector() override {
    const std::optional<SymTensor> tensor = tensor_from_device();
    if (!tensor) return CpuStyle::compute_vector();
    this->invoked_vector = this->update->ntimestep;
    for (int k = 0; k < 6; ++k) this->vector[k] = this->force->mvv2e * (*tensor)[k];
  }

  void rehearse(System& system) override {
    const Vec3 bias{this->vbias[0], this->vbias[1], this->vbias[2]};
    measure(system);
    store(bias, this->vbias);
  }

  bool can_replay() const override { return measures_without_host() && this->array_flag == 0; }
  Replay record_replay(Sampler& sampler) override {
    return [this, sums = sampler.read(sum_thermal_motion(sampler.system()))](const std::function<void()>& hook) {
      const Temporarily replays(replayed_, &sums);
      hook();
    };
  }

 protected:
  /// Returns the sum of m v v over the thermal velocities, in mass times velocity squared.
  virtual SymTensor measure(System& system) {
    if (this->tempbias == 0) return system.group_reductions().kinetic_tensor(group_bits_of(*this));
    return sum_thermal_motion(system).tensor(0);
  }

  /// Brings `dof` up to date, and returns the number of atoms.
  virtual double update_dof() {
    if (this->dynamic == 0) return this->natoms_temp;
    System* system = system_if_group_is_stale(this->lmp, this->igroup);
    if (system != nullptr && !counts_atoms_alike()) fetch_groups(this->lmp);
    if (system == nullptr || !counts_atoms_alike()) {
      this->setup();
      return this->natoms_temp;
    }
    const double count = guarded(this->lmp, [&] { return system->group_reductions().size(this->groupbit).count; });
    const double of_none = dof_of_stand_ins(0);
    this->dof = of_none + count * (dof_of_stand_ins(1) - of_none);
    return this->natoms_temp = count;
  }

  /// Returns whether each atom of the group adds as many degrees of freedom as any other.
  virtual bool counts_atoms_alike() const {
    const auto fixes = fixes_of(*this->modify);
    return std::none_of(fixes.begin(), fixes.end(), [](const Fix* fix) { return fix->dof_flag != 0; });
  }

 private:
  ReductionResult sum_thermal_motion(System& system) {
    renew_bias(system);
    return system.run(group_bits_of(*this), [&](Task& task) {
      add_bias(task);
      ops::sum_kinetic_tensor(task);
    });
  }

  /// Returns the sum of m v v, or nothing if the CPU style must find it.
  std::optional<SymTensor> tensor_from_device() {
    if (replayed_ != nullptr) return ReductionResult(replayed_->over_ranks()).tensor(0);
    System* system = system_if_host_is_stale(this->lmp);
    if (system == nullptr || !can_run_on_device()) return std::nullopt;
    return guarded(this->lmp, [&] { return measure(*system); });
  }

  /// Has the CPU style find the degrees of freedom of a group of no atom, or of one.
  double dof_of_stand_ins(int count) {
    const Temporarily atoms(this->atom->nlocal, this->comm->me == 0 ? count : 0);
    const Temporarily masks(this->atom->mask, &this->groupbit);
    this->setup();
    return this->dof;
  }

  const Reading* replayed_ = nullptr;
};

}  // namespace mdaccel::lammps
