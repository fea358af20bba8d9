// Declares the parameters of AMOEBA's valence terms for the host.
#pragma once

#include "potentials/bonded/formulas.h"

namespace mdaccel {

inline namespace bonded {

#include "potentials/bonded/amoeba/bend_and_stretch.cl"
#include "potentials/bonded/amoeba/bitorsion.cl"
#include "potentials/bonded/amoeba/in_plane_bend.cl"
#include "potentials/bonded/amoeba/out_of_plane_bend.cl"
#include "potentials/bonded/amoeba/pi_torsion.cl"

}  // namespace bonded

}  // namespace mdaccel
