// The walls of fix wall/reflect/stochastic, whose equations are in lib/ops/stochastic_walls.h.
#pragma once

#include "kernels/ops/baths/noise.cl"
#include "kernels/ops/walls.cl"

SHARED_STRUCT(ReflectAtRandom) {
  coord place;
  // Divided by the mass, the first member gives the variance of a component of the velocity.
  accum thermal_energy, velocity[3], accommodation[3], diffuse_share;
  MEMBER(NoiseKey) key;
  int axis, inward, reverses_flight, padding;
};

#ifdef DEVICE

// Takes an atom that is behind the wall back to where it struck, and lets it fly on with a new velocity.
DEVICE void reflect_at_random(const ReflectAtRandom p, Atom* atom) {
  const accum height = height_over_wall(atom, p.place, p.axis, p.inward);
  if (!(height < 0)) return;
  const accum3 before = atom->velocity, flow = ACCUM3_OF(p.velocity), alpha = ACCUM3_OF(p.accommodation);
  const accum approach = component(before, p.axis), spread = sqrt(p.thermal_energy / atom->mass);
  const RandomWords words = random_words_for(atom, p.key);

  // The first two words serve the two directions along the wall.
  const accum first = gaussian_radius(words.a) * cospi(half_turns(words.b));
  const accum second = gaussian_radius(words.a) * sinpi(half_turns(words.b));
  const accum3 noise = make_accum3(first, p.axis == 0 ? first : second, p.axis == 2 ? first : second);
  const accum3 slip = add_scaled(before, -1, flow);
  const accum3 along = make_accum3((1 - alpha.x) * slip.x + sqrt(alpha.x * (2 - alpha.x)) * spread * noise.x,
                                   (1 - alpha.y) * slip.y + sqrt(alpha.y * (2 - alpha.y)) * spread * noise.y,
                                   (1 - alpha.z) * slip.z + sqrt(alpha.z * (2 - alpha.z)) * spread * noise.z);

  // The last word is an angle if the atom keeps some of its speed, and otherwise decides whether it is mirrored.
  const accum normal_alpha = component(alpha, p.axis);
  const accum kept = sqrt(1 - normal_alpha) * fabs(approach),
              drawn = sqrt(normal_alpha) * spread * gaussian_radius(words.c);
  const accum speed = hypot(kept + drawn * cospi(half_turns(words.d)), drawn * sinpi(half_turns(words.d)));
  const int direction = !p.reverses_flight ? p.inward : approach < 0 ? 1 : -1;
  const bool is_mirrored = centered_uniform(words.d) + ACCUM(0.5) > p.diffuse_share || p.diffuse_share <= 0;
  atom->velocity = is_mirrored
                       ? on_axes(1 << p.axis, scaled(-1, before), before)
                       : on_axes(1 << p.axis, along_axis(p.axis, direction * speed), add_scaled(flow, 1, along));
  atom->position = moved_by(atom->position, p.inward * height / approach, add_scaled(atom->velocity, -1, before));
}

#endif
