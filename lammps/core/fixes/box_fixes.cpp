// These are the Nose-Hoover family, and the other fixes that change the box. The box itself stays the CPU styles'
// business.
#include "fix_deform.h"
#include "fix_nph.h"
#include "fix_npt.h"
#include "fix_nvt.h"
#include "fix_nvt_sllod.h"
#include "fix_press_berendsen.h"
#include "kspace.h"
#include "lammps/core/fixes/integrators.h"
#include "lammps/core/fixes/sllod.h"
#include "lammps/core/styles.h"
#include "lib/methods/couplings.h"

namespace mdaccel::lammps {
namespace {

/// This is fix press/berendsen. It inherits the coupling of the axes and the change of the box, and remaps the atoms on
/// the device. On each step an edge is scaled by
///   mu = (1 - (dt / Pdamp) (P_target - P) / modulus)^(1/3)
/// Berendsen, Postma, van Gunsteren, DiNola, Haak, J Chem Phys, 81, 3684 (1984).
class BerendsenBarostat : public CoupledFix<LAMMPS_NS::FixPressBerendsen> {
 public:
  using CoupledFix::CoupledFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    return rfix.empty() ? CoupledFix::unsupported_reason(survey) : rigid_bodies;
  }

  void end_of_step() override {
    if (!on_device()) return FixPressBerendsen::end_of_step();
    // LAMMPS numbers the isotropic style 0.
    for (Compute* compute : {temperature, pressure})
      pstyle == 0 ? void(compute->compute_scalar()) : compute->compute_vector();
    pressure->addstep(update->ntimestep + 1);
    couple();
    for (int axis = 0; axis < 3; ++axis) {
      if (p_flag[axis] == 0) continue;
      p_target[axis] = ramp(p_start[axis], p_stop[axis]);
      dilation[axis] = berendsen_dilation(p_current[axis], p_target[axis], update->dt / p_period[axis], bulkmodulus);
    }
    carry_atoms(lmp, system(), allremap != 0 ? 0 : group_bits(), [&] {
      const Temporarily no_atoms(atom->nlocal, 0);
      remap();
    });
    if (kspace_flag != 0) force->kspace->setup();
  }

 private:
  std::array<const Compute*, 2> computes() const override { return {temperature, pressure}; }
};

/// This is fix deform. It inherits every change of the box, flips included, and does only `remap x` on the device.
class Deform : public FixOnDevice<LAMMPS_NS::FixDeform> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    return rfix.empty() ? "" : rigid_bodies;
  }
  bool flips_box() const override { return flip != 0; }

  void end_of_step() override {
    if (!on_device() || remapflag != LAMMPS_NS::Domain::X_REMAP) return FixDeform::end_of_step();
    carry_atoms(lmp, system(), group_bits(), [&] {
      const Temporarily leaves_atoms(remapflag, static_cast<int>(LAMMPS_NS::Domain::NO_REMAP));
      FixDeform::end_of_step();
    });
  }
};

}  // namespace

void add_box_fixes(LAMMPS* lmp) {
  add_fix<NoseHoover<LAMMPS_NS::FixNVT>>(lmp, "nvt", thermostatted_integrator_uses);
  add_fix<NoseHoover<LAMMPS_NS::FixNPT>>(lmp, "npt");
  add_fix<NoseHoover<LAMMPS_NS::FixNPH>>(lmp, "nph");
  add_fix<Sllod<LAMMPS_NS::FixNVTSllod>>(lmp, "nvt/sllod", thermostatted_integrator_uses);
  add_fix<BerendsenBarostat>(lmp, "press/berendsen");
  add_fix<Deform>(lmp, "deform");
}

}  // namespace mdaccel::lammps
