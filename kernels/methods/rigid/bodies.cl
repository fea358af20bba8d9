// Advances rigid bodies, with a thread for each. The host defines
//   SYMPLECTIC          whether the orientation advances with its conjugate momentum, and not by Richardson's method
//   SUMS, KICKS, BATH   whether finish_bodies finds the forces, applies them, and adds a Langevin bath's to them
#include "kernels/core/lanes.h"
#include "kernels/methods/growth.h"
#include "kernels/methods/rigid/wrench.h"
#include "kernels/ops/baths/noise.cl"

DEVICE accum3 each_times(const accum3 a, const accum3 b) { return make_accum3(a.x * b.x, a.y * b.y, a.z * b.z); }
DEVICE accum3 only_on(const int axes, const accum3 v) { return on_axes(axes, v, make_accum3(0, 0, 0)); }

DEVICE accum3 inverse_inertia_of(GLOBAL const RigidBody* body) {
  const accum3 moments = ACCUM3_OF(body->inertia);
  return make_accum3(moments.x != 0 ? 1 / moments.x : 0, moments.y != 0 ? 1 / moments.y : 0,
                     moments.z != 0 ? 1 / moments.z : 0);
}

// Holds what the couplings do: the factors on the velocity and the rotation in half a step, and the times for which a
// body drifts along each axis in a whole one.
typedef struct {
  accum3 velocity, drift;
  accum rotation;
} Factors;

DEVICE Factors factors_of(const BodyLaunch launch, GLOBAL const Status* status) {
  accum velocity[3] = {1, 1, 1}, drift[3] = {launch.timestep, launch.timestep, launch.timestep}, rotation = 1;
  if (launch.couplings >= 0) {
    GLOBAL const BodyCouplings* state = SCALARS_AT(const BodyCouplings, status, launch.couplings);
    const accum half_step = launch.timestep / 2;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      const accum strain = half_step * state->strain_rate[axis];
      velocity[axis] = growth(-half_step * (state->chains[TRANSLATION_CHAIN].velocity[0] + state->mtk_rate) - strain);
      drift[axis] *= growth(strain) * sinh_over_argument(strain);
    }
    rotation =
        growth(-half_step * (state->chains[ROTATION_CHAIN].velocity[0] + state->controlled_axes * state->mtk_rate));
  }
  const Factors factors = {ACCUM3_OF(velocity), ACCUM3_OF(drift), rotation};
  return factors;
}

// Turns a free body exactly about one of its principal axes, with `p` as the conjugate momentum of `q`.
// Miller, Eleftheriou, Pattnaik, Ndirango and Newns, J Chem Phys, 116, 8649 (2002).
DEVICE void turn_about_axis(const int axis, accum4* q, accum4* p, const accum3 inverse_inertia, const accum time) {
  const accum4 unit = make_quaternion(0, along_axis(axis, 1));
  const accum4 turned_q = quaternion_product(*q, unit), turned_p = quaternion_product(*p, unit);
  const accum angle = time * quaternion_dot(*p, turned_q) * component(inverse_inertia, axis) / 4;
  const accum cosine = cos(angle), sine = sin(angle);
  *q = quaternion_sum(cosine, *q, sine, turned_q);
  *p = quaternion_sum(cosine, *p, sine, turned_p);
}

// Returns the rate at which a torque changes the conjugate momentum.
DEVICE accum4 conjugate_force(const accum4 q, const accum3 torque) {
  return quaternion_product(q, make_quaternion(0, scaled(2, to_body_frame(q, torque))));
}

DEVICE accum3 angular_momentum_of(const accum4 q, const accum4 p) {
  const accum4 conjugate = make_quaternion(q.x, scaled(-1, vector_part(q)));
  return scaled(ACCUM(0.5), from_body_frame(q, vector_part(quaternion_product(conjugate, p))));
}

