// The contact law of pair_style granular and of the granular walls, which is put together from a model each for the
// normal force, its damping, sliding, rolling and twisting. With the overlap delta, the reduced mass m, the reduced
// radius R and the contact's radius a, which is sqrt(delta R) but for JKR, the elastic normal force F is
//   Hooke   k delta
//   Hertz   k a delta
//   DMT     k a delta - 4 pi gamma R                 Derjaguin et al., J. Colloid Interface Sci. 53, 314 (1975)
//   JKR     k a^3 / R - 4 sqrt(pi gamma E a^3)       Johnson et al., Proc. R. Soc. Lond. A 324, 301 (1971)
// where k is 4 E / 3 for the last two. Sliding and rolling follow Luding, Granular Matter 10, 235 (2008), and Thornton
// et al., Powder Technol. 233, 30 (2013). Twisting follows Marshall, J. Comput. Phys. 228, 1541 (2009).
#pragma once

enum { NORMAL_HOOKE, NORMAL_HERTZ, NORMAL_DMT, NORMAL_JKR };
// The normal force gains -eta v_n, where eta is the coefficient times 1, m, m a or sqrt(m F / delta).
enum { DAMPING_VELOCITY, DAMPING_MASS_VELOCITY, DAMPING_VISCOELASTIC, DAMPING_TSUJI };
// These bits describe the spring for sliding.
enum {
  HAS_SPRING = 1,
  // Its stiffness is the coefficient times a.
  SPRING_GROWS_WITH_CONTACT = 2,
  // The history holds the spring's force in place of its stretch.
  SPRING_KEEPS_FORCE = 4,
  // The history shrinks with the contact.
  SPRING_RESCALES = 8,
  // It advances as in Silbert's law.
  SPRING_IS_CLASSIC = 16,
};
enum { TWISTING_NONE, TWISTING_SDS, TWISTING_MARSHALL };

// For sliding, the damping is a multiple of the normal one.
SHARED_STRUCT(Resistance) { real stiffness, damping, friction; };

SHARED_STRUCT(GranularLaw) {
  real stiffness, damping;
  // These two are gamma, and sqrt(4 pi gamma / E).
  real cohesion, adhesion;
  MEMBER(Resistance) sliding, rolling, twisting;
  int normal_model, damping_model, spring, rolls, twisting_model, limits_damping;
};

#ifdef DEVICE
#include "potentials/granular/friction.cl"

typedef GranularLaw ContactLaw;

// A JKR contact holds until the pull is at its strongest, at the gap (3 pi^2 gamma^2 R / (16 E^2))^(1/3).
DEVICE real reach_of_contact(const GranularLaw law, const real reduced_radius) {
  if (law.normal_model != NORMAL_JKR) return 0;
  return law.adhesion * cbrt(REAL(3.0) / 256 * law.adhesion * reduced_radius);
}

// Returns the radius a of a JKR contact, for which delta = a^2 / R - adhesion sqrt(a). That is a convex quartic in
// sqrt(a), so Newton's method falls to the larger root from any start above it.
DEVICE real jkr_radius(const real adhesion, const Touch t) {
  const real slope = adhesion * t.reduced_radius, offset = t.overlap * t.reduced_radius;
  real s = sqrt(sqrt(fmax(offset, REAL(0.0)))) + cbrt(slope);
#pragma unroll 1
  for (int steps_left = 30; steps_left > 0; --steps_left) {
    const real cube = s * s * s, next = (3 * cube * s + offset) / (4 * cube - slope);
    if (!(next < s)) break;
    s = next;
  }
  return s * s;
}

// Holds what the normal models find. The critical force is the one that limits friction.
typedef struct {
  real contact_radius, force, viscosity, critical_force;
} NormalLoad;

DEVICE NormalLoad normal_load(const GranularLaw law, const Touch t) {
  const int model = law.normal_model;
  const real a = model == NORMAL_JKR ? jkr_radius(law.adhesion, t) : sqrt(t.overlap * t.reduced_radius);
  const real pull_off = (model == NORMAL_JKR ? 3 : 4) * PI * law.cohesion * t.reduced_radius;
  real elastic = law.stiffness * (model == NORMAL_HOOKE ? 1 : a) * t.overlap;
  if (model == NORMAL_DMT) elastic -= pull_off;
  if (model == NORMAL_JKR) elastic = law.stiffness * a * (t.overlap - law.adhesion * sqrt(a) / 2);

  NormalLoad load = {a, 0, law.damping, 0};
  if (law.damping_model == DAMPING_TSUJI) {
    load.viscosity *= t.overlap > 0 ? sqrt(t.reduced_mass * fmax(elastic / t.overlap, REAL(0.0))) : 0;
  } else if (law.damping_model != DAMPING_VELOCITY) {
    load.viscosity *= t.reduced_mass * (law.damping_model == DAMPING_VISCOELASTIC ? a : 1);
  }
  load.force = elastic - load.viscosity * real3_dot(t.velocity, t.normal);
  if (law.limits_damping) load.force = fmax(load.force, REAL(0.0));
  load.critical_force = fabs(model >= NORMAL_DMT ? elastic + 2 * pull_off : load.force);
  return load;
}

