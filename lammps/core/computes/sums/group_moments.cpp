// These are compute gyration, dipole and erotate/sphere.
#include <cmath>

#include "compute_dipole.h"
#include "compute_erotate_sphere.h"
#include "compute_gyration.h"
#include "lammps/core/computes/sums/group_sums.h"
#include "lammps/core/private_members.h"
#include "lammps/core/styles.h"
#include "lib/ops/values/attributes.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(ComputeGyration, masstotal, double);

namespace {

/// This is compute gyration. It inherits the group's mass, which for a dynamic group only the scalar finds anew.
class RadiusOfGyration : public GlobalOnDevice<LAMMPS_NS::ComputeGyration> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  void init() override {
    GlobalOnDevice::init();
    central_ = moments_about_center(lmp, *this, masstotal_of(*this));
  }

  double compute_scalar() override {
    const Temporarily weighs(weighs_group_, group->dynamic[igroup] != 0);
    return GlobalOnDevice::compute_scalar();
  }

  Finish record(Sampler& sampler) override {
    const Reading reading = sum_over_group(sampler, *this, central_.gyration_terms());
    return [this, reading, then = central_] {
      const moments::Sums& sums = reading.over_ranks();
      double& mass = masstotal_of(*this);
      if (weighs_group_) mass = moments::CentralMoments::mass(sums);
      central_ = then;
      const SymTensor tensor = central_.gyration(sums, mass);
      if (weighs_group_ || group->dynamic[igroup] == 0) scalar = mass > 0 ? std::sqrt(trace(tensor) / mass) : 0;
      for (int k = 0; k < 6 && !weighs_group_; ++k) vector[k] = mass > 0 ? tensor[k] / mass : tensor[k];
    };
  }

 private:
  moments::CentralMoments central_;
  bool weighs_group_ = false;
};

/// This is compute dipole, whose vector is the group's dipole moment and whose scalar is its length.
class DipoleMoment : public GlobalOnDevice<LAMMPS_NS::ComputeDipole> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    const Value weight = words().empty() || has_word("mass") ? values::mass() : 1;
    const Reading sums =
        sum_over_group(sampler, *this,
                       moments::dipole_terms(atom->q_flag != 0 ? values::charge() : 0,
                                             atom->mu_flag != 0 ? values::dipole() : Value3{}, weight));
    return [this, sums] {
      const Vec3 moment = moments::dipole(sums.over_ranks());
      std::copy(moment.begin(), moment.end(), vector);
      scalar = std::hypot(moment[0], moment[1], moment[2]);
    };
  }
};

/// This is compute erotate/sphere, which inherits the factor for the units and the moment of inertia.
class SphereRotationEnergy : public GlobalOnDevice<LAMMPS_NS::ComputeERotateSphere> {
 public:
  using GlobalOnDevice::GlobalOnDevice;

  Finish record(Sampler& sampler) override {
    return [this, sums = sum_over_group(sampler, *this, moments::spin_terms())] { scalar = pfactor * sums[0]; };
  }

 private:
  bool needs_doubles() const override { return false; }
};

}  // namespace

void add_group_moments(LAMMPS* lmp) {
  add_compute<RadiusOfGyration>(lmp, "gyration", Reach::owned_atoms);
  add_compute<DipoleMoment>(lmp, "dipole", Reach::owned_atoms);
  add_compute<SphereRotationEnergy>(lmp, "erotate/sphere", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
