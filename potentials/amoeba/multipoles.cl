// The algebra of point multipoles, after Smith, CCP5 Newsletter 46, 18 (1998).
//
// Any central interaction B_0(r) has a *ladder* B_(n+1) = -(1/r) dB_n/dr. With R from a multipole (q, mu, Q) to a
// point,
//
//   phi = G_0,   grad phi = w_1 - G_1 R,   G_n = q B_n + (mu . R) B_(n+1) + (R . Q R) B_(n+2),
//                                          w_n = B_n mu + 2 B_(n+1) Q R,
//
// and a multipole (q', mu', Q') at that point has the energy q' phi + mu' . grad phi + Q' : grad grad phi. Quadrupoles
// are traceless, and a third of Buckingham's.
#pragma once

#include "kernels/core/real3.h"
#include "potentials/amoeba/records.cl"

#define UNROLLED _Pragma("unroll")

// The force between two quadrupoles takes B_5.
enum { RUNGS = 6 };
// These let the compiler drop the quadrupole of a multipole that has none.
enum { UP_TO_DIPOLE = 1, UP_TO_QUADRUPOLE = 2 };

typedef struct {
  real at[RUNGS];
} Ladder;

typedef struct {
  real xx, yy, zz, xy, xz, yz;
} Symmetric;

typedef struct {
  real charge;
  real3 dipole;
  Symmetric quadrupole;
} Multipole;

// Holds the first and second derivatives of a potential. The second may lack a multiple of the unit matrix.
typedef struct {
  real3 gradient;
  Symmetric curvature;
} Slopes;

typedef struct {
  real energy;
  real3 force;
} Push;

DEVICE real3 no_vector(void) { return make_real3(0, 0, 0); }
DEVICE real3 unit_along(const real3 v) { return real3_times(1 / sqrt(real3_dot(v, v)), v); }
DEVICE real3 sum_of(const real a, const real3 u, const real b, const real3 v) {
  return real3_plus(real3_times(a, u), b, v);
}

DEVICE real3 applied(const Symmetric m, const real3 v) {
  return make_real3(m.xx * v.x + m.xy * v.y + m.xz * v.z, m.xy * v.x + m.yy * v.y + m.yz * v.z,
                    m.xz * v.x + m.yz * v.y + m.zz * v.z);
}

DEVICE real3 row_of(const Symmetric m, const int axis) {
  return axis == 0   ? make_real3(m.xx, m.xy, m.xz)
         : axis == 1 ? make_real3(m.xy, m.yy, m.yz)
                     : make_real3(m.xz, m.yz, m.zz);
}

DEVICE real double_dot(const Symmetric a, const Symmetric b) {
  return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);
}

// Adds the symmetric part of the outer product a b.
DEVICE void add_outer(Symmetric* m, const real3 a, const real3 b) {
  m->xx += a.x * b.x, m->yy += a.y * b.y, m->zz += a.z * b.z;
  m->xy += (a.x * b.y + a.y * b.x) / 2, m->xz += (a.x * b.z + a.z * b.x) / 2, m->yz += (a.y * b.z + a.z * b.y) / 2;
}

DEVICE void add_matrix(Symmetric* m, const real factor, const Symmetric more) {
  m->xx += factor * more.xx, m->yy += factor * more.yy, m->zz += factor * more.zz;
  m->xy += factor * more.xy, m->xz += factor * more.xz, m->yz += factor * more.yz;
}

DEVICE Multipole charge_and_dipole(MEMBER_VALUE(real) charge, MEMBER_VALUE(real3) dipole) {
  const Multipole multipole = {charge, {dipole.x, dipole.y, dipole.z}, {0, 0, 0, 0, 0, 0}};
  return multipole;
}
DEVICE Multipole lone_charge(const real charge) { return charge_and_dipole(charge, no_vector()); }
DEVICE Multipole lone_dipole(const real3 dipole) { return charge_and_dipole(0, dipole); }

DEVICE Ladder no_ladder(void) {
  const Ladder ladder = {{0, 0, 0, 0, 0, 0}};
  return ladder;
}

