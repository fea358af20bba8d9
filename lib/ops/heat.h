// These functions add the operations of heat sources to a task; see kernels/ops/heat.cl.
#pragma once

#include <variant>

#include "kernels/ops/heat_records.h"
#include "lib/ops/selection.h"
#include "lib/ops/sums.h"

namespace mdaccel::ops {

#include "kernels/ops/heat.cl"

inline constexpr char heat_file[] = "kernels/ops/heat.cl";

/// Holds a Heating, or the place where an operation on scalars leaves it.
using HeatingSource = std::variant<Heating<double, double, double>, ScalarPlace>;

/// Says whether adding heat also corrects the positions, as eHEX does.
enum class HeatMoves { no, yes };

/// Adds the sums from HEAT_MOMENTUM on. Those from HEAT_FORCE on are left out unless the heat moves the atoms.
inline void sum_reservoir(Task& task, HeatMoves moves) {
  sum_momentum(task);
  task.add({heat_file, "sum_motion_and_mass", ATOM_VELOCITY | ATOM_MASS, 0, sums(2)});
  if (moves == HeatMoves::no) return;
  sum_force(task);
  task.add({heat_file, "sum_power_of_forces", ATOM_VELOCITY | ATOM_FORCE, 0, sums(1)});
}

/// Applies a Heating to the selected atoms.
inline void add_heat(Task& task, const HeatingSource& source, HeatMoves moves) {
  const auto fill = [&](auto& p) {
    const auto* place = std::get_if<ScalarPlace>(&source);
    p.offset = place != nullptr ? task.read_scalars(*place) : -1;
    if (place != nullptr) return;
    const auto& given = std::get<0>(source);
    p.given.scale = given.scale;
    p.given.by_velocity = given.by_velocity;
    p.given.by_acceleration = given.by_acceleration;
    std::copy_n(given.velocity, 3, p.given.velocity);
    std::copy_n(given.acceleration, 3, p.given.acceleration);
  };
  if (moves == HeatMoves::no) return task.add<AddHeat>({heat_file, "add_heat", 0, ATOM_VELOCITY}, fill);
  task.add<AddHeatAndMove>({heat_file, "add_heat_and_move", ATOM_FORCE | ATOM_MASS, ATOM_POSITION | ATOM_VELOCITY},
                           [&](auto& p) { fill(p.heat); });
}

/// Limits the rest of the task to the atoms whose cluster, if any, ShakeConstraints::find_centers_of_mass has not left
/// out.
inline void select_whole_clusters(Task& task, const Buffer& centers) {
  task.add({heat_file, "select_whole_clusters", 0, 0, {}, &centers});
}

/// Limits the rest of the task to the atoms that pass the test which `add_test` adds. It is applied to each position
/// wrapped into the box or, given `centers`, to the wrapped center of mass of the atom's cluster.
template <typename AddTest>
void select_wrapped_inside(Task& task, const Buffer* centers, const AddTest& add_test) {
  task.add({heat_file, "keep_position", ATOM_POSITION});
  if (centers != nullptr) task.add({heat_file, "stand_at_center", 0, 0, {}, centers});
  task.add({heat_file, "stand_in_box"});
  task.read_scalars(ScalarPlace::of_box());
  add_test();
  task.add({heat_file, "restore_position"});
  select_inside(task);
}

}  // namespace mdaccel::ops
