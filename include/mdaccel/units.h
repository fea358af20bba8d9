#pragma once

#include <string>

namespace mdaccel {

/// Holds the constants of a system of units, under LAMMPS's names. The defaults suit any consistent set, in which force
/// over mass is acceleration and a temperature is an energy.
struct Units {
  double boltz = 1;      ///< Boltzmann's constant; energy / temperature
  double mvv2e = 1;      ///< turns mass times velocity squared into an energy
  double nktv2p = 1;     ///< turns energy over volume into a pressure
  double qqr2e = 1;      ///< turns q_i q_j / r into an energy
  double angstrom = 1;   ///< one angstrom, as a length
  double qelectron = 1;  ///< the proton's charge
};

/// Returns the constants of LAMMPS's units "lj", "real", "metal" or "si". Throws for any other name.
Units units(const std::string& style);

}  // namespace mdaccel