// Stores a body's motion, and returns twice its kinetic energies of translation and rotation in `motion`.
DEVICE void store_motion(GLOBAL RigidBody* body, const accum3 velocity, const accum3 angular_momentum,
                         const accum3 omega, accum* motion) {
  SET_VECTOR(body->velocity, velocity);
  SET_VECTOR(body->angular_momentum, angular_momentum);
  SET_VECTOR(body->omega, omega);
  motion[0] = body->mass * squared_length(velocity), motion[1] = dot_product(angular_momentum, omega);
}

// Takes the first half of a step: a kick, and the whole step's drift and turn.
KERNEL start_bodies(const BodyLaunch launch, GLOBAL RigidBody* bodies, GLOBAL accum* block_motions,
                    GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum motion[2] = {0, 0};
  if (thread_index() < launch.bodies && !is_halted(status, launch.slot)) {
    GLOBAL RigidBody* body = bodies + thread_index();
    const Factors factors = factors_of(launch, status);
    const accum3 force = only_on(body->free_axes, ACCUM3_OF(body->force));
    const accum3 torque = only_on(body->free_axes >> 3, ACCUM3_OF(body->torque));
    const accum3 inverse_inertia = inverse_inertia_of(body);
    const accum3 velocity =
        each_times(factors.velocity, add_scaled(ACCUM3_OF(body->velocity), launch.half_kick / body->mass, force));
    const coord3 center = moved_by(COORD3_OF(body->center), 1, each_times(factors.drift, velocity));
    accum4 q = QUATERNION_OF(body->orientation);
#if SYMPLECTIC
    accum4 p = quaternion_sum(factors.rotation, QUATERNION_OF(body->conjugate_momentum),
                              factors.rotation * launch.half_kick, conjugate_force(q, torque));
#pragma unroll
    for (int k = -2; k <= 2; ++k)
      turn_about_axis(k < 0 ? -k : k, &q, &p, inverse_inertia, launch.timestep / (k == 0 ? 1 : 2));
    const accum3 angular_momentum = angular_momentum_of(q, p), omega = omega_of(q, angular_momentum, inverse_inertia);
    SET_QUATERNION(body->conjugate_momentum, p);
#else
    const accum3 angular_momentum = add_scaled(ACCUM3_OF(body->angular_momentum), launch.half_kick, torque);
    const accum3 omega = turn_freely(&q, angular_momentum, inverse_inertia, launch.timestep);
#endif
    SET_VECTOR(body->center, center);
    SET_VECTOR(body->anchor, center);
    SET_QUATERNION(body->orientation, q);
    store_motion(body, velocity, angular_momentum, omega, motion);
  }
  REDUCE_BLOCK(motion, 2, 0, block_motions != 0, block_motions + block_index(), block_count(), scratch);
}

// Returns the friction and the noise of a Langevin bath. The torque has a part for each principal axis.
DEVICE Wrench wrench_of_bath(const BodyBath bath, NoiseKey key, GLOBAL const RigidBody* body, const uint turn) {
  const accum progress = (bath.run.wraps + (turn + bath.run.first)) * bath.run.inverse_length;
  const accum width = bath.noise * sqrt(bath.start + progress * (bath.stop - bath.start));
  accum3 noise[2];
#pragma unroll
  for (int k = 0; k < 2; ++k, ++key.stream) {
    // Atoms have the positive IDs.
    const RandomWords words = random_words_of(-1 - thread_index(), turn, key);
    noise[k] =
        scaled(width, make_accum3(centered_uniform(words.a), centered_uniform(words.b), centered_uniform(words.c)));
  }
  const accum4 q = QUATERNION_OF(body->orientation);
  const accum3 inertia = ACCUM3_OF(body->inertia), omega = to_body_frame(q, ACCUM3_OF(body->omega));
  const accum3 shaken = each_times(make_accum3(sqrt(inertia.x), sqrt(inertia.y), sqrt(inertia.z)), noise[1]);
  const Wrench wrench = {only_on(body->free_axes, add_scaled(scaled(sqrt(body->mass), noise[0]),
                                                             -bath.friction * body->mass, ACCUM3_OF(body->velocity))),
                         only_on(body->free_axes >> 3,
                                 from_body_frame(q, add_scaled(shaken, -bath.friction, each_times(inertia, omega))))};
  return wrench;
}

