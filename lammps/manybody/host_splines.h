#pragma once

#include "potentials/pair/spline.h"

namespace mdaccel::lammps {

/// Converts the splines of the EAM styles and ADP. LAMMPS counts samples from 1, and keeps a cubic's coefficients last,
/// highest power first.
inline std::vector<Spline> splines_from(double*** tables, int count, int samples) {
  std::vector<Spline> result(count);
  for (int table = 0; table < count; ++table) {
    result[table].reserve(samples);
    for (int k = 1; k < samples; ++k) {
      const double* c = tables[table][k];
      result[table].push_back({c[6], c[5], c[4], c[3]});
    }
  }
  return result;
}

}  // namespace mdaccel::lammps
