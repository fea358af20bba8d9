// How sums over a group become the pull of fix spring, the corrections of fix momentum and the shift of fix recenter.
// The host and the device run the same functions, always in doubles and in the host's units.
#pragma once

#include "kernels/core/shared.h"

#ifndef DEVICE
#include <cmath>
#endif

BEGIN_SHARED

enum {
  // The operation sum_mass_moment makes so many sums, and sum_rotation so many.
  MOMENT_SUMS = 4,
  ROTATION_SUMS = 9,
  // Fix momentum starts with the sums of m v, m v . v and m, and goes on with the mass moment if it stops rotation.
  DRIFT_MOTION = 3,
  DRIFT_MASS,
  DRIFT_MOMENT,
  DRIFT_SUMS = DRIFT_MOMENT + MOMENT_SUMS,
};

// Says how a group's mass moment is summed. LAMMPS divides it by `mass`, the group's mass at the set-up, even after
// atoms have come or gone. That is negative for a dynamic group, whose mass is summed each time.
SHARED_STRUCT(WeighedGroup) { accum origin[3], length_unit, mass; };

// Stores the center of mass, which is 0 for a group without mass, and returns the mass.
SHARED_FUNCTION accum center_of_group(const MEMBER(WeighedGroup) * group, const accum* moment, accum* center) {
  const accum mass = group->mass < 0 ? moment[3] : group->mass;
  for (int axis = 0; axis < 3; ++axis)
    center[axis] = mass > 0 ? (group->length_unit * moment[axis] + group->origin[axis] * moment[3]) / mass : 0;
  return mass;
}

// Describes a spring. The first end's center should lie at `anchor`, which is measured from the second end's center if
// the two are coupled. Only `axes` count, which has a bit for each, x lowest.
SHARED_STRUCT(FindPull) {
  MEMBER(WeighedGroup) ends[2];
  accum stiffness, rest_length, anchor[3];
  int axes, is_coupled;
};

// `force` acts on the first end, and `tension` is its length with the sign of the stretch.
SHARED_STRUCT(SpringPull) { accum force_per_mass[2][3], force[3], tension, energy; };

// With d the vector from the anchor to the first end's center,
//   F = -K (|d| - R0) d / |d|,  E = K (|d| - R0)^2 / 2
// The sums are the ends' mass moments.
SHARED_FUNCTION void solve_pull(const MEMBER(FindPull) * p, const accum* sums, MEMBER(SpringPull) * pull) {
  accum d[3], other[3] = {0, 0, 0}, squared = 0;
  const accum mass = center_of_group(&p->ends[0], sums, d);
  const accum other_mass = p->is_coupled ? center_of_group(&p->ends[1], sums + MOMENT_SUMS, other) : 0;
  for (int axis = 0; axis < 3; ++axis) {
    d[axis] = (p->axes >> axis & 1) != 0 ? d[axis] - other[axis] - p->anchor[axis] : 0;
    squared += d[axis] * d[axis];
  }
  // A shorter spring has no direction, and counts as this long, as in LAMMPS.
  const accum span = sqrt(squared), length = fmax(span, ACCUM(1e-10)), stretch = length - p->rest_length;
  const accum factor = -p->stiffness * stretch / length;
  for (int axis = 0; axis < 3; ++axis) {
    pull->force[axis] = factor * d[axis];
    pull->force_per_mass[0][axis] = mass > 0 ? pull->force[axis] / mass : 0;
    pull->force_per_mass[1][axis] = other_mass > 0 ? -pull->force[axis] / other_mass : 0;
  }
  pull->tension = (stretch < 0 ? -span : span) * fabs(factor);
  pull->energy = p->stiffness * stretch * stretch / 2;
}

SHARED_STRUCT(FindDrift) {
  MEMBER(WeighedGroup) group;
  int axes, finds_center;
};
SHARED_STRUCT(FindSpin) { accum length_unit; };

// Says what fix momentum does to each atom, with r unwrapped:
//   v = factor (v + velocity + omega x (r - center))
// `motion` is the sum of m v . v from before.
SHARED_STRUCT(Standstill) { accum velocity[3], center[3], omega[3], motion, factor; };

// Finds the velocity that cancels the group's own along the axes, and its center.
SHARED_FUNCTION void solve_drift(const MEMBER(FindDrift) * p, const accum* sums, MEMBER(Standstill) * stop) {
  const accum mass = p->group.mass < 0 ? sums[DRIFT_MASS] : p->group.mass;
  for (int axis = 0; axis < 3; ++axis)
    stop->velocity[axis] = (p->axes >> axis & 1) != 0 && mass > 0 ? -sums[axis] / mass : 0;
  stop->motion = sums[DRIFT_MOTION];
  if (p->finds_center) center_of_group(&p->group, sums + DRIFT_MOMENT, stop->center);
}

