// Matrices of three by three that six numbers describe.
#pragma once

#include <array>

namespace mdaccel {

/// Holds a symmetric tensor as xx, yy, zz, xy, xz, yz, which is the order of LAMMPS's virial.
using SymTensor = std::array<double, 6>;
/// Holds an upper triangular matrix, such as a box's edges, as xx, yy, zz, xy, xz, yz. LAMMPS's `h` has the last three
/// in the opposite order.
using BoxMatrix = std::array<double, 6>;

inline double trace(const SymTensor& tensor) { return tensor[0] + tensor[1] + tensor[2]; }

}  // namespace mdaccel
