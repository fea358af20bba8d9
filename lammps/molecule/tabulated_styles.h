// Binds bond_style, angle_style and dihedral_style table.
#pragma once

#include "angle_table.h"
#include "bond_table.h"
#include "dihedral_table.h"
#include "lammps/core/bind/device_bonded.h"
#include "lammps/molecule/bonded_tables.h"

namespace mdaccel::lammps {

struct BondTable : PlainBonded<BondTable, LAMMPS_NS::BondTable> {
  using PlainBonded::PlainBonded;
  TabulatedBond parameters(int t) {
    // The CPU style counts its kinds of interpolation from 1.
    const Interpolation kind = tabstyle == 2 ? Interpolation::spline : Interpolation::linear;
    const Table& given = tables[tabindex[t]];
    return {append_open_table(table, given, tablength, kind), 1.0 * tablength, given.lo, given.invdelta};
  }
};

struct AngleTable : PlainBonded<AngleTable, LAMMPS_NS::AngleTable> {
  using PlainBonded::PlainBonded;
  TabulatedAngle parameters(int t) {
    const Interpolation kind = tabstyle == 1 ? Interpolation::spline : Interpolation::linear;
    const Table& given = tables[tabindex[t]];
    return {append_open_table(table, given, tablength, kind), 1.0 * tablength, given.invdelta};
  }
};

struct DihedralTable : PlainBonded<DihedralTable, LAMMPS_NS::DihedralTable> {
  using PlainBonded::PlainBonded;
  TabulatedTorsion parameters(int t) {
    const Interpolation kind = tabstyle == SPLINE ? Interpolation::spline : Interpolation::linear;
    return {append_periodic_table(table, tables[tabindex[t]], tablength, kind), 1.0 * tablength};
  }
};

}  // namespace mdaccel::lammps