DEVICE Slopes no_slopes(void) {
  const Slopes slopes = {{0, 0, 0}, {0, 0, 0, 0, 0, 0}};
  return slopes;
}

// Holds G_n, and w_n from n = 1 on.
typedef struct {
  real g[4];
  real3 w[4];
} Expansion;

DEVICE Expansion expand(const Multipole source, const int rank, const real3 arm, const Ladder b) {
  const real3 turned = applied(source.quadrupole, arm);
  const real first = real3_dot(source.dipole, arm), second = real3_dot(turned, arm);
  Expansion e;
  UNROLLED for (int n = 0; n < 4; ++n) {
    e.g[n] = source.charge * b.at[n] + first * b.at[n + 1];
    e.w[n] = real3_times(b.at[n], source.dipole);
    if (rank < UP_TO_QUADRUPOLE) continue;
    e.g[n] += second * b.at[n + 2];
    e.w[n] = real3_plus(e.w[n], 2 * b.at[n + 1], turned);
  }
  return e;
}

// Returns the field at the end of `arm`, which starts at the source.
DEVICE real3 field_of(const Multipole source, const int rank, const real3 arm, const Ladder b) {
  const Expansion e = expand(source, rank, arm, b);
  return sum_of(e.g[1], arm, -1, e.w[1]);
}

// Adds the derivatives of the source's potential there.
DEVICE void add_slopes(Slopes* slopes, const Multipole source, const int rank, const real3 arm, const Ladder b) {
  const Expansion e = expand(source, rank, arm, b);
  slopes->gradient = real3_plus(slopes->gradient, -1, field_of(source, rank, arm, b));
  add_outer(&slopes->curvature, arm, sum_of(e.g[2], arm, -2, e.w[2]));
  if (rank == UP_TO_QUADRUPOLE) add_matrix(&slopes->curvature, 2 * b.at[2], source.quadrupole);
}

// Adds the energy of two multipoles, and the force on `own`, which lies at the end of `arm`.
DEVICE void add_push(Push* push, const Multipole own, const int own_rank, const Multipole source, const int rank,
                     const real3 arm, const Ladder b) {
  const Expansion e = expand(source, rank, arm, b);
  const real3 turned = applied(own.quadrupole, arm);
  const real first = real3_dot(own.dipole, arm), second = real3_dot(turned, arm);
  const bool has_both = own_rank == UP_TO_QUADRUPOLE && rank == UP_TO_QUADRUPOLE;
  // The energy, and the same one rung higher, which is the force along the arm.
  real energy[2];
  UNROLLED for (int n = 0; n < 2; ++n) {
    energy[n] = own.charge * e.g[n] - first * e.g[n + 1] + real3_dot(own.dipole, e.w[n + 1]);
    if (own_rank == UP_TO_QUADRUPOLE) energy[n] += second * e.g[n + 2] - 2 * real3_dot(turned, e.w[n + 2]);
    if (has_both) energy[n] += 2 * b.at[n + 2] * double_dot(own.quadrupole, source.quadrupole);
  }
  real3 force = real3_plus(sum_of(energy[1], arm, e.g[1], own.dipole), 1, sum_of(first, e.w[2], -own.charge, e.w[1]));
  if (rank == UP_TO_QUADRUPOLE) {
    const real3 lever =
        has_both ? sum_of(4 * b.at[3], turned, -2 * b.at[2], own.dipole) : real3_times(-2 * b.at[2], own.dipole);
    force = real3_plus(force, 1, applied(source.quadrupole, lever));
  }
  if (own_rank == UP_TO_QUADRUPOLE) {
    force = real3_plus(real3_plus(force, 2, applied(own.quadrupole, e.w[2])), -1,
                       sum_of(2 * e.g[2], turned, second, e.w[3]));
  }
  push->energy += energy[0];
  push->force = real3_plus(push->force, 1, force);
}

DEVICE real3 torque_on(const Multipole own, const Slopes slopes) {
  real3 torque = real3_cross(slopes.gradient, own.dipole);
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    torque = real3_plus(torque, 2, real3_cross(row_of(slopes.curvature, axis), row_of(own.quadrupole, axis)));
  }
  return torque;
}
