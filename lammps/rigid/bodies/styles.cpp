#include "lammps/rigid/bodies/styles.h"

#include "compute_erotate_rigid.h"
#include "compute_ke_rigid.h"
#include "fix_rigid_nph.h"
#include "fix_rigid_nph_small.h"
#include "fix_rigid_npt.h"
#include "fix_rigid_npt_small.h"
#include "fix_rigid_nve.h"
#include "fix_rigid_nve_small.h"
#include "fix_rigid_nvt.h"
#include "fix_rigid_nvt_small.h"
#include "lammps/core/bind/registry.h"
#include "lammps/rigid/bodies/rigid_nh.h"

namespace mdaccel::lammps {
namespace {

/// This is compute ke/rigid or erotate/rigid, which needs its fix's bodies on the host, but no atoms.
template <typename CpuStyle>
class BodyEnergy : public ComputeWithArguments<CpuStyle>, public DeviceCompute {
 public:
  using ComputeWithArguments<CpuStyle>::ComputeWithArguments;

  double compute_scalar() override {
    if (auto* owner = dynamic_cast<BodyOwner*>(this->modify->get_fix_by_id(this->words().front())))
      owner->fetch_bodies();
    return CpuStyle::compute_scalar();
  }
};

}  // namespace

void add_rigid_bodies(LAMMPS* lmp) {
  using namespace LAMMPS_NS;
  add_fix<Rigid<FixRigid>>(lmp, "rigid");
  add_fix<SymplecticRigid<FixRigidNVE>>(lmp, "rigid/nve");
  add_fix<CoupledRigid<FixRigidNVT>>(lmp, "rigid/nvt");
  add_fix<CoupledRigid<FixRigidNPT>>(lmp, "rigid/npt");
  add_fix<CoupledRigid<FixRigidNPH>>(lmp, "rigid/nph");
  add_fix<Rigid<FixRigidSmall>>(lmp, "rigid/small");
  add_fix<SymplecticRigid<FixRigidNVESmall>>(lmp, "rigid/nve/small");
  add_fix<CoupledRigid<FixRigidNVTSmall>>(lmp, "rigid/nvt/small");
  add_fix<CoupledRigid<FixRigidNPTSmall>>(lmp, "rigid/npt/small");
  add_fix<CoupledRigid<FixRigidNPHSmall>>(lmp, "rigid/nph/small");
  add_compute<BodyEnergy<ComputeKERigid>>(lmp, "ke/rigid");
  add_compute<BodyEnergy<ComputeERotateRigid>>(lmp, "erotate/rigid");
}

}  // namespace mdaccel::lammps
