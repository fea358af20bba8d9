// The local frames of the multipoles, as in Ponder et al., J. Phys. Chem. B 114, 2549 (2010), and the forces on their
// atoms that a torque comes to.
#pragma once

#include "potentials/amoeba/multipoles.cl"

// Holds a vector for each link: the arm from the site to that atom, or the force on it.
typedef struct {
  real3 at[SITE_LINKS];
} Links;

// Returns the vector that the x axis leans towards. A frame with only a z axis takes one of the laboratory's.
DEVICE real3 guide_of(const int frame, const Links arms) {
  if (frame == FRAME_Z_ONLY)
    return fabs(unit_along(arms.at[LINK_Z]).x) > REAL(0.866) ? make_real3(0, 1, 0) : make_real3(1, 0, 0);
  const real3 to_x = unit_along(arms.at[LINK_X]);
  return frame == FRAME_Z_BISECTOR ? real3_plus(to_x, 1, unit_along(arms.at[LINK_Y])) : to_x;
}

// Returns the sum of the unit vectors that make up the z axis.
DEVICE real3 pole_of(const int frame, const Links arms) {
  real3 pole = unit_along(arms.at[LINK_Z]);
  if (frame == FRAME_BISECTOR || frame == FRAME_THREEFOLD) pole = real3_plus(pole, 1, unit_along(arms.at[LINK_X]));
  return frame == FRAME_THREEFOLD ? real3_plus(pole, 1, unit_along(arms.at[LINK_Y])) : pole;
}

// Turns a multipole into the laboratory's frame. At a chiral site, the other enantiomer gets its mirror image.
DEVICE Multipole oriented(const Multipole local_moments, const int frame, const bool is_chiral, const Links arms) {
  if (frame == FRAME_NONE) return local_moments;
  const real3 z = unit_along(pole_of(frame, arms)), guide = guide_of(frame, arms);
  const real3 x = unit_along(real3_plus(guide, -real3_dot(guide, z), z));
  real3 y = real3_cross(z, x);
  if (is_chiral && real3_dot(y, arms.at[LINK_Y]) > 0) y = real3_times(-1, y);
  const real3 axes[3] = {x, y, z};
  const real3 dipole = local_moments.dipole;
  Multipole turned = charge_and_dipole(local_moments.charge, real3_plus(sum_of(dipole.x, x, dipole.y, y), dipole.z, z));
  UNROLLED for (int k = 0; k < 3; ++k) {
    const real3 row = row_of(local_moments.quadrupole, k);
    add_outer(&turned.quadrupole, axes[k], real3_plus(sum_of(row.x, x, row.y, y), row.z, z));
  }
  return turned;
}

// Returns the force on the atom at `arm`. Out of the plane of that and `hinge`, it takes all the torque about the
// hinge. Within the plane, it takes `share` of the torque about the normal.
DEVICE real3 lever_force(const real3 torque, const real3 arm, const real3 hinge, const real share) {
  const real3 normal = real3_cross(hinge, arm);
  const real in_plane = share * real3_dot(torque, normal) / real3_dot(arm, arm);
  return real3_times(1 / real3_dot(normal, normal),
                     sum_of(real3_dot(torque, hinge), normal, in_plane, real3_cross(normal, arm)));
}

// Returns the forces on the atoms of a frame. The site itself gets minus their sum.
DEVICE Links forces_of_torque(const real3 torque, const int frame, const Links arms) {
  Links forces = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}}};
  if (frame == FRAME_NONE) return forces;
  const real3 pole = pole_of(frame, arms), guide = guide_of(frame, arms);
  if (frame == FRAME_THREEFOLD) {
    UNROLLED for (int link = LINK_Z; link <= LINK_Y; ++link) {
      const real3 along = unit_along(arms.at[link]);
      const real share = real3_dot(along, pole) / real3_dot(pole, pole);
      forces.at[link] = lever_force(torque, arms.at[link], real3_plus(pole, -1, along), share);
    }
    return forces;
  }
  const real share = frame == FRAME_BISECTOR ? REAL(0.5) : 1;
  forces.at[LINK_Z] = lever_force(torque, arms.at[LINK_Z], guide, share);
  if (frame == FRAME_Z_BISECTOR) {
    // The torque about z turns the guide, which each of the two atoms moves by its unit vector. LAMMPS takes the lever
    // for the sum of their distances along x, even in a flat frame where they have opposite signs.
    const real3 y = unit_along(real3_cross(pole, guide)), x = real3_cross(y, pole);
    const real lever =
        fabs(real3_dot(x, unit_along(arms.at[LINK_X]))) + fabs(real3_dot(x, unit_along(arms.at[LINK_Y])));
    const real3 on_guide = real3_times(real3_dot(torque, pole) / lever, y);
    UNROLLED for (int link = LINK_X; link <= LINK_Y; ++link) {
      const real3 along = unit_along(arms.at[link]), across = real3_plus(on_guide, -real3_dot(on_guide, along), along);
      forces.at[link] = real3_times(1 / real3_dot(along, arms.at[link]), across);
    }
  } else if (frame != FRAME_Z_ONLY) {
    forces.at[LINK_X] = lever_force(torque, arms.at[LINK_X], arms.at[LINK_Z], 1 - share);
  }
  return forces;
}
