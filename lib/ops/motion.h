// These functions add changes of position and velocity to a task; see kernels/ops/motion.cl. All quantities are in the
// host's units.
#pragma once

#include "kernels/ops/records.h"
#include "lib/domain/box_geometry.h"
#include "lib/ops/task.h"

namespace mdaccel::ops {

#include "kernels/ops/motion.cl"

inline constexpr char motion_file[] = "kernels/ops/motion.cl";

/// Applies the image flags to the positions, for the task's later operations. The stored positions do not change.
inline void unwrap(Task& task) {
  task.add({motion_file, "unwrap", ATOM_POSITION | ATOM_IMAGE});
  task.read_scalars(ScalarPlace::of_box());
}

/// Advances velocities by v += time f / m. `time` includes the conversion of units, as LAMMPS's dtf does.
inline void kick(Task& task, double time) {
  task.add<Kick>({motion_file, "kick", ATOM_FORCE | ATOM_MASS, ATOM_VELOCITY}, [&](auto& p) { p.time = time; });
}

/// Advances positions by x += time v.
inline void drift(Task& task, double time) {
  task.add<Drift>({motion_file, "drift", ATOM_VELOCITY, ATOM_POSITION}, [&](auto& p) { p.time = time; });
}

/// Caps the squared speed at `squared`, as fix nve/limit does. The int in `counter` counts the atoms that are slowed.
inline void limit_speed(Task& task, double squared, const Buffer& counter) {
  task.add<LimitSpeed>({motion_file, "limit_speed", 0, ATOM_VELOCITY, {}, &counter},
                       [&](auto& p) { p.squared = squared; });
}

/// Scales the thermal velocity by `factor`, and leaves the bias as it is.
inline void scale_velocity(Task& task, const Value& factor) {
  task.add<ScaleVelocity>({motion_file, "scale_velocity", 0, ATOM_VELOCITY},
                          [&](auto& p) { task.store_value(factor, p.factor); });
}

/// Multiplies the thermal velocity by `matrix`, and leaves the bias as it is.
inline void map_velocity(Task& task, const BoxMatrix& matrix) {
  task.add<MapVelocity>({motion_file, "map_velocity", 0, ATOM_VELOCITY}, [&](auto& p) { store(matrix, p.matrix); });
}

/// Advances velocities over a time that lies in the Status.
inline void kick(Task& task, ScalarPlace time) {
  task.add<KickBy>({motion_file, "kick_by", ATOM_FORCE | ATOM_MASS, ATOM_VELOCITY},
                   [&](auto& p) { p.offset = task.read_scalars(time); });
}

/// Advances positions over a time that lies in the Status.
inline void drift(Task& task, ScalarPlace time) {
  task.add<DriftBy>({motion_file, "drift_by", ATOM_VELOCITY, ATOM_POSITION},
                    [&](auto& p) { p.offset = task.read_scalars(time); });
}

/// Scales the thermal velocity by a factor that lies in the Status.
inline void scale_velocity(Task& task, ScalarPlace factor) {
  task.add<ScaleVelocityBy>({motion_file, "scale_velocity_by", 0, ATOM_VELOCITY},
                            [&](auto& p) { p.offset = task.read_scalars(factor); });
}

/// Multiplies the thermal velocity by a matrix that lies in the Status.
inline void map_velocity(Task& task, ScalarPlace matrix) {
  task.add<MapVelocityBy>({motion_file, "map_velocity_by", 0, ATOM_VELOCITY},
                          [&](auto& p) { p.offset = task.read_scalars(matrix); });
}

/// Adds `matrix` times the bias to the velocity.
inline void add_mapped_bias(Task& task, const BoxMatrix& matrix) {
  task.add<AddMappedBias>({motion_file, "add_mapped_bias", 0, ATOM_VELOCITY},
                          [&](auto& p) { store(matrix, p.matrix); });
}

/// Adds the same velocity to every atom.
inline void add_velocity(Task& task, const Value3& velocity) {
  task.add<AddVelocity>({motion_file, "add_velocity", 0, ATOM_VELOCITY},
                        [&](auto& p) { task.store_value(velocity, p.velocity); });
}

/// Adds the velocity of a rigid rotation about `center`, at the unwrapped positions.
inline void add_rotation(Task& task, const Value3& center, const Value3& angular_velocity) {
  unwrap(task);
  task.add<AddRotation>({motion_file, "add_rotation", 0, ATOM_VELOCITY}, [&](auto& p) {
    task.store_value(center, p.center);
    task.store_value(angular_velocity, p.angular_velocity);
  });
}

/// Moves every atom by `shift`.
inline void translate(Task& task, const Value3& shift) {
  task.add<Translate>({motion_file, "translate", 0, ATOM_POSITION}, [&](auto& p) { task.store_value(shift, p.shift); });
}

/// Moves atoms with the box, so that their fractional coordinates stay the same.
inline void follow_box(Task& task, const Box& from, const Box& to) {
  task.add<Strain>({motion_file, "strain", 0, ATOM_POSITION}, [&](auto& p) {
    task.store_point(from.low, p.origin);
    store(strain_between(from, to), p.matrix);
  });
  translate(task, {to.low[0] - from.low[0], to.low[1] - from.low[1], to.low[2] - from.low[2]});
}

/// Moves atoms with the box, as a BoxChange in the Status says.
inline void follow_box(Task& task, ScalarPlace change) {
  task.add<FollowBoxChange>({motion_file, "follow_box_change", 0, ATOM_POSITION},
                            [&](auto& p) { p.offset = task.read_scalars(change); });
}

/// Holds a position, measured from some origin, and then a velocity.
using Phase = std::array<double, 6>;

/// Applies an affine `map` from Phase to Phase to every atom. The host finds its matrix by probing it at `sizes`, which
/// are typical values of the six numbers.
template <typename Map>
void map_phase(Task& task, const Vec3& origin, const Phase& sizes, const Map& map) {
  const Phase at_origin = map(Phase{});
  task.add<MapPhase>({motion_file, "map_phase", 0, ATOM_POSITION | ATOM_VELOCITY}, [&](auto& p) {
    task.store_point(origin, p.origin);
    for (int column = 0; column < 6; ++column) {
      Phase probe{};
      probe[column] = sizes[column];
      const Phase image = map(probe);
      for (int row = 0; row < 6; ++row)
        p.change[row][column] = (image[row] - at_origin[row] - probe[row]) / sizes[column];
      p.change[column][6] = at_origin[column];
    }
  });
}

/// Zeroes the z components of velocities and forces, as fix enforce2d does.
inline void flatten(Task& task) { task.add({motion_file, "flatten", 0, ATOM_VELOCITY | ATOM_FORCE}); }

}  // namespace mdaccel::ops