// Cancels the angular momentum about each principal axis of the tensor `inertia`, unless its moment is negligible, as
// that along a linear molecule is. Jacobi's rotations find the axes, and leave the moments on the diagonal.
SHARED_FUNCTION void stop_principal_axes(accum inertia[3][3], const accum* momentum, MEMBER(Standstill) * stop) {
  accum axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  // The method converges quadratically, and three dimensions take about five sweeps.
  for (int rotation = 0; rotation < 3 * 12; ++rotation) {
    const int i = rotation % 3, j = (i + 1) % 3, k = (i + 2) % 3;
    const accum coupling = inertia[i][j];
    if (!(fabs(coupling) > ACCUM(1e-18) * (inertia[0][0] + inertia[1][1] + inertia[2][2]))) continue;
    const accum ratio = (inertia[j][j] - inertia[i][i]) / (2 * coupling);
    const accum tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    const accum cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    const accum with_i = inertia[k][i], with_j = inertia[k][j];
    inertia[i][i] -= tangent * coupling;
    inertia[j][j] += tangent * coupling;
    inertia[i][j] = inertia[j][i] = 0;
    inertia[k][i] = inertia[i][k] = cosine * with_i - sine * with_j;
    inertia[k][j] = inertia[j][k] = sine * with_i + cosine * with_j;
    for (int n = 0; n < 3; ++n) {
      const accum of_i = axes[i][n], of_j = axes[j][n];
      axes[i][n] = cosine * of_i - sine * of_j;
      axes[j][n] = sine * of_i + cosine * of_j;
    }
  }
  const accum least = ACCUM(1e-6) * fmax(inertia[0][0], fmax(inertia[1][1], inertia[2][2]));
  for (int i = 0; i < 3; ++i) {
    if (inertia[i][i] < least || inertia[i][i] == 0) continue;
    const accum rate = (momentum[0] * axes[i][0] + momentum[1] * axes[i][1] + momentum[2] * axes[i][2]) / inertia[i][i];
    for (int n = 0; n < 3; ++n) stop->omega[n] -= rate * axes[i][n];
  }
}

// Solves I omega = -L, from the sums of sum_rotation. The limits for a singular I are LAMMPS's.
SHARED_FUNCTION void solve_spin(const MEMBER(FindSpin) * p, const accum* sums, MEMBER(Standstill) * stop) {
  const accum area = p->length_unit * p->length_unit;
  accum momentum[3], inertia[3][3], cofactors[3][3];
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    stop->omega[i] = 0;
    momentum[i] = p->length_unit * sums[i];
    inertia[i][i] = area * (sums[3 + j] + sums[3 + k]);
    // The sums end in xy, xz and yz, which leave out z, y and x.
    inertia[j][k] = inertia[k][j] = -area * sums[8 - i];
  }
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      cofactors[i][j] = inertia[(i + 1) % 3][(j + 1) % 3] * inertia[(i + 2) % 3][(j + 2) % 3] -
                        inertia[(i + 1) % 3][(j + 2) % 3] * inertia[(i + 2) % 3][(j + 1) % 3];
    }
  }
  const accum determinant =
      inertia[0][0] * cofactors[0][0] + inertia[0][1] * cofactors[0][1] + inertia[0][2] * cofactors[0][2];
  if (!(determinant > ACCUM(1e-6))) {
    stop_principal_axes(inertia, momentum, stop);
    return;
  }
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) stop->omega[i] -= cofactors[i][j] * momentum[j] / determinant;
  }
}

// Finds the factor that restores the kinetic energy, from the present sum of m v . v.
SHARED_FUNCTION void solve_restoring_factor(const accum motion, MEMBER(Standstill) * stop) {
  stop->factor = motion != 0 ? sqrt(stop->motion / motion) : 1;
}

// The center goes to `target` along `axes`. Along `fraction_axes` the target is a fraction of the box's bounding box.
SHARED_STRUCT(FindRecentering) {
  MEMBER(WeighedGroup) group;
  accum target[3];
  int axes, fraction_axes;
};

SHARED_STRUCT(Recentering) { accum shift[3]; };

// Finds the shift from the group's mass moment. `box` holds the low corner, the high one, and the tilts xy, xz and yz.
SHARED_FUNCTION void solve_recentering(const MEMBER(FindRecentering) * p, const accum* sums, const accum* box,
                                       MEMBER(Recentering) * move) {
  accum center[3];
  center_of_group(&p->group, sums, center);
  for (int axis = 0; axis < 3; ++axis) {
    accum low = box[axis], high = box[3 + axis], target = p->target[axis];
    for (int tilt = 0; tilt < 3; ++tilt) {
      if (tilt / 2 != axis) continue;
      low += fmin(box[6 + tilt], ACCUM(0.0));
      high += fmax(box[6 + tilt], ACCUM(0.0));
    }
    if ((p->fraction_axes >> axis & 1) != 0) target = low + target * (high - low);
    move->shift[axis] = (p->axes >> axis & 1) != 0 ? target - center[axis] : 0;
  }
}

END_SHARED
