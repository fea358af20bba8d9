// These functions add steps of Brownian dynamics to a task; see kernels/ops/baths/brownian.cl. All quantities are in
// the host's units.
#pragma once

#include "lib/ops/baths/noise.h"

namespace mdaccel::ops {

#include "kernels/ops/baths/brownian.cl"

inline constexpr char brownian_file[] = "kernels/ops/baths/brownian.cl";

/// Describes overdamped motion, of a translation or a rotation. Along each axis, with the friction gamma and a random
/// number R of unit variance,
///   v = F / gamma + sqrt(2 kT / (gamma dt)) R
struct Diffusion {
  /// These are the factors on F and on the numbers as `distribution` gives them.
  Vec3 mobility, amplitude;
  double timestep;
  Distribution distribution;
  NoiseSource source;
};

/// Adds a draw from `stream`, and then an operation whose only parameter is a Response.
template <template <typename, typename, typename> class Parameters>
void diffuse(Task& task, const Diffusion& diffusion, NoiseStream stream, const Operation& operation) {
  draw(task, diffusion.distribution, diffusion.source, stream);
  task.add<Parameters>(operation, [&](auto& p) {
    store(diffusion.mobility, p.response.mobility);
    store(diffusion.amplitude, p.response.amplitude);
    p.response.time = diffusion.timestep;
  });
}

/// Sets the velocities, and moves the atoms by one step. The axes are the box's.
inline void diffuse_points(Task& task, const Diffusion& diffusion) {
  diffuse<DiffusePoint>(task, diffusion, NoiseStream::displacement,
                        {brownian_file, "diffuse_point", ATOM_FORCE, ATOM_POSITION | ATOM_VELOCITY});
}

/// Turns the dipoles by one step. The axes are the box's.
inline void diffuse_dipoles(Task& task, const Diffusion& diffusion) {
  diffuse<DiffuseDipole>(task, diffusion, NoiseStream::rotation,
                         {brownian_file, "diffuse_dipole", ATOM_TORQUE, ATOM_DIPOLE});
}

/// Sets the ellipsoids' velocities, and moves and turns them by one step. The axes are each body's own.
inline void diffuse_ellipsoids(Task& task, const Diffusion& translation, const Diffusion& rotation) {
  diffuse<DiffuseBody>(task, translation, NoiseStream::displacement,
                       {brownian_file, "diffuse_body", ATOM_FORCE | ATOM_ORIENTATION, ATOM_POSITION | ATOM_VELOCITY});
  diffuse<DiffuseOrientation>(task, rotation, NoiseStream::rotation,
                              {brownian_file, "diffuse_orientation", ATOM_TORQUE, ATOM_ORIENTATION});
}

/// Sets each dipole to the vector that is `in_body` in the frame of its ellipsoid.
inline void carry_dipoles(Task& task, const Vec3& in_body) {
  task.add<CarryDipole>({brownian_file, "carry_dipole", ATOM_ORIENTATION, ATOM_DIPOLE},
                        [&](auto& p) { store(in_body, p.in_body); });
}

}  // namespace mdaccel::ops
