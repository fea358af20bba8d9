#pragma once

#include "group.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lib/output/sums/moments.h"

namespace mdaccel::lammps {

/// Records the sums of some terms over a compute's group.
inline Reading sum_over_group(Sampler& sampler, const Compute& compute, const moments::Terms& terms) {
  return sampler.read(sampler.system().run(group_bits_of(compute), [&](Task& task) {
    for (const Value& term : terms) task.reduce(term, /*finds_maximum=*/false);
  }));
}

/// Returns moments whose pivot is where the host has the center of mass of a compute's group.
inline moments::CentralMoments moments_about_center(LAMMPS* lmp, const Compute& compute, double mass) {
  Vec3 center{};
  lmp->group->xcm(compute.igroup, mass, center.data());
  return moments::CentralMoments(center);
}

}  // namespace mdaccel::lammps
