// These functions return the values that expressions start from, in the host's units. Positions need doubles.
#pragma once

#include "lib/ops/motion.h"

namespace mdaccel::values {

inline Value3 position() {
  return {Value({"atom.position.x", {}, ATOM_POSITION}), Value({"atom.position.y", {}, ATOM_POSITION}),
          Value({"atom.position.z", {}, ATOM_POSITION})};
}

inline Value3 unwrapped_position() {
  return {Value({"atom.unwrapped.x", {}, 0, ops::unwrap}), Value({"atom.unwrapped.y", {}, 0, ops::unwrap}),
          Value({"atom.unwrapped.z", {}, 0, ops::unwrap})};
}

inline Value3 velocity() {
  return {Value({"atom.velocity.x", {}, ATOM_VELOCITY}), Value({"atom.velocity.y", {}, ATOM_VELOCITY}),
          Value({"atom.velocity.z", {}, ATOM_VELOCITY})};
}

/// Returns the velocity less the bias that the task's earlier operations have marked.
inline Value3 thermal_velocity() {
  return {Value({"thermal_velocity(&atom).x", {}, ATOM_VELOCITY}),
          Value({"thermal_velocity(&atom).y", {}, ATOM_VELOCITY}),
          Value({"thermal_velocity(&atom).z", {}, ATOM_VELOCITY})};
}

inline Value3 force() {
  return {Value({"atom.force.x", {}, ATOM_FORCE}), Value({"atom.force.y", {}, ATOM_FORCE}),
          Value({"atom.force.z", {}, ATOM_FORCE})};
}

inline Value mass() { return Value({"atom.mass", {}, ATOM_MASS}); }
inline Value charge() { return Value({"atom.charge", {}, ATOM_CHARGE}); }
inline Value radius() { return Value({"atom.radius", {}, ATOM_RADIUS}); }
inline Value id() { return Value({"atom.id", {}, ATOM_ID}); }
/// Returns the atom's type, from 1.
inline Value type() { return Value({"atom.type + 1"}); }

/// These two return the atom's entry in an array in the host's order, which has one accum or one int for each.
inline Value number_in(AtomArray& array) { return Value({"#[atom.host_index]", {}, 0, nullptr, &array}); }
inline Value integer_in(AtomArray& array) {
  return Value({"((GLOBAL const int*)#)[atom.host_index]", {}, 0, nullptr, &array});
}

/// Returns one column, from 0, of such an array with `width` accums for each atom.
inline Value number_in(AtomArray& array, int width, int column) {
  return Value({"#[(int64)atom.host_index * (int)%0 + (int)%1]", {width, column}, 0, nullptr, &array});
}

/// Does the same for a buffer that recorded work fills, and that outlives the launch.
inline Value number_in(const Buffer& rows, int width, int column) {
  return Value({"#[(int64)atom.host_index * (int)%0 + (int)%1]", {width, column}, 0, nullptr, nullptr, &rows});
}

/// Returns 1 for an atom in the group with this bit, and 0 for any other.
inline Value is_in_group(int bit) { return Value({"(atom.groups & (int)%0) != 0", {bit}, ATOM_GROUPS}); }
/// Returns 1 for an atom that passes the region's test which `add_test` adds to a task, and 0 for any other.
inline Value passes(std::function<void(Task&)> add_test) {
  return Value({"take_region_test(&atom)", {}, 0, std::move(add_test)});
}

/// Returns one of the accums that an operation on scalars leaves at `place`.
inline Value scalar_at(ScalarPlace place, int index) {
  return Value({"SCALARS_AT(const accum, status, (int)%0)[(int)%1]", {place.offset, index}, 0, [place](Task& task) {
                  task.read_scalars(place);
                }});
}

/// These three return the present box's corners, and its tilts as xy, xz, yz.
inline Value box_low(int axis) { return scalar_at(ScalarPlace::of_box(), axis); }
inline Value box_high(int axis) { return scalar_at(ScalarPlace::of_box(), 3 + axis); }
inline Value box_tilt(int index) { return scalar_at(ScalarPlace::of_box(), 6 + index); }

/// Returns `step`, the step that is being recorded, as an expression whose parameters stay the same from turn to turn.
inline Value running_step(const StatusMirror& status, std::int64_t step) {
  return Value({"status->turns[slot] + %0", {static_cast<double>(step - status.turn)}});
}

/// Says whether a check holds for each atom by itself, or for all alike.
enum class Checked { each_atom, all_alike };

/// Returns `value`, with a fault of `step` that gives `message` wherever `fails` is not 0.
inline Value unless(const Value& fails, const Value& value, Context& context, const std::string& message,
                    std::int64_t step, Checked checked) {
  return Value({"unless_failed(&atom, %0, %1, %2, %3, %4)",
                {value, fails, context.faults().index_of(message), static_cast<double>(step - context.status().step),
                 checked == Checked::each_atom ? 1 : 0},
                0,
                std::mem_fn(&Task::may_raise_faults)});
}

}  // namespace mdaccel::values
