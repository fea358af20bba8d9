#include "lammps/core/host_topology.h"

#include <algorithm>

namespace mdaccel::lammps {

BondedTerms view_terms(LAMMPS* lmp, int** rows, int count, int corners, const std::vector<bool>& wanted,
                       bool ghosts_are_loaded) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  BondedTerms terms{{}, lmp->force->newton_bond != 0};
  const auto has_lower_id = [&](int a, int b) { return atom.tag[a] < atom.tag[b]; };
  for (int k = 0; k < count; ++k) {
    const int* row = rows[k];
    if (row[corners] <= 0 || !wanted[row[corners] - 1]) continue;
    // With newton off, a term across a face is listed on each side.
    if (!ghosts_are_loaded && !terms.reaches_ghosts &&
        *std::min_element(row, row + corners, has_lower_id) >= atom.nlocal)
      continue;
    terms.rows.push_back(row[corners] - 1);
    for (int corner = 0; corner < corners; ++corner) {
      terms.rows.push_back(ghosts_are_loaded || row[corner] < atom.nlocal ? row[corner]
                                                                          : atom.map(atom.tag[row[corner]]));
    }
  }
  return terms;
}

}  // namespace mdaccel::lammps
