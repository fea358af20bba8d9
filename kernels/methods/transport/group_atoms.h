// How the kernels that sort a group's atoms by their place read them; see lib/methods/transport/group_launch.h.
#pragma once

#include "kernels/atoms/postype.h"
#include "kernels/core/lanes.h"
#include "kernels/domain/box_state.h"
#include "kernels/methods/transport/records.h"

DEVICE bool is_in_group(const GroupLaunch launch, const int host, GLOBAL const int* groups) {
  return launch.group_bits == 0 || (groups[host] & launch.group_bits) != 0;
}

DEVICE accum mass_at(const GroupLaunch launch, const int i, const int host, GLOBAL const PosType* postypes,
                     GLOBAL const accum* masses) {
  return masses[launch.mass_is_per_atom ? host : type_of(postypes[i])];
}

// Returns a position's coordinate on an axis. If that is periodic, it is moved by at most one box length into the box.
DEVICE coord wrapped_along(const coord3 position, const int axis, const bool is_periodic, GLOBAL const BoxBounds* box) {
  const coord place = axis == 0 ? position.x : axis == 1 ? position.y : position.z;
  const coord low = box->low[axis], high = box->high[axis];
  return !is_periodic ? place : place < low ? place + (high - low) : place >= high ? place - (high - low) : place;
}
