#include "lammps/core/run/relaxed_box.h"

#include "kspace.h"
#include "lammps/core/bind/device_fix.h"

namespace mdaccel::lammps {

void RelaxedBox::deform(double alpha, std::vector<double> direction) {
  double* own = direction.data();
  for (const RunPlan::PlacedFix& placed : plan_.fixes()) {
    if ((placed.hooks & LAMMPS_NS::FixConst::MIN_ENERGY) == 0) continue;
    check_order(placed.on_device != nullptr, "a minimization is resident only if the device has every fix box/relax");
    placed.on_device->run_on_device([&] { placed.fix->min_step(alpha, own); });
    own += placed.fix->min_dof();
  }
}

void RelaxedBox::finish_move() {
  if (lmp_->force->kspace != nullptr) lmp_->force->kspace->setup();
  run_.follow_box();
}

}  // namespace mdaccel::lammps
