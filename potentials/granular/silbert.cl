// The contact laws of gran/hooke, gran/hooke/history and gran/hertz/history (Silbert et al., Phys. Rev. E 64, 051302
// (2001)). With the overlap delta, the reduced mass m and the reduced radius R,
//   F_n = h (k_n delta - m gamma_n v_n),  F_t = -h (k_t s + m gamma_t v_t),  |F_t| <= mu |F_n|
// where h is 1 for Hooke's law, and sqrt(delta R) for Hertz's.
#pragma once

SHARED_STRUCT(SilbertLaw) {
  real normal_stiffness, tangential_stiffness, normal_damping, tangential_damping, friction;
  int is_hertzian, limits_damping;
};

#ifdef DEVICE
#include "potentials/granular/friction.cl"

typedef SilbertLaw ContactLaw;

DEVICE real reach_of_contact(const SilbertLaw law, const real reduced_radius) { return 0; }

DEVICE ContactTerm contact_term(const SilbertLaw law, const Touch t, History* history) {
  const real h = law.is_hertzian ? sqrt(t.overlap * t.reduced_radius) : 1;
  real push =
      h * (law.normal_stiffness * t.overlap - t.reduced_mass * law.normal_damping * real3_dot(t.velocity, t.normal));
  if (law.limits_damping) push = fmax(push, REAL(0.0));
  const real3 v = sliding_velocity(t);
  const Slider slider = {h * law.tangential_stiffness, h * law.tangential_stiffness, law.friction * fabs(push),
                         real3_times(h * t.reduced_mass * law.tangential_damping, v)};
  const real3 friction = HISTORY_PARTS > 0 ? stretch_and_slide(slider, t, v, &history->sliding.vector)
                                           : slide_without_spring(slider.drag, slider.limit);
  const ContactTerm term = {real3_plus(friction, push, t.normal),
                            real3_times(-t.radius, real3_cross(t.normal, friction))};
  return term;
}
#endif
