// The kinds of per-atom data that host code may need.
#pragma once

namespace mdaccel::lammps {

enum Data : unsigned {
  positions = 1,      ///< with image flags, orientations and dipoles
  velocities = 2,     ///< with spins and angular momenta
  forces = 4,         ///< with torques
  neighbors = 8,      ///< ghosts and the host's lists; only ever read
  attributes = 16,    ///< types, groups, masses, charges and sizes; always current on the host
  atom_tallies = 32,  ///< the pair styles' per-atom energy and virial; only ever read
  id_map = 64,        ///< the map from IDs to owned atoms; comes with any other need too, and copies nothing
  motion = positions | velocities | forces,
};

struct DataMask {
  unsigned reads = 0;
  unsigned writes = 0;

  bool copies_atoms() const { return ((reads | writes) & ~id_map) != 0; }
  DataMask& operator|=(const DataMask& other) {
    reads |= other.reads;
    writes |= other.writes;
    return *this;
  }
  friend DataMask operator|(DataMask a, const DataMask& b) { return a |= b; }
};

constexpr DataMask everything{motion | neighbors | atom_tallies, motion | attributes};

}  // namespace mdaccel::lammps
