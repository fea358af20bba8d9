#pragma once

#include "mdaccel/model.h"

namespace mdaccel {

/// Returns the model's k-space settings with the mesh and gewald filled in, or throws. `cutoff` is that of the pairs'
/// Coulomb term. The mesh is the coarsest whose estimated error meets the accuracy, and gewald then makes the errors of
/// the pairs and the mesh equal. With Q2 the sum of C q^2, h the mesh's spacing and P its order, those are
///   2 Q2 exp(-g^2 r_c^2) / sqrt(N r_c V)  and  Q2 (h g)^P sqrt(g sqrt(2 pi) sum_m a_m (h g)^2m / (N V))
/// Kolafa and Perram, Molecular Simulation, 9, 351 (1992). Deserno and Holm, J Chem Phys, 109, 7694 (1998).
KSpaceSettings choose_pppm(const Model& model, double cutoff);

}  // namespace mdaccel
