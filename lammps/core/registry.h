// Adds styles to LAMMPS's factories. Writing to them directly serves every kind of style and every instance.
#pragma once

#include "lammps/core/host.h"

namespace mdaccel::lammps {

template <typename Style>
void add_pair(LAMMPS* lmp, const std::string& name) {
  (*lmp->force->pair_map)[name + "/gpu"] = [](LAMMPS* owner) -> Pair* { return new Style(owner); };
}

template <typename Style, typename Base>
Base* create_style(LAMMPS* lmp, int count, char** arguments) {
  return new Style(lmp, count, arguments);
}

template <typename Style>
void add_fix(LAMMPS* lmp, const std::string& name) {
  (*lmp->modify->fix_map)[name + "/gpu"] = create_style<Style, Fix>;
}

template <typename Style>
void add_compute(LAMMPS* lmp, const std::string& name) {
  (*lmp->modify->compute_map)[name + "/gpu"] = create_style<Style, Compute>;
}

}  // namespace mdaccel::lammps
