// The tables of angular momentum that the kernels need. Here too, j and m stand for twice their values.
#pragma once

#include <vector>

namespace mdaccel {

/// Returns the Clebsch-Gordan coefficient that couples j1 m1 and j2 m2 to j, or exactly 0 where there is none.
double clebsch_gordan(int j1, int m1, int j2, int m2, int j);

/// Returns the place of an entry among those that an expansion stores; see records.cl.
int wigner_entry(int j, int row, int column);

/// Holds the numbers of wigner.cl.
struct WignerTables {
  explicit WignerTables(int twojmax);

  /// This has a slope and an offset for each p, q and n.
  std::vector<double> recurrence;
  /// This has the factor of each stored entry.
  std::vector<double> norms;
};

}  // namespace mdaccel
