/// \file
/// The description of a system: its atoms, its force field and its ensemble. Atoms and types count from 0.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "mdaccel/box.h"
#include "mdaccel/neighbor.h"
#include "mdaccel/pair_styles.h"
#include "mdaccel/units.h"

namespace mdaccel {

/// Holds the style and the parameters of one type of bond, angle, dihedral or improper. Angles are in degrees, and
/// stiffnesses per radian, as in LAMMPS. docs/library/models.md lists the styles.
struct BondedCoeff {
  std::string style;
  NamedValues values;
};

/// Lists the bonds, the angles, the dihedrals or the impropers. Each term joins the nearest images of its atoms.
struct Bonded {
  std::vector<BondedCoeff> coefficients;  ///< of each type
  std::vector<int> types;                 ///< of each term
  std::vector<int> atoms;                 ///< two, three or four for each term, in LAMMPS's order
};

/// Holds the weights of the pair potential between atoms that are one, two and three bonds apart, as LAMMPS's
/// special_bonds command sets them.
struct SpecialBonds {
  std::array<double, 3> lj{};
  std::array<double, 3> coul{};
};

/// Sets up PPPM, which a pair style that ends in coul/long needs. The box must be periodic.
struct KSpaceSettings {
  double accuracy = 1e-4;     ///< the RMS error of the forces, over the force between two protons one angstrom apart
  int order = 5;              ///< of the stencil, from 2 to 7
  std::array<int, 3> mesh{};  ///< points along each edge; zeros leave them to `accuracy`
  double gewald = 0;          ///< 1 / length; 0 leaves it to `accuracy`
};

/// Names the bonds and angles that SHAKE holds at their rest values, as LAMMPS's fix shake does. They have no energy. A
/// cluster is an atom with up to three such bonds, and an angle is held only in a cluster with two.
struct ShakeSettings {
  std::vector<int> bond_types;
  std::vector<int> angle_types;
  double tolerance = 1e-6;  ///< mass; the iteration ends when no multiplier changes by more
  int iterations = 20;      ///< at most
};

/// Holds the target of a thermostat or barostat, which goes from `start` to `stop` over each run.
struct Setpoint {
  double start = 0;  ///< temperature or pressure
  double stop = 0;   ///< temperature or pressure
  double damp = 0;   ///< time, over which the system relaxes
};

/// Says how a barostat may change the box.
enum class PressureStyle {
  iso,    ///< all lengths by one factor
  aniso,  ///< each length by itself
  tri,    ///< the tilts too, towards no shear stress
};

/// Chooses the dynamics. With nothing set they are those of fix nve. `temp` alone gives those of fix nvt, `press` alone
/// those of fix nph, and both those of fix npt. `langevin` adds fix langevin, in place of `temp`.
struct Ensemble {
  std::optional<Setpoint> temp;      ///< Nose-Hoover thermostat, in mixed or double precision
  std::optional<Setpoint> press;     ///< Nose-Hoover barostat, in mixed or double precision
  std::optional<Setpoint> langevin;  ///< Langevin thermostat
  PressureStyle pressure_style = PressureStyle::iso;
  int seed = 1;  ///< of the Langevin thermostat's noise
};

/// Describes the system to simulate, in the units that `units` says.
struct Model {
  Box box;
  std::vector<Vec3> positions;   ///< of each atom; length
  std::vector<Vec3> velocities;  ///< of each atom, or none for atoms at rest; length / time
  std::vector<int> types;        ///< of each atom
  std::vector<double> masses;    ///< of each type; mass
  Potential potential;
  NeighborSettings neighbors;
  double timestep = 0;  ///< time

  Units units = {};
  std::vector<double> charges = {};  ///< of each atom, if the potential has a Coulomb term
  std::vector<double> radii = {};    ///< of each atom, if the potential reads them; length
  Bonded bonds = {};
  Bonded angles = {};
  Bonded dihedrals = {};
  Bonded impropers = {};
  SpecialBonds special_bonds = {};
  std::optional<KSpaceSettings> kspace = {};
  ShakeSettings shake = {};
  Ensemble ensemble = {};
};

}  // namespace mdaccel
