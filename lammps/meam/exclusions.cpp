#include "lammps/meam/exclusions.h"

#include "group.h"
#include "lammps/core/bind/fix_gpu.h"

namespace mdaccel::lammps {
namespace {

// Types that are listed with each other must also be listed with the same third types.
bool hides_by_type(LAMMPS* lmp, const PairSlot& slot) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  const int types = lmp->atom->ntypes;
  std::vector<bool> listed = slot.assigned;
  for (int k = 0; k < neighbor.nex_type; ++k) {
    const auto [i, j] = std::minmax(neighbor.ex1_type[k], neighbor.ex2_type[k]);
    if (i >= 1 && j <= types) listed[(i - 1) * types + j - 1] = listed[(j - 1) * types + i - 1] = false;
  }
  const auto row = [&](int type) { return listed.begin() + type * types; };
  for (int k = 0; k < types * types; ++k) {
    if (listed[k] && !std::equal(row(k / types), row(k / types + 1), row(k % types))) return true;
  }
  return false;
}

// A group or a special bond matters only if it has atoms of the style's own types.
bool hides_by_atom(LAMMPS* lmp, const std::vector<int>& element_of_type) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  const LAMMPS_NS::Neighbor& neighbor = *lmp->neighbor;
  int groups = 0;
  int is_bonded = 0;
  for (int i = 0; i < atom.nlocal; ++i) {
    if (element_of_type[atom.type[i] - 1] < 0) continue;
    groups |= atom.mask[i];
    if (atom.molecular != LAMMPS_NS::Atom::MOLECULAR) continue;
    for (int level = 0; level < 3; ++level) {
      const bool is_left_out = lmp->force->special_lj[level + 1] == 0 && lmp->force->special_coul[level + 1] == 0;
      if (is_left_out && atom.nspecial[i][level] > (level > 0 ? atom.nspecial[i][level - 1] : 0)) is_bonded = 1;
    }
  }
  const auto on_any_rank = [&](bool holds) {
    int flag = holds ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_MAX, lmp->world);
    return flag != 0;
  };
  const auto has_own_atoms = [&](int group) {
    return lmp->group->dynamic[group] != 0 || on_any_rank((groups & lmp->group->bitmask[group]) != 0);
  };
  for (int k = 0; k < neighbor.nex_group; ++k) {
    if (has_own_atoms(neighbor.ex1_group[k]) && has_own_atoms(neighbor.ex2_group[k])) return true;
  }
  return std::any_of(neighbor.ex_mol_group, neighbor.ex_mol_group + neighbor.nex_mol, has_own_atoms) ||
         on_any_rank(is_bonded != 0);
}

}  // namespace

bool hides_screening_atoms(LAMMPS* lmp, const Pair& pair, const std::vector<int>& element_of_type) {
  if (element_of_type.empty()) return false;
  for (const PairSlot& slot : LAMMPS_NS::FixGPU::pair_slots(lmp)) {
    if (slot.pair == &pair && hides_by_type(lmp, slot)) return true;
  }
  return hides_by_atom(lmp, element_of_type);
}

}  // namespace mdaccel::lammps
