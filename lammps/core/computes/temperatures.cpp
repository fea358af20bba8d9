// These are compute temp, temp/partial, temp/com, temp/deform, temp/region and ke.
#include "compute_ke.h"
#include "compute_temp.h"
#include "compute_temp_com.h"
#include "compute_temp_deform.h"
#include "compute_temp_partial.h"
#include "compute_temp_region.h"
#include "group.h"
#include "lammps/core/bind/dynamic_groups.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/computes/temperature.h"
#include "lammps/core/host/host_box.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"
#include "lib/ops/selection.h"

namespace mdaccel::lammps {
namespace {

/// This is compute temp, which has no bias and inherits its degrees of freedom.
class PlainTemperature : public Temperature<LAMMPS_NS::ComputeTemp> {
 public:
  using Temperature::Temperature;

  bool is_plain_sum() const override { return dynamic == 0; }

  /// Replaces a CPU compute temp on all atoms by this style, with the same ID and settings.
  static void replace(LAMMPS* lmp, const Compute& old) {
    // compute_modify sets these. Protected members of another object are in reach only through member pointers.
    const double fewer = old.*(&PlainTemperature::extra_dof);
    const int recounts = old.*(&PlainTemperature::dynamic_user);
    const std::string name = old.id;
    lmp->modify->delete_compute(name);
    auto& fresh = dynamic_cast<PlainTemperature&>(*lmp->modify->add_compute(name + " all temp/gpu", 0));
    fresh.extra_dof = fewer;
    fresh.dynamic_user = recounts;
  }
};

/// This is compute temp/partial. It inherits the choice of axes and the degrees of freedom, and its bias is the
/// velocity along the other axes.
class PartialTemperature : public Temperature<LAMMPS_NS::ComputeTempPartial> {
 public:
  using Temperature::Temperature;

  bool is_plain_sum() const override { return dynamic == 0; }
  void add_bias(Task& task) override { ops::bias_axes(task, axis_bits(xflag == 0, yflag == 0, zflag == 0)); }
};

/// This is compute temp/com. Its bias is the velocity of the group's center of mass, which it keeps in the inherited
/// `vbias`.
class ComTemperature : public Temperature<LAMMPS_NS::ComputeTempCOM> {
 public:
  using Temperature::Temperature;

  void init() override {
    Temperature::init();
    mass_ = group->mass(igroup);
  }

  void add_bias(Task& task) override { ops::bias_uniformly(task, {vbias[0], vbias[1], vbias[2]}); }

 private:
  SymTensor measure(System& system) override {
    if (dynamic != 0) mass_ = mass_of_group(lmp, igroup);
    store(system.group_reductions().velocity(group_bits_of(*this), mass_), vbias);
    return Temperature::measure(system);
  }

  double mass_ = 0;
};

/// This is compute temp/deform, which inherits its degrees of freedom. Its bias is the streaming velocity of fix
/// deform:
///   u = h_rate h^-1 (x - boxlo) + h_ratelo
class DeformTemperature : public Temperature<LAMMPS_NS::ComputeTempDeform> {
 public:
  using Temperature::Temperature;

  bool can_run_on_device() const override {
    const Compute* inner = differences::inner_temperature(*this);
    return inner == nullptr || (plain_name(inner->style) == "temp" && inner->igroup == igroup);
  }

  void add_bias(Task& task) override {
    const Box box = view_box(lmp);
    ops::bias_uniformly(task, {domain->h_ratelo[0], domain->h_ratelo[1], domain->h_ratelo[2]});
    ops::bias_by_flow(task, box.low, per_length(view_edge_rates(lmp), box));
  }

 private:
  double update_dof() override {
    if (Compute* inner = differences::inner_temperature(*this); inner != nullptr && dynamic != 0) inner->setup();
    return Temperature::update_dof();
  }
};

/// This is compute temp/region, which inherits its region. Only the N atoms inside count, so N_dof = dimension N -
/// extra_dof. The bias is the whole velocity of an atom outside.
class RegionTemperature : public Temperature<LAMMPS_NS::ComputeTempRegion> {
 public:
  using Temperature::Temperature;

  bool can_run_on_device() const override { return region_unsupported_reason(*region).empty(); }
  DataMask data_mask(const DataMaskSurvey& survey) const override { return survey.of_region(*region); }

  void add_bias(Task& task) override {
    add_region_test(task, *region);
    ops::bias_outside(task);
  }

 private:
  SymTensor measure(System& system) override {
    if (!system.context().is_rehearsing()) region->prematch();
    const ReductionResult sums = system.run(group_bits_of(*this), [&](Task& task) {
      add_region_test(task, *region);
      ops::select_inside(task);
      ops::sum_kinetic_tensor(task);
      ops::count_atoms(task);
    });
    atoms_inside_ = sums[6];
    return sums.tensor(0);
  }

  double update_dof() override {
    dof = domain->dimension * atoms_inside_ - extra_dof;
    return atoms_inside_;
  }

  double atoms_inside_ = 0;
};

/// This is compute ke, which inherits its parsing, and its sum whenever the host has everything.
///   E = (sum of m v^2) / 2
class KineticEnergy : public GlobalOnDevice<LAMMPS_NS::ComputeKE> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    const Reading sums = sampler.read(sampler.system().run(group_bits_of(*this), ops::sum_kinetic_tensor));
    return [this, sums] { scalar = force->mvv2e * (sums[0] + sums[1] + sums[2]) / 2; };
  }

 private:
  bool needs_doubles() const override { return false; }
};

}  // namespace

void replace_thermo_temperature(LAMMPS* lmp) {
  const Compute* old = lmp->modify->get_compute_by_id("thermo_temp");
  if (old == nullptr || std::string(old->style) != "temp" || old->igroup != 0) return;
  if (dynamic_cast<const DeviceCompute*>(old) == nullptr) PlainTemperature::replace(lmp, *old);
}

void add_temperatures(LAMMPS* lmp) {
  add_compute<PlainTemperature>(lmp, "temp", Reach::owned_atoms);
  add_compute<PartialTemperature>(lmp, "temp/partial", Reach::owned_atoms);
  add_compute<ComTemperature>(lmp, "temp/com", Reach::owned_atoms);
  add_compute<DeformTemperature>(lmp, "temp/deform", Reach::owned_atoms);
  add_compute<RegionTemperature>(lmp, "temp/region", Reach::owned_atoms);
  add_compute<KineticEnergy>(lmp, "ke", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
