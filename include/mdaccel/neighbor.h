#pragma once

namespace mdaccel {

/// Says when neighbor lists are rebuilt, as LAMMPS's neighbor and neigh_modify commands do: on every `every`-th step
/// from `delay` on and, with `check`, only once an atom has moved half the skin. Minimizations and a ForceCalculator
/// read only the skin, and check every time.
struct NeighborSettings {
  double skin = 0;  ///< length, added to the potential's cutoffs
  int every = 1;    ///< steps
  int delay = 0;    ///< steps since the last rebuild
  bool check = true;
};

}  // namespace mdaccel
