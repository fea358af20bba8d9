// The angular-dependent potential, from tables that are already cubic splines. The equation is in adp.cl.
#pragma once

#include "potentials/eam/eam.h"

namespace mdaccel {

/// Describes one ordered pair of types. Tables are named by their index in the lists of AdpSplines.
struct AdpPair {
  double cutoff = 0;
  int density_at_center = 0;
  int density_at_neighbor = 0;
  int energy_times_r = 0;
  int dipole = 0;
  int quadrupole = 0;
};

/// Holds EAM's tables, and those of u(r) and w(r) on the same grid, in the host's units.
struct AdpSplines {
  EamSplines eam;
  std::vector<Spline> dipoles;
  std::vector<Spline> quadrupoles;
};

/// Returns the potential for a square matrix of pairs of types, with a row for each type of center. It needs a
/// MomentForce.
Potential angular_dependent(std::vector<AdpPair> pairs, std::vector<EamType> types, AdpSplines splines);

}  // namespace mdaccel
