#pragma once

#include <set>
#include <string>

namespace mdaccel::lammps {

/// Lists the pair styles whose single(), which compute group/group calls on the CPU, gives a pair the conservative
/// force and the energy that the device's formula gives it.
inline const std::set<std::string>& styles_with_plain_single() {
  static const std::set<std::string> names{"beck",
                                           "born",
                                           "born/coul/long",
                                           "buck",
                                           "buck/coul/cut",
                                           "buck/coul/long",
                                           "colloid",
                                           "coul/cut",
                                           "coul/debye",
                                           "coul/dsf",
                                           "coul/long",

                                           "dpd",
                                           "gauss",
                                           "lj/charmm/coul/charmm",
                                           "lj/charmm/coul/long",
                                           "lj/charmmfsw/coul/charmmfsh",
                                           "lj/charmmfsw/coul/long",
                                           "lj/class2",
                                           "lj/class2/coul/long",
                                           "lj/cubic",
                                           "lj/cut",
                                           "lj/cut/coul/cut",
                                           "lj/cut/coul/cut/soft",
                                           "lj/cut/coul/debye",
                                           "lj/cut/coul/long",
                                           "lj/cut/coul/long/soft",
                                           "lj/cut/coul/msm",
                                           "lj/expand",
                                           "lj/expand/coul/long",
                                           "lj/gromacs",

                                           "lj/sdk/coul/long",
                                           "lj/smooth",

                                           "lj/spica/coul/long",
                                           "lj96/cut",
                                           "mie/cut",
                                           "morse",
                                           "soft",
                                           "table",
                                           "ufm",
                                           "yukawa",
                                           "yukawa/colloid",
                                           "zbl"};
  return names;
}

}  // namespace mdaccel::lammps
