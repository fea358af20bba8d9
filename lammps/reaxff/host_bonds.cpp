#include "lammps/reaxff/host_bonds.h"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "lammps/core/private_members.h"
#include "lib/core/error.h"
#include "nbin.h"

namespace mdaccel::lammps {

MDACCEL_OPEN_MEMBER(Neighbor, neigh_bin, LAMMPS_NS::NBin**);
MDACCEL_OPEN_MEMBER(Neighbor, nbin, int);

namespace {

// Returns each atom's bin at the host's last build, or null if there are no bins.
const int* bins_of_atoms(LAMMPS_NS::Neighbor& neighbor) {
  for (int k = 0; k < nbin_of(neighbor); ++k) {
    const LAMMPS_NS::NBin& bins = *neigh_bin_of(neighbor)[k];
    if (bins.cutoff_custom == 0) return bins.atom2bin;
  }
  return nullptr;
}

/// Finds the host's copies of an atom, since ReaxFF needs no atom map.
class Copies {
 public:
  explicit Copies(const LAMMPS_NS::Atom& atom) : atom_(atom) {
    for (int i = 0; i < atom.nlocal + atom.nghost; ++i) by_id_.emplace_back(atom.tag[i], i);
    std::sort(by_id_.begin(), by_id_.end());
  }

  int partner(int center, const ReaxAtomBonds::Bond& bond) const {
    int nearest = -1;
    double least = std::numeric_limits<double>::infinity();
    auto copy = std::lower_bound(by_id_.begin(), by_id_.end(), std::pair<LAMMPS_NS::tagint, int>(bond.partner_id, 0));
    for (; copy != by_id_.end() && copy->first == bond.partner_id; ++copy) {
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double miss = atom_.x[copy->second][axis] - atom_.x[center][axis] - bond.arm[axis];
        squared += miss * miss;
      }
      if (squared < least) nearest = copy->second;
      least = std::min(least, squared);
    }
    if (nearest < 0) throw Error("the host lacks atom " + std::to_string(bond.partner_id) + " of a ReaxFF bond");
    return nearest;
  }

 private:
  const LAMMPS_NS::Atom& atom_;
  std::vector<std::pair<LAMMPS_NS::tagint, int>> by_id_;
};

}  // namespace

HostBonds::HostBonds(LAMMPS* lmp, const std::vector<ReaxAtomBonds>& atoms) {
  if (atoms.size() != static_cast<std::size_t>(lmp->atom->nlocal))
    throw Error("the atoms have changed since ReaxFF found its bonds; use `run 0` first");
  const Copies copies(*lmp->atom);
  const int* bins = bins_of_atoms(*lmp->neighbor);
  for (int i = 0; i < static_cast<int>(atoms.size()); ++i) {
    if (atoms[i].bonds.size() > MAXREAXBOND)
      throw Error("atom " + std::to_string(lmp->atom->tag[i]) + " has more bonds than ReaxFF's outputs have room for");
    for (const ReaxAtomBonds::Bond& bond : atoms[i].bonds) {
      ReaxFF::bond_data& shown = bonds_.emplace_back();
      shown.nbr = copies.partner(i, bond);
      shown.bo_data.BO = bond.order;
    }
    // On the CPU, earlier atoms hand an atom their bonds, and it then finds the others bin by bin.
    const auto turn = [&](const ReaxFF::bond_data& bond) {
      return std::pair(bond.nbr < i ? -1 : bins != nullptr ? bins[bond.nbr] : 0, bond.nbr);
    };
    std::sort(bonds_.begin() + starts_.back(), bonds_.end(),
              [&](const auto& a, const auto& b) { return turn(a) < turn(b); });
    starts_.push_back(static_cast<int>(bonds_.size()));
    total_orders_.push_back(atoms[i].total_order);
    lone_pairs_.push_back(atoms[i].lone_pairs);
  }
  list_.index = starts_.data();
  list_.end_index = starts_.data() + 1;
  list_.select.bond_list = bonds_.data();
  workspace_.total_bond_order = total_orders_.data();
  workspace_.nlp = lone_pairs_.data();
}

}  // namespace mdaccel::lammps