// Turns a stretch back across the normal, and keeps its length. LAMMPS leaves one whose normal force is negligible.
DEVICE real3 turned_across(const real3 stretch, const real3 normal, const Slider slider) {
  const real along = real3_dot(stretch, normal);
  if (!(fabs(along * slider.stiffness) > REAL(1e-10) * slider.limit)) return stretch;
  // In this form the factor is exactly 1 for a small turn, so that its rounding does not add up over the steps.
  const real kept = 1 - along * along / real3_dot(stretch, stretch);
  return real3_times(kept > 0 ? 1 / sqrt(kept) : 0, across(stretch, normal));
}

// Returns the force of a slider whose stretch turns with the contact, and then grows at `rate`.
DEVICE real3 turn_and_slide(const Slider slider, const Touch t, const real3 rate, real3* stretch) {
  if (t.advances) *stretch = real3_plus(turned_across(*stretch, t.normal, slider), t.timestep, rate);
  return slide(slider, is_stretched(*stretch), stretch);
}

DEVICE real3 sliding_force(const GranularLaw law, const Touch t, const NormalLoad load, HistoryPart* history) {
  const real3 v = sliding_velocity(t);
  const real stiffness = law.sliding.stiffness * (law.spring & SPRING_GROWS_WITH_CONTACT ? load.contact_radius : 1);
  Slider slider = {stiffness, stiffness, law.sliding.friction * load.critical_force,
                   real3_times(law.sliding.damping * load.viscosity, v)};
  if (!(law.spring & HAS_SPRING)) return slide_without_spring(slider.drag, slider.limit);
  if (law.spring & SPRING_IS_CLASSIC) {
    // LAMMPS leaves out the contact's radius here.
    slider.stiffness_in_slip = law.sliding.stiffness;
    return stretch_and_slide(slider, t, v, &history->vector);
  }
  if (law.spring & SPRING_RESCALES) {
    if (load.contact_radius < history->scalar)
      history->vector = real3_times(load.contact_radius / history->scalar, history->vector);
    if (t.advances) history->scalar = load.contact_radius;
  }
  const bool keeps_force = law.spring & SPRING_KEEPS_FORCE;
  if (keeps_force) slider.stiffness = slider.stiffness_in_slip = -1;
  return turn_and_slide(slider, t, real3_times(keeps_force ? -stiffness : 1, v), &history->vector);
}

DEVICE real3 rolling_torque(const Resistance rolling, const Touch t, const NormalLoad load, real3* history) {
  const real3 v = real3_times(t.reduced_radius, real3_cross(t.omega, t.normal));
  const Slider slider = {rolling.stiffness, rolling.stiffness, rolling.friction * load.critical_force,
                         real3_times(rolling.damping, v)};
  real3 stretch = *history;
  const real3 force = turn_and_slide(slider, t, v, &stretch);
  if (t.advances) *history = stretch;
  return real3_times(t.reduced_radius, real3_cross(t.normal, force));
}

// Returns the torque about the normal. Marshall derives the coefficients from those of sliding.
DEVICE real twisting_torque(const GranularLaw law, const Touch t, const NormalLoad load, real* angle) {
  Resistance own = law.twisting;
  if (law.twisting_model == TWISTING_MARSHALL) {
    const real a = load.contact_radius;
    own.stiffness = law.sliding.stiffness * a * a / 2;
    own.damping = law.sliding.damping * load.viscosity * a * a / 2;
    own.friction = 2 * law.sliding.friction * a / 3;
  }
  const real rate = real3_dot(t.omega, t.normal), limit = own.friction * load.critical_force;
  if (t.advances) *angle += rate * t.timestep;
  const real trial = -own.stiffness * *angle - own.damping * rate;
  if (!(fabs(trial) > limit)) return trial;
  const real torque = rate > 0 ? -limit : rate < 0 ? limit : 0;
  *angle = -(torque + own.damping * rate) / own.stiffness;
  return torque;
}

DEVICE ContactTerm contact_term(const GranularLaw law, const Touch t, History* history) {
  const NormalLoad load = normal_load(law, t);
  const real3 friction = sliding_force(law, t, load, &history->sliding);
  const real arm = t.is_wall ? t.radius : t.radius - t.overlap / 2;
  ContactTerm term = {real3_plus(friction, load.force, t.normal), real3_times(-arm, real3_cross(t.normal, friction))};
  if (law.rolls)
    term.torque = real3_plus(term.torque, 1, rolling_torque(law.rolling, t, load, &history->turning.vector));
  if (law.twisting_model != TWISTING_NONE)
    term.torque = real3_plus(term.torque, twisting_torque(law, t, load, &history->turning.scalar), t.normal);
  return term;
}
#endif
