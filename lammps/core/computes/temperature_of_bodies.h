#pragma once

#include "lammps/core/computes/temperature.h"
#include "lib/ops/selection.h"

namespace mdaccel::lammps {

/// This is compute temp/sphere or temp/asphere. `sum_rotation` gives the rotational part of the tensor, which under
/// `dof rotate` is all of it, and `count_bodies` counts the atoms that can rotate. The keyword `bias` takes the bias of
/// the translation from another compute.
template <typename CpuStyle, void (*sum_rotation)(Task&), void (*count_bodies)(Task&)>
class TurningTemperature : public Temperature<CpuStyle> {
 public:
  using Temperature<CpuStyle>::Temperature;

  // These two styles offer their bias to thermostats, but not to each other.
  bool can_run_on_device() const override {
    if (this->tempbias == 0) return true;
    const auto* on_device = dynamic_cast<const DeviceTemperature*>(source_of_bias());
    if (on_device == nullptr) return false;
    const std::string source = plain_name(source_of_bias()->style);
    return source != "temp/sphere" && source != "temp/asphere" && on_device->can_run_on_device();
  }

  DataMask data_mask(const DataMaskSurvey& survey) const override {
    return this->tempbias != 0 ? survey.of_compute(*source_of_bias()) : DataMask{};
  }

  void add_bias(Task& task) override {
    if (this->tempbias != 0) dynamic_cast<DeviceTemperature&>(*source_of_bias()).add_bias(task);
  }

  // The other compute finds its bias at most once in a step.
  double compute_scalar() override {
    Compute* source = source_of_bias();
    if (source != nullptr && source->invoked_scalar != this->update->ntimestep) source->compute_scalar();
    return Temperature<CpuStyle>::compute_scalar();
  }

  void compute_vector() override {
    Compute* source = source_of_bias();
    if (source != nullptr && source->invoked_vector != this->update->ntimestep) source->compute_vector();
    Temperature<CpuStyle>::compute_vector();
  }

  void rehearse(System& system) override {
    if (this->tempbias != 0) rehearse_compute(this->lmp, *source_of_bias());
    Temperature<CpuStyle>::rehearse(system);
    if (has_region()) count_inside(system).on_this_rank(0);
  }

 private:
  Compute* source_of_bias() const {
    const auto name = this->value_of("bias");
    return name ? this->modify->get_compute_by_id(*name) : nullptr;
  }
  /// Returns whether the bias is that of compute temp/region, outside which atoms have no degrees of freedom.
  bool has_region() const { return this->tempbias == 2; }
  bool counts_atoms_alike() const override { return false; }
  bool counts_translation() const { return this->value_of("dof") != "rotate"; }

  SymTensor measure(System& system) override {
    const ReductionResult sums = system.run(group_bits_of(*this), [&](Task& task) {
      sum_rotation(task);
      add_bias(task);
      ops::sum_kinetic_tensor(task);
    });
    SymTensor tensor = sums.tensor(0);
    for (int k = 0; k < 6 && counts_translation(); ++k) tensor[k] += sums[6 + k];
    return tensor;
  }

  /// Counts the atoms in the region, whose test the bias leaves behind, and then the bodies among them.
  ReductionResult count_inside(System& system) {
    return system.run(group_bits_of(*this), [&](Task& task) {
      add_bias(task);
      ops::select_inside(task);
      ops::count_atoms(task);
      count_bodies(task);
    });
  }

  double update_dof() override {
    if (!has_region()) return Temperature<CpuStyle>::update_dof();
    if (this->dynamic != 0) this->adjust_dof_fix();
    source_of_bias()->dof_remove_pre();
    const int dimension = this->domain->dimension;
    this->dof = guarded(this->lmp, [&] {
      const ReductionResult counts = count_inside(*system_if_host_is_stale(this->lmp));
      return (counts_translation() ? dimension * counts[0] : 0) + (dimension == 3 ? 3 : 1) * counts[1];
    });
    this->dof -= this->extra_dof + this->fix_dof;
    return this->natoms_temp;
  }
};

}  // namespace mdaccel::lammps
