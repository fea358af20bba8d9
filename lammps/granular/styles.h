// Each of these functions registers one family of the GRANULAR module's styles.
#pragma once

#include "lammps/core/bind/registry.h"
#include "lib/neighbor/neighbor_list.h"

namespace mdaccel::lammps {

void add_granular_pairs(LAMMPS* lmp);
void add_granular_walls(LAMMPS* lmp);

/// Makes a list go by the radii alone, as LAMMPS's lists for grains do whatever the cutoffs of the types.
void list_by_radii(LAMMPS* lmp, ListRules& rules);
/// Names what keeps a granular pair style or wall on the host in the run under way, whatever its law. The result is
/// empty if nothing does.
std::string reason_against_contacts(LAMMPS* lmp);

}  // namespace mdaccel::lammps
