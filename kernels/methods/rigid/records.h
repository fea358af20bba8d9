// What the host and the kernels share about rigid bodies. The equations are in lib/methods/rigid/. Vectors are in the
// box's frame unless they are said not to be, and units are the host's.
#pragma once

#include "kernels/methods/couplings.h"

BEGIN_SHARED

// Holds one body.
SHARED_STRUCT(RigidBody) {
  // The center of mass stays near the box. The anchor is where it was when the atoms were to be placed around it, which
  // under the bodies' own barostat is half way through the box's change.
  coord center[3], anchor[3];
  accum velocity[3], angular_momentum[3], omega[3], force[3], torque[3];
  // These are quaternions. Only the symplectic integrator keeps the second, the conjugate momentum of the first.
  accum orientation[4], conjugate_momentum[4];
  // A principal moment is 0 about the axis of a linear body.
  accum mass, inertia[3];
  // These count how often the center has been wrapped through each pair of faces.
  int image[3];
  // Bits 0 to 2 say along which axes the force acts, and bits 3 to 5 about which the torque does.
  int free_axes;
};

enum { MEMBER_IS_SPHERE = 1, MEMBER_IS_ELLIPSOID = 2, MEMBER_HAS_DIPOLE = 4, MEMBER_HAS_TORQUE = 8 };

// Ties an atom to its body. It consists of accums, so that it is a row of a field.
SHARED_STRUCT(BodyMember) {
  // These are the body's index, which is -1 for a free atom, and MEMBER_* bits.
  accum body, traits;
  // These three are in the body's frame: the atom's place, an ellipsoid's orientation, and a dipole's direction.
  accum offset[3], orientation[4], dipole[3];
};

enum { MOST_BODY_LINKS = 32, MOST_SUZUKI_WEIGHTS = 5 };

// Holds a Nose-Hoover chain of rigid bodies.
SHARED_STRUCT(BodyChain) {
  accum position[MOST_BODY_LINKS], velocity[MOST_BODY_LINKS], acceleration[MOST_BODY_LINKS], mass[MOST_BODY_LINKS];
  // The first link's mass is `weight` times that of the others, which is k T times the squared period.
  accum weight, period_squared;
  int links, padding;
};

enum { TRANSLATION_CHAIN, ROTATION_CHAIN, PISTON_CHAIN, BODY_CHAINS };

// Holds the thermostat and the barostat of fix rigid/nvt, rigid/npt or rigid/nph.
SHARED_STRUCT(BodyCouplings) {
  MEMBER(Gauge) gauge;
  MEMBER(BodyChain) chains[BODY_CHAINS];
  // A step is `loops` times these parts of it, which follow Yoshida and Suzuki.
  accum parts[MOST_SUZUKI_WEIGHTS];
  accum half_step, start, stop, target, degrees_of_freedom;
  // These are twice the kinetic energies of translation and rotation, in the units of m v v.
  accum motion[2];
  // An axis is not controlled if its squared period is 0.
  accum pressure_start[3], pressure_stop[3], pressure_target[3], pressure[3], hydrostatic_target;
  accum period_squared[3], strain[3], strain_rate[3], piston_mass[3];
  // This is the sum of the strain rates over the degrees of freedom.
  accum mtk_rate;
  // This is the sum of m v v over the temperature's atoms.
  accum measured[6];
  // The box changes in two halves, between which it has this lattice.
  MEMBER(BoxChange) changes[2];
  MEMBER(Lattice) halfway;
  int part_count, loops, controlled_axes, padding;
};

// These are the parameters of the kernels that work on bodies.
SHARED_STRUCT(BodyLaunch) {
  // These are dt, and dt / 2 in the unit that turns f / m into a velocity.
  accum timestep, half_kick;
  accum gravity[3];
  int bodies, slot, is_flat, image_words;
  // This says where in the Status the BodyCouplings lie, and is -1 if there are none.
  int couplings;
  // The sums over a body's atoms come in so many parts, one from each rank.
  int parts;
};

// Describes the bath of the keyword `langevin`.
SHARED_STRUCT(BodyBath) {
  MEMBER(RunProgress) run;
  // Multiplied by m v, the first gives the friction. Multiplied by sqrt(m T), the second gives the width of the noise.
  accum friction, noise;
  accum start, stop;
};

// Gives up to two changes of the box, which lie at these offsets in the Status, or else are `given` for the offset 0.
SHARED_STRUCT(BodyCarriage) {
  MEMBER(BoxChange) given;
  int offsets[2], count, padding;
};

SHARED_STRUCT(MoveWithBody) {
  accum per_half_kick;
  // This says where in the Status the lattice lies by which image flags count.
  int lattice;
  int image_words, is_flat, places_atoms, tallies, padding;
};
SHARED_STRUCT(TurnEllipsoidWithBody) { int places_atoms; };

SHARED_STRUCT(AdvanceBodyChains) { MEMBER(RunProgress) run; };
SHARED_STRUCT(PushBodyPiston) {
  MEMBER(RunProgress) run;
  // The host may have measured the pressure.
  accum pressure[3];
  int has_pressure, padding;
};

END_SHARED
