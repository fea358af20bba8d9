#include "lammps/core/host/host_topology.h"

#include <algorithm>
#include <cctype>

#include "thermo.h"

namespace mdaccel::lammps {

BondedTerms view_terms(LAMMPS* lmp, int** rows, int count, int num_atoms, const std::vector<bool>& wanted,
                       bool ghosts_are_loaded) {
  LAMMPS_NS::Atom& atom = *lmp->atom;
  BondedTerms terms{{}, lmp->force->newton_bond != 0};
  const auto has_lower_id = [&](int a, int b) { return atom.tag[a] < atom.tag[b]; };
  for (int k = 0; k < count; ++k) {
    const int* row = rows[k];
    if (row[num_atoms] <= 0 || !wanted[row[num_atoms] - 1]) continue;
    // With newton off, a term across a face is listed on each side.
    if (!ghosts_are_loaded && !terms.reaches_ghosts &&
        *std::min_element(row, row + num_atoms, has_lower_id) >= atom.nlocal)
      continue;
    terms.rows.push_back(row[num_atoms] - 1);
    for (int member = 0; member < num_atoms; ++member) {
      terms.rows.push_back(ghosts_are_loaded || row[member] < atom.nlocal ? row[member]
                                                                          : atom.map(atom.tag[row[member]]));
    }
    terms.rows.push_back(0);
  }
  return terms;
}

// This error and the warning below are in the CPU's words.
void stop_for_missing_atoms(LAMMPS* lmp, const std::string& kind, const std::vector<int>& ids) {
  std::string named;
  for (const int id : ids) named += id >= 0 ? " " + std::to_string(id) : "";
  lmp->error->one(FLERR, fmt::format("{} atoms{} missing on proc {} at step {}", kind, named, lmp->comm->me,
                                     lmp->update->ntimestep));
}

void report_missing_atoms(LAMMPS* lmp, std::string kind, const std::vector<int>& ids) {
  const int policy = lmp->output->thermo->lostbond;
  if (ids.empty() || policy == LAMMPS_NS::Thermo::IGNORE) return;
  kind.front() = static_cast<char>(std::toupper(kind.front()));
  if (policy != LAMMPS_NS::Thermo::WARN) stop_for_missing_atoms(lmp, kind, ids);
  lmp->error->warning(FLERR, "{} atoms missing at step {}", kind, lmp->update->ntimestep);
}

}  // namespace mdaccel::lammps
