// These functions add walls for grains to a task; see walls.cl. All quantities are in the host's units.
#pragma once

#include <string>

#include "lib/ops/regions/region.h"
#include "potentials/granular/laws.h"

namespace mdaccel::granular {

#include "potentials/granular/walls.cl"

inline constexpr char walls_file[] = "potentials/granular/walls.cl";
inline constexpr unsigned grain_arrays = ATOM_POSITION | ATOM_VELOCITY | ATOM_OMEGA | ATOM_MASS | ATOM_RADIUS;

/// Describes what a wall is made of. Each of its contacts has a history of `width` numbers.
struct WallMaterial {
  Granular law;
  HistoryColumns columns;
  int width;
  double timestep;

  template <typename Wall>
  void store(Wall& p) const {
    law.store(p.law);
    std::copy(columns.begin(), columns.end(), p.columns);
    p.width = width;
    p.timestep = timestep;
  }
};

/// Describes two planes across an axis, or a cylinder. `shape` is that axis, or Z_CYLINDER.
struct SimpleWall {
  int shape;
  double low;
  double high;
  double cylinder_radius;
  Vec3 velocity;
};

/// Describes a region as a wall, whose points move at velocity + omega x (x - pivot).
struct RegionWall {
  ops::Region region;
  Vec3 velocity{};
  Vec3 omega{};
  Vec3 pivot{};
  /// A grain with more contacts than this ends the run with `message`.
  int most_contacts = 1;
  std::string message = {};
};

/// Returns how many numbers each atom has for its histories with a region: their count, and then for each the ID of
/// its face and the history.
inline int region_row_width(int most_contacts, int width) { return width > 0 ? 1 + most_contacts * (1 + width) : 0; }

inline void use_history_row(Task& task, AtomArray& histories, int width) {
  task.add<UseHistoryRow>({walls_file, "use_history_row", 0, 0, {}, {histories, Access::modify}},
                          [&](auto& p) { p.width = width; });
}

/// Adds the force and torque of a simple wall. `histories` has one history for each atom.
inline void touch_wall(Task& task, const SimpleWall& wall, const WallMaterial& material, AtomArray& histories) {
  use_history_row(task, histories, material.width);
  task.add<TouchWall>({walls_file, "touch_wall", grain_arrays, ATOM_FORCE | ATOM_TORQUE}, [&](auto& p) {
    material.store(p.wall);
    task.store_place(wall.low, p.low);
    task.store_place(wall.high, p.high);
    p.cylinder_radius = wall.cylinder_radius;
    store(wall.velocity, p.velocity);
    p.shape = wall.shape;
  });
}

/// Adds the forces and torques of a region's surface. It may have no ellipsoid, and no compound that faces outwards.
inline void touch_region(Task& task, const RegionWall& wall, const WallMaterial& material, AtomArray& histories) {
  const ConstantTables::Place table = ops::test_region_by_table(task, wall.region);
  use_history_row(task, histories, region_row_width(wall.most_contacts, material.width));
  task.may_raise_faults();
  task.add<TouchRegion>(
      {walls_file, "touch_region", grain_arrays, ATOM_FORCE | ATOM_TORQUE, {}, OwnArray(table.buffer)}, [&](auto& p) {
        material.store(p.wall);
        task.store_point(wall.pivot, p.pivot);
        store(wall.velocity, p.velocity);
        store(wall.omega, p.omega);
        p.offset = table.offset;
        p.most_contacts = wall.most_contacts;
        p.message = task.context().faults().index_of(wall.message);
      });
}

/// Stores eight numbers on each atom's last contact with the task's wall, which are 0 if it has none.
inline void keep_wall_contact(Task& task, AtomArray& rows) {
  task.add({walls_file, "keep_wall_contact", ATOM_POSITION | ATOM_RADIUS, 0, {}, {rows, Access::modify}});
}

}  // namespace mdaccel::granular
