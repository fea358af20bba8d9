// Reads the tables of bond_style, angle_style and dihedral_style table.
#pragma once

#include "potentials/bonded/tables.h"

namespace mdaccel::lammps {

/// Says how a table is interpolated between its nodes.
enum class Interpolation { linear, spline };

/// Appends one of LAMMPS's tables with `count` nodes to `intervals`, and returns the index of its first.
template <typename Table>
double append_open_table(std::vector<double>& intervals, const Table& table, int count, Interpolation kind) {
  const bool is_spline = kind == Interpolation::spline;
  return append_intervals(intervals, {table.e, is_spline ? table.e2 : nullptr},
                          {table.f, is_spline ? table.f2 : nullptr}, count, table.delta, TableEnd::open);
}

/// Does the same for a table of dihedrals. A spline without forces takes them from its energy.
template <typename Table>
double append_periodic_table(std::vector<double>& intervals, const Table& table, int count, Interpolation kind) {
  const bool is_spline = kind == Interpolation::spline;
  return append_intervals(intervals, {table.e, is_spline ? table.e2 : nullptr},
                          {is_spline && table.f_unspecified != 0 ? nullptr : table.f, is_spline ? table.f2 : nullptr},
                          count, table.delta, TableEnd::periodic);
}

}  // namespace mdaccel::lammps
