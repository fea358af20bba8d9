#pragma once

#include <cstddef>
#include <functional>

namespace mdaccel {

/// Says where the host keeps the shapes and quaternions of its ellipsoids, in structs that are `stride` doubles apart.
struct HostEllipsoids {
  /// For each atom and ghost, this gives the index of its struct, which is negative for a point particle.
  const int* index = nullptr;
  double* semiaxes = nullptr;
  double* orientations = nullptr;
  std::size_t stride = 0;
};

/// Says where a host engine keeps its atoms, in its own order and units. Vectors are stored atom by atom as x, y, z.
/// Arrays that it lacks are null.
struct HostAtoms {
  int owned = 0;
  /// The host supplies this many ghosts. They follow the owned atoms in `positions`, `types`, `groups`, `charges`,
  /// `molecules`, `ids`, `radii` and `dipoles`.
  int remote = 0;
  int type_count = 0;
  double* positions = nullptr;
  double* velocities = nullptr;
  double* forces = nullptr;
  int* types = nullptr;   ///< from 1
  int* groups = nullptr;  ///< one bit for each
  double* masses = nullptr;
  bool mass_is_per_atom = false;  ///< or per type
  double* charges = nullptr;
  /// This factor turns q_i q_j / r into an energy, as LAMMPS's qqrd2e does.
  double coulomb_constant = 1;
  /// These count crossings of the box's faces; see load_image_flags in kernels/domain/box.h.
  void* image_flags = nullptr;
  int image_words = 0;  ///< 32-bit words in each atom's image flags
  int* molecules = nullptr;
  int* ids = nullptr;
  int* special_counts = nullptr;  ///< for each atom, running totals of its 1-2, 1-3 and 1-4 partners
  int* special_ids = nullptr;     ///< for each atom, `special_stride` places for their IDs
  int special_stride = 0;
  double* torques = nullptr;
  double* omega = nullptr;  ///< the angular velocities of spheres
  double* angular_momenta = nullptr;
  double* radii = nullptr;
  double* dipoles = nullptr;  ///< each followed by its length
  HostEllipsoids ellipsoids;
};

/// Returns where the host's arrays are at present.
using HostAtomsSource = std::function<HostAtoms()>;

}  // namespace mdaccel
