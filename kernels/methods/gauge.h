// Temperature and pressure from the sums over atoms, as compute temp and compute pressure give them.
#pragma once

#include "kernels/methods/couplings.h"
#include "kernels/ops/scene.h"

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); ++k)

// Returns the temperature of a sum of m v v.
DEVICE accum temperature_of(LOCAL const Gauge* gauge, LOCAL const accum* kinetic) {
  const accum twice_energy = gauge->energy_unit * (kinetic[0] + kinetic[1] + kinetic[2]);
  return gauge->degrees_of_freedom > 0 ? twice_energy * inverse_of(gauge->degrees_of_freedom * gauge->boltzmann) : 0;
}

// Returns the volume, which is an area in two dimensions.
DEVICE accum volume_of(LOCAL const Gauge* gauge, const accum* edges) {
  return edges[0] * edges[1] * (gauge->dimensions == 3 ? edges[2] : 1);
}

// Stores the pressure tensor, with the diagonal averaged over the coupled axes.
DEVICE void find_pressure(accum* pressure, LOCAL const Gauge* gauge, LOCAL const accum* kinetic,
                          LOCAL const accum* virial, const accum volume) {
  const accum per_volume = inverse_of(volume);
  accum tensor[6];
  EACH(k, 6) {
    const accum tail = k < 3 ? gauge->tail * per_volume : 0;
    pressure[k] = tensor[k] = (gauge->energy_unit * kinetic[k] + virial[k] + tail) * per_volume * gauge->pressure_unit;
  }
  EACH(axis, 3) {
    const int bits = gauge->coupled_axes[axis], count = popcount((uint)bits & 7);
    accum sum = (bits & 1 ? tensor[0] : 0) + (bits & 2 ? tensor[1] : 0);
    if (bits & 4 && gauge->dimensions == 3) sum += tensor[2];
    if (bits & COUNTS_MOTION_ACROSS) sum += gauge->energy_unit * kinetic[2] * per_volume * gauge->pressure_unit;
    pressure[axis] = sum * (count == 3 ? ACCUM(1.0) / 3 : count == 2 ? ACCUM(0.5) : 1);
  }
}

// Scales the box along one axis about a point.
DEVICE void dilate(BoxBounds* box, const int axis, const coord point, const accum factor) {
  box->low[axis] = point + to_coord(to_length(box->low[axis] - point) * factor);
  box->high[axis] = point + to_coord(to_length(box->high[axis] - point) * factor);
}
