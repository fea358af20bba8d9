// The two sums over the dihedral angles omega_kijl around a pair of carbons i, j:
//   pi^dh_ij = T_ij sum_k sum_l (1 - cos^2 omega) w'_ik w'_jl,  in the bond order
//   E^tors   = w_ij sum_k sum_l epsilon_kl (256/405 cos^10(omega / 2) - 1/10) w_ik w_jl
// LAMMPS also fades each term out where a bond angle is nearly straight, and omega loses its meaning.
#pragma once

#include "potentials/airebo/ledger.cl"
#include "potentials/airebo/side.cl"

enum { PI_DIHEDRAL, TORSION };

// An arm whose squared sine is less than this lies on the axis, as far as a real can tell.
#ifdef _DOUBLE_DOUBLE
#define LEAST_SINE_SQUARED (NEGLIGIBLE * NEGLIGIBLE)
#else
#define LEAST_SINE_SQUARED 1e-12f
#endif

// Describes an arm as seen along the axis. cos omega is the product of two wings' normals.
typedef struct {
  real3 normal;
  real cosine, inverse_sine;
  // The first is a function of the arm's length, and the second of its cosine.
  Dual weight, fade;
} Wing;

DEVICE Wing wing_of(const Network net, const int sum, const real3 axis, const Bond arm) {
  Wing wing;
  wing.cosine = real3_dot(axis, arm.direction);
  const real3 across = real3_plus(arm.direction, -wing.cosine, axis);
  const real sine_squared = real3_dot(across, across);
  const bool has_angle = sine_squared > LEAST_SINE_SQUARED;
  wing.inverse_sine = has_angle ? reciprocal_root(sine_squared) : 0;
  wing.normal = real3_times(wing.inverse_sine, across);
  wing.weight = sum == TORSION
                    ? arm.weight
                    : cosine_switch(net.p->pairs[CARBON + element_of(arm)].dihedral_weight, arm.length.value);
  wing.fade = make_dual(has_angle ? 1 : 0, 0);
  // This form of 1 + cos theta keeps its digits.
  if (wing.cosine < REAL(-0.9)) wing.fade = cubic_rise(net.p->straight, sine_squared * reciprocal(1 - wing.cosine));
  return wing;
}

// Returns the factor of a sum's term that depends on omega, and its slope with respect to cos omega.
DEVICE Dual profile_of(const Network net, const int sum, const Bond k, const Bond l, const real cosine) {
  if (sum == PI_DIHEDRAL) return make_dual(1 - cosine * cosine, -2 * cosine);
  const real epsilon = net.p->pairs[element_of(k) + element_of(l)].torsion;
  const real x = (1 + cosine) / 2, x_squared = x * x, leading = epsilon * (REAL(256.0) / 405) * x_squared * x_squared;
  return make_dual(leading * x - epsilon * REAL(0.1), REAL(2.5) * leading);
}

// Holds some terms of one arm k without that arm's own factors: their sum, and its gradient along k's normal.
typedef struct {
  real value;
  real3 turn;
} Twist;

// Returns the term of the arm k and one bond of the far side, which is 0 unless the four atoms differ.
DEVICE Twist twist_between(const Network net, const int sum, const int near_atom, const Bond k, const Wing wing,
                           const real3 far_axis, const Bond l) {
  Twist twist = {0, {0, 0, 0}};
  if (partner_of(l) == near_atom || partner_of(l) == partner_of(k)) return twist;
  const Wing other = wing_of(net, sum, far_axis, l);
  const real cosine = real3_dot(wing.normal, other.normal), weight = other.weight.value * other.fade.value;
  const Dual profile = profile_of(net, sum, k, l, cosine);
  twist.value = weight * profile.value;
  twist.turn = real3_times(weight * profile.slope, real3_plus(other.normal, -cosine, wing.normal));
  return twist;
}

// Returns pi^dh / T.
DEVICE real dihedral_sum(const Network net, const Side near, const Side far) {
  real sum = 0;
  for (int a = 0; a < near.count; ++a) {
    const Bond k = bond_at(net, near.atom, a);
    if (partner_of(k) == far.atom) continue;
    const Wing wing = wing_of(net, PI_DIHEDRAL, near.axis, k);
#pragma unroll 1
    for (int b = 0; b < far.count; ++b) {
      sum += wing.weight.value * wing.fade.value *
             twist_between(net, PI_DIHEDRAL, near.atom, k, wing, far.axis, bond_at(net, far.atom, b)).value;
    }
  }
  return sum;
}

// Holds one side's part of the gradient of some terms, and its half of their energy.
typedef struct {
  Pull pull;
  real energy;
} TwistPull;

// Completes a twist. `factor` multiplies the whole sum, and is a function of the pair's length.
DEVICE TwistPull twist_pull(const Side side, const Bond arm, const Wing wing, const Levers levers, const Dual factor,
                            const Twist twist) {
  const real own = wing.weight.value * wing.fade.value, scaled = factor.value * twist.value;
  const real lever = factor.value * own * wing.inverse_sine;
  TwistPull result;
  result.energy = own * scaled / 2;
  result.pull = pull_of(side, arm, levers, scaled * wing.weight.slope * wing.fade.value,
                        factor.slope * own * twist.value / 2, scaled * wing.weight.value * wing.fade.slope);
  result.pull.on_arm = real3_plus(result.pull.on_arm, lever * levers.inverse_arm, twist.turn);
  result.pull.on_axis = real3_plus(result.pull.on_axis, -lever * wing.cosine * levers.inverse_axis, twist.turn);
  return result;
}

// Returns the virial of a pull, with this energy. `length` is the pair's.
DEVICE Tally tally_of_pull(const Side side, const Bond arm, const real length, const Pull pull, const real energy) {
  Tally tally = tally_of(energy);
  add_virial(&tally, arm.length.value, arm.direction, pull.on_arm);
  add_virial(&tally, length, side.axis, pull.on_axis);
  return tally;
}

// Adds the near side's part of the gradient of all terms with the arm k to `pull`. The far atoms l get their quarters
// of its tally, and `share` gets the quarter that is due to each of the other three.
DEVICE void add_twists(Pull* pull, Tally* share, Ledger* ledger, const Network net, const int sum, const Side near,
                       const Side far, const Bond k, const Levers levers, const real length, const Dual factor) {
  const Wing wing = wing_of(net, sum, near.axis, k);
  Twist all = {0, {0, 0, 0}};
#pragma unroll 1
  for (int slot = 0; slot < far.count; ++slot) {
    const Bond l = bond_at(net, far.atom, slot);
    const Twist one = twist_between(net, sum, near.atom, k, wing, far.axis, l);
    all.value += one.value, all.turn = real3_plus(all.turn, 1, one.turn);
    if (!tallies_atoms(ledger) || partner_of(l) == near.atom) continue;
    const TwistPull part = twist_pull(near, k, wing, levers, factor, one);
    const Tally tally = tally_of_pull(near, k, length, part.pull, sum == TORSION ? part.energy : 0);
    hand_out(ledger, partner_of(l), REAL(0.25), tally);
    add_tally(share, REAL(0.25), tally);
  }
  const TwistPull whole = twist_pull(near, k, wing, levers, factor, all);
  pull->on_arm = real3_plus(pull->on_arm, 1, whole.pull.on_arm);
  pull->on_axis = real3_plus(pull->on_axis, 1, whole.pull.on_axis);
  if (sum == TORSION) ledger->total.energy += whole.energy;
}
