// Coulomb friction as a spring and a dashpot in line with a slider (Cundall and Strack, Geotechnique 29, 47 (1979)):
//   F = -(k s + gamma v),  |F| <= limit
// While the slider slips, the stretch s is cut back to what gives that force.
#pragma once

#include "kernels/forces/contact/touch.h"

DEVICE bool is_stretched(const real3 s) { return s.x != 0 || s.y != 0 || s.z != 0; }

// Returns the part of a vector that lies across the normal.
DEVICE real3 across(const real3 v, const real3 normal) { return real3_plus(v, -real3_dot(v, normal), normal); }

// Describes a slider. `drag` is gamma v, and a slip finds the stretch from the force with `stiffness_in_slip`.
typedef struct {
  real stiffness, stiffness_in_slip, limit;
  real3 drag;
} Slider;

// Returns the force. As in LAMMPS, a spring that was not stretched lets go altogether if the dashpot alone would slip.
DEVICE real3 slide(const Slider slider, const bool was_stretched, real3* stretch) {
  const real3 trial = real3_times(-1, real3_plus(slider.drag, slider.stiffness, *stretch));
  const real size = sqrt(real3_dot(trial, trial));
  if (!(size > slider.limit)) return trial;
  if (!was_stretched) return make_real3(0, 0, 0);
  const real3 force = real3_times(slider.limit * reciprocal(size), trial);
  *stretch = real3_times(-reciprocal(slider.stiffness_in_slip), real3_plus(force, 1, slider.drag));
  return force;
}

// Does the same after adding a step's travel to the stretch and dropping its normal part, as Silbert et al. do.
DEVICE real3 stretch_and_slide(const Slider slider, const Touch t, const real3 velocity, real3* stretch) {
  if (t.advances) *stretch = real3_plus(*stretch, t.timestep, velocity);
  const bool was_stretched = is_stretched(*stretch);
  if (t.advances) *stretch = across(*stretch, t.normal);
  return slide(slider, was_stretched, stretch);
}

// Returns the force of a dashpot and a slider without a spring.
DEVICE real3 slide_without_spring(const real3 drag, const real limit) {
  const real size = sqrt(real3_dot(drag, drag));
  return real3_times(size > limit ? -limit * reciprocal(size) : -1, drag);
}
