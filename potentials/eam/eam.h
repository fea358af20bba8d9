// The embedded-atom method, from tables that are already cubic splines.
#pragma once

#include <vector>

#include "mdaccel/potentials.h"
#include "potentials/pair/spline.h"

namespace mdaccel {

/// Tables are named by their place in the lists of EamSplines.
struct EamPair {
  double cutoff = 0;
  double scale = 1;
  int density_at_center = 0;
  int density_at_neighbor = 0;
  int energy_times_r = 0;
};

struct EamType {
  double scale = 1;
  int embedding = -1;  ///< for a type that takes no part
};

struct EamSplines {
  double distance_step = 0;
  double density_step = 0;
  /// Above it, the embedding energy continues as a straight line.
  double largest_density = 0;
  std::vector<Spline> densities;
  std::vector<Spline> pair_energies_times_r;
  std::vector<Spline> embeddings;
};

Potential embedded_atom(std::vector<EamPair> pairs, std::vector<EamType> types, EamSplines splines);

}  // namespace mdaccel
