// How operations and the host name the per-atom arrays; see lib/atoms/fields.h.
#pragma once

#include "kernels/core/shared.h"

BEGIN_SHARED

// These bits name the per-atom arrays that an operation uses.
enum {
  ATOM_POSITION = 1,
  ATOM_VELOCITY = 2,
  ATOM_FORCE = 4,
  ATOM_XHOLD = 8,
  ATOM_GROUPS = 16,
  ATOM_MASS = 32,
  ATOM_CHARGE = 64,
  ATOM_ID = 128,
  ATOM_IMAGE = 256,
  ATOM_TORQUE = 512,
  ATOM_OMEGA = 1024,
  ATOM_ANGULAR_MOMENTUM = 2048,
  ATOM_ORIENTATION = 4096,
  ATOM_DIPOLE = 8192,
  ATOM_RADIUS = 16384,
  ATOM_SEMIAXES = 32768,
};

END_SHARED
