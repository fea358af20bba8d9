// A data mask says which per-atom data a piece of host code reads and writes.
#pragma once

namespace mdaccel::lammps {

/// Each bit stands for one kind of per-atom data.
enum Data : unsigned {
  positions = 1,      ///< This includes image flags, orientations and dipoles.
  velocities = 2,     ///< This includes angular velocities and angular momenta.
  forces = 4,         ///< This includes torques.
  neighbors = 8,      ///< Ghosts and the host's lists are only ever read.
  attributes = 16,    ///< Types, groups, masses, charges and sizes are current for any code that copies atoms.
  atom_tallies = 32,  ///< The pair styles' per-atom energy and virial are only ever read.
  id_map = 64,        ///< The map from IDs to owned atoms comes with any other bit too, and copies nothing.
  fix_arrays = 128,   ///< These are the per-atom arrays that fixes and minimizers keep on the device.
  motion = positions | velocities | forces,
};

/// Holds the `Data` bits that host code reads, and those that it writes.
struct DataMask {
  unsigned reads = 0;
  unsigned writes = 0;

  /// Returns whether meeting this mask can take a copy between device and host.
  bool copies_atoms() const { return ((reads | writes) & ~id_map) != 0; }
  DataMask& operator|=(const DataMask& other) {
    reads |= other.reads;
    writes |= other.writes;
    return *this;
  }
  friend DataMask operator|(DataMask a, const DataMask& b) { return a |= b; }
};

/// Host code that is not known to need less gets this mask.
constexpr DataMask everything{motion | neighbors | atom_tallies | fix_arrays, motion | attributes | fix_arrays};

}  // namespace mdaccel::lammps
