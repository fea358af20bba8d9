// What the host and the kernels share about thermostats and barostats that advance on the device. The equations are in
// lib/methods/nose_hoover.h and couplings.h. Tensors and matrices are xx, yy, zz, xy, xz, yz, and units are the host's.
#pragma once

#include "kernels/domain/records.h"
#include "kernels/ops/records.h"

BEGIN_SHARED

enum {
  MOST_LINKS = 10,
  // Among a Gauge's coupled axes, this adds the kinetic energy along z. An isotropic pressure in 2d has that.
  COUNTS_MOTION_ACROSS = 8,
};

// Says how sums of m v v and of the virial become a temperature and a pressure.
SHARED_STRUCT(Gauge) {
  // Multiplied by m v v, this gives an energy. Multiplied by energy over volume, the next gives a pressure.
  accum energy_unit, pressure_unit;
  accum boltzmann, degrees_of_freedom;
  // Divided by the volume, this is the tail correction of the virial's diagonal.
  accum tail;
  int dimensions;
  // Each axis takes the mean pressure of the axes whose bits are set.
  int coupled_axes[3];
};

// Holds a Nose-Hoover chain.
SHARED_STRUCT(Chain) {
  accum position[MOST_LINKS], velocity[MOST_LINKS], acceleration[MOST_LINKS];
  accum mass[MOST_LINKS], inverse_mass[MOST_LINKS];
  // This is scratch memory.
  accum damping[MOST_LINKS];
  // Half a step is taken in `loops` parts of the length `time`.
  accum time, drag;
  int links, loops;
};

// Holds the barostat of Martyna, Tobias and Klein.
SHARED_STRUCT(Piston) {
  accum start[6], stop[6], target[6], hydrostatic_target;
  // The masses are 0 for the strains that are not controlled.
  accum strain[6], strain_rate[6], mass[6], inverse_mass[6];
  // The reference box defines the strain energy of a target that is not hydrostatic.
  accum reference_volume, reference_inverse[6], sigma[6];
  accum fixed_point[3];
  // Its chain aims at this, which takes over the thermostat's target only after the chains' first half step.
  accum temperature;
  // The first is 1 / (N times the controlled axes), or 0 for Hoover's barostat.
  accum mtk_weight, per_axis, degrees_of_freedom, drag;
  accum steps_between_references;
  // This has a bit for each tilt, from xy on, that is scaled with the box.
  int scaled_tilts;
  int is_isotropic, is_triclinic, is_deviatoric;
};

// Holds all of fix nvt, npt or nph.
SHARED_STRUCT(NoseHooverScalars) {
  MEMBER(Gauge) gauge;
  MEMBER(Chain) thermostat, barostat;
  MEMBER(Piston) piston;
  accum half_step, start, stop, period_squared;
  accum temperature, target;
  // These are sums of m v v: as last measured, and at present for the atoms that the fix moves and for the others.
  accum measured[6], moved[6], still[6];
  // The second is the part of the first that is due to rigid bodies.
  accum virial[6], virial_of_bodies[6];
  // These are for the atoms.
  accum initial_factor, final_factor, velocity_map[6];
  MEMBER(BoxChange) changes[2];
  int has_thermostat, has_barostat, has_still_atoms, padding;
};

SHARED_STRUCT(StartChains) {
  MEMBER(RunProgress) run;
  int has_sums, padding;
};
SHARED_STRUCT(StartPiston) { MEMBER(RunProgress) run; };

// Holds fix temp/berendsen or temp/rescale.
SHARED_STRUCT(Rescaling) {
  MEMBER(Gauge) gauge;
  accum measured[6], target, energy, factor;
};

SHARED_STRUCT(RelaxTemperature) {
  MEMBER(RunProgress) run;
  accum start, stop, fraction;
  // Temperatures this near the target are left alone. It is negative for Berendsen's thermostat.
  accum window;
};

// Holds fix press/berendsen.
SHARED_STRUCT(Dilation) {
  MEMBER(Gauge) gauge;
  accum measured[6];
  MEMBER(BoxChange) change;
};

SHARED_STRUCT(RelaxPressure) {
  MEMBER(RunProgress) run;
  // The compliance is dt / (Pdamp modulus), or 0 for an axis that is not controlled.
  accum start[3], stop[3], compliance[3];
};

// Gives the box new faces along the axes whose bits are set. They lie on ramps over the run.
SHARED_STRUCT(DeformBox) {
  MEMBER(RunProgress) run;
  MEMBER(BoxBounds) start, stop;
  int axes, padding;
};

END_SHARED
