// The spline-based modified embedded-atom method, for pair_style meam/spline:
//   E = sum over pairs of phi_ij(r_ij) + sum over atoms of U_i(n_i) - U_i(0)
//   n_i = sum over j of rho_j(r_ij) + sum over j < k of f_j(r_ij) f_k(r_ik) g_jk(cos theta_jik)
// An index on a function stands for that atom's element. phi and U are energies, and the others have no unit. phi is
// in pair_energy.cl, and the rest in embedded_density.cl.
// Lenosky, Sadigh, Alonso, Bulatov, de la Rubia, Kim, Voter, Kress, Modell Simul Mater Sci Eng, 8, 825 (2000).
// For alloys: Zhang, Trinkle, Computational Materials Science, 124, 204 (2016).
#pragma once

#include <vector>

#include "mdaccel/potentials.h"
#include "potentials/meam_spline/extended_spline.h"

namespace mdaccel {

/// Holds the functions in the host's units. Each atom type is an element of its own.
struct MeamSplines {
  /// Neighbors beyond this distance do not count, whatever the functions are there.
  double cutoff = 0;
  /// These are symmetric matrices over the types.
  std::vector<ExtendedSpline> phi, g;
  /// These have one function for each type. U must be 0 for an atom without neighbors.
  std::vector<ExtendedSpline> rho, f, U;
};

/// Returns the potential. `interacts` is a matrix over the types, which says whose pairs take part.
Potential spline_meam(const MeamSplines& splines, const std::vector<bool>& interacts);

}  // namespace mdaccel
