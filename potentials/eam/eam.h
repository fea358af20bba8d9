// The embedded-atom method, from tables that are already cubic splines. The equation is in eam.cl.
#pragma once

#include <optional>
#include <vector>

#include "lib/core/number_format.h"
#include "mdaccel/potentials.h"
#include "potentials/pair/spline.h"

namespace mdaccel {

/// Describes one ordered pair of types. Tables are named by their index in the lists of EamSplines.
struct EamPair {
  double cutoff = 0;
  double scale = 1;
  int density_at_center = 0;
  int density_at_neighbor = 0;
  int energy_times_r = 0;
};

/// Describes one type: the factor on its embedding energy, and the index of that table.
struct EamType {
  double scale = 1;
  int embedding = -1;  ///< It stays -1 for a type that takes no part.
};

/// Holds the tables of rho(r), r phi(r) and F(rho) in the host's units. Each has equal steps, and starts at 0 unless
/// `least_density` is set.
struct EamSplines {
  double distance_step = 0;
  double density_step = 0;
  /// Above this density, LAMMPS's rhomax, the embedding energy continues as a straight line.
  double largest_density = 0;
  std::vector<Spline> densities;
  std::vector<Spline> pair_energies_times_r;
  std::vector<Spline> embeddings;
  /// If this is set, the tables of F start here, and F continues as a straight line below. It is LAMMPS's rhomin.
  std::optional<double> least_density = std::nullopt;
};

/// Returns one type's kernel parameters for eam_embedding.cl, if the tables of F begin at `first_record`.
KernelParams embedding_parameters(const EamType& type, const EamSplines& splines, int first_record,
                                  const NumberFormat& format);

/// Returns the potential for a square matrix of pairs of types, with a row for each type of center.
Potential embedded_atom(std::vector<EamPair> pairs, std::vector<EamType> types, EamSplines splines);

}  // namespace mdaccel