DEVICE void kick_body(const BodyLaunch launch, GLOBAL RigidBody* body, Wrench* wrench, accum* motion,
                      GLOBAL const Status* status) {
  const Factors factors = factors_of(launch, status);
  const accum4 q = QUATERNION_OF(body->orientation);
  accum3 velocity = each_times(factors.velocity, ACCUM3_OF(body->velocity));
  // As in LAMMPS, only the symplectic integrator shows the torque without its blocked parts, and only the other one
  // keeps a body in its plane.
#if SYMPLECTIC
  wrench->torque = only_on(body->free_axes >> 3, wrench->torque);
  const accum4 p = quaternion_sum(factors.rotation, QUATERNION_OF(body->conjugate_momentum), launch.half_kick,
                                  conjugate_force(q, wrench->torque));
  SET_QUATERNION(body->conjugate_momentum, p);
  const accum3 angular_momentum = angular_momentum_of(q, p);
#else
  accum3 angular_momentum = ACCUM3_OF(body->angular_momentum);
  if (launch.is_flat) {
    body->center[2] = velocity.z = wrench->force.z = 0;
    angular_momentum.x = angular_momentum.y = wrench->torque.x = wrench->torque.y = 0;
  }
  angular_momentum = add_scaled(angular_momentum, launch.half_kick, only_on(body->free_axes >> 3, wrench->torque));
#endif
  velocity = add_scaled(velocity, launch.half_kick / body->mass, only_on(body->free_axes, wrench->force));
  store_motion(body, velocity, angular_momentum, omega_of(q, angular_momentum, inverse_inertia_of(body)), motion);
}

// Finds the forces on the bodies and takes the second half of a step, or does either. The sums over atoms are `parts`,
// or if that is null are made here, from the atoms that `segments` lists as in sum_segments.
KERNEL finish_bodies(const BodyLaunch launch, const BodyBath bath, const NoiseKey key, GLOBAL RigidBody* bodies,
                     GLOBAL const Wrench* parts, GLOBAL const int2* segments, GLOBAL const int* listed,
                     GLOBAL const int* device_index, GLOBAL const coord3* positions, GLOBAL const accum3* forces,
                     GLOBAL const accum3* torques, GLOBAL const uint* image_flags, GLOBAL const BodyMember* members,
                     GLOBAL accum* block_motions, GLOBAL const Status* status) {
  LOCAL_ARRAY accum scratch[BLOCK_SIZE];
  accum motion[2] = {0, 0};
  const int index = thread_index();
  if (index < launch.bodies && !is_halted(status, launch.slot)) {
    GLOBAL RigidBody* body = bodies + index;
    Wrench wrench = {ACCUM3_OF(body->force), ACCUM3_OF(body->torque)};
    if (SUMS) {
      const MemberArrays arrays = {listed, device_index, positions, forces, torques, image_flags, members};
      wrench = parts ? no_wrench()
                     : wrench_of_members(segments[index].y, segments[index + 1].y, 1, body, arrays, launch.image_words,
                                         status);
      for (int part = 0; parts && part < launch.parts; ++part)
        wrench = wrench_sum(wrench, parts[(int64)part * launch.bodies + index]);
      if (BATH) wrench = wrench_sum(wrench, wrench_of_bath(bath, key, body, status->turns[launch.slot]));
      wrench.force = add_scaled(wrench.force, body->mass, ACCUM3_OF(launch.gravity));
    }
    if (KICKS) kick_body(launch, body, &wrench, motion, status);
    SET_VECTOR(body->force, wrench.force);
    SET_VECTOR(body->torque, wrench.torque);
  }
  REDUCE_BLOCK(motion, 2, 0, block_motions != 0, block_motions + block_index(), block_count(), scratch);
}
