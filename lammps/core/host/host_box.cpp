#include "lammps/core/host/host_box.h"

#include <algorithm>
#include <cmath>

#include "lib/ops/sums.h"

namespace mdaccel::lammps {

Box view_box(LAMMPS* lmp) {
  const LAMMPS_NS::Domain& domain = *lmp->domain;
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = domain.boxlo[axis];
    box.high[axis] = domain.boxhi[axis];
    box.periodic[axis] = domain.periodicity[axis] != 0;
  }
  if (domain.triclinic != 0) {
    box.xy = domain.xy;
    box.xz = domain.xz;
    box.yz = domain.yz;
  }
  return box;
}

void set_host_box(LAMMPS* lmp, const Box& box) {
  LAMMPS_NS::Domain& domain = *lmp->domain;
  std::copy(box.low.begin(), box.low.end(), domain.boxlo);
  std::copy(box.high.begin(), box.high.end(), domain.boxhi);
  domain.xy = box.xy;
  domain.xz = box.xz;
  domain.yz = box.yz;
  domain.set_global_box();
  domain.set_local_box();
}

BoxMatrix view_edge_rates(LAMMPS* lmp) {
  const double* rates = lmp->domain->h_rate;
  return {rates[0], rates[1], rates[2], rates[5], rates[4], rates[3]};
}

ReductionResult find_extents(LAMMPS* lmp, System& system) {
  return system.run(0, [&](Task& task) { ops::find_extents(task, view_box(lmp)); });
}

// LAMMPS fits the box to two stand-ins at the corners of what the atoms fill.
void shrink_wrap(LAMMPS* lmp, System& system) {
  const Box box = view_box(lmp);
  const ReductionResult reach = find_extents(lmp, system);
  std::array<Vec3, 2> corners{};
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const double offset = side == 0 ? reach[axis] : -reach[3 + axis];
      // There are no atoms, or the rebuild that follows finds a bad one and leaves it to the host.
      if (!std::isfinite(offset)) return;
      corners[side][axis] = lmp->domain->triclinic != 0 ? offset / edges_of(box)[axis] : box.low[axis] + offset;
    }
  }
  std::array<double*, 2> rows{corners[0].data(), corners[1].data()};
  std::array<LAMMPS_NS::imageint, 2> no_images{};
  std::array<int, 2> no_groups{};
  LAMMPS_NS::Atom& atom = *lmp->atom;
  const Temporarily count(atom.nlocal, 2);
  const Temporarily positions(atom.x, rows.data());
  const Temporarily image_flags(atom.image, no_images.data());
  const Temporarily groups(atom.mask, no_groups.data());
  lmp->domain->reset_box();
}

}  // namespace mdaccel::lammps
