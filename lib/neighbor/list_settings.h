// These functions put a list's rules into the terms of kernels/neighbor/list_search.h.
#pragma once

#include "lib/neighbor/neighbor_list.h"

namespace mdaccel {

/// Says how far a search reaches, in the host's length units, for how many atoms, and into how many rows of a list.
struct SearchSize {
  double radius;
  int atoms;
  int rows;
};

/// Returns the matrix of squared cutoffs, as reals in units of LENGTH_UNIT^2, with -1 for pairs that are left out.
KernelParams squared_cutoffs(const ListRules& rules, const NumberFormat& format);
/// Returns whether a search must look for bonded partners, to weigh them or to leave them out.
bool tells_partners_apart(const ListRules& rules, const Atoms& atoms);
/// Returns the ListSettings of a search.
KernelParams list_settings(const ListRules& rules, const Atoms& atoms, const Domain& domain, const NumberFormat& format,
                           SearchSize size);

}  // namespace mdaccel
