#include "lammps/core/host/host_migration.h"

#include <numeric>

#include "atom_vec.h"

namespace mdaccel::lammps {
namespace {

// Atom styles and fixes declare only what they need beyond this.
constexpr std::size_t undeclared_numbers = 1024;

std::vector<double> pack_atoms(LAMMPS* lmp, const std::vector<int>& atoms) {
  std::size_t most = undeclared_numbers + lmp->atom->avec->maxexchange;
  for (const Fix* fix : lmp->modify->get_fix_list()) most += fix->maxexchange;
  std::vector<double> one(most);
  std::vector<double> all;
  for (const int atom : atoms)
    all.insert(all.end(), one.data(), one.data() + lmp->atom->avec->pack_exchange(atom, one.data()));
  return all;
}

}  // namespace

void exchange_atoms(LAMMPS* lmp, Communicator& ranks, const ExchangePlan& plan) {
  check_order(lmp->atom->nghost == 0, "the host drops its ghosts before atoms migrate");
  LAMMPS_NS::AtomVec& style = *lmp->atom->avec;
  std::vector<std::vector<double>> outgoing;
  std::vector<int> sizes;
  for (const std::vector<int>& atoms : plan.leavers) {
    sizes.push_back(static_cast<int>(outgoing.emplace_back(pack_atoms(lmp, atoms)).size()));
    // A copy onto itself frees what an atom keeps outside its row.
    for (const int atom : atoms) {
      if (atom >= plan.kept) style.copy(atom, atom, 1);
    }
  }
  for (const auto& [from, to] : plan.moves) style.copy(from, to, 1);
  lmp->atom->nlocal = plan.kept;

  sizes = ranks.swap_counts(plan.neighbor_ranks, sizes);
  std::vector<double> incoming(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}));
  std::vector<Communicator::Swap> swaps(sizes.size());
  for (std::size_t k = 0, start = 0; k < sizes.size(); start += sizes[k++]) {
    swaps[k] = {plan.neighbor_ranks[k], outgoing[k].data(), outgoing[k].size() * sizeof(double),
                incoming.data() + start, sizes[k] * sizeof(double)};
  }
  ranks.exchange(swaps);
  for (std::size_t start = 0; start < incoming.size();) start += style.unpack_exchange(&incoming[start]);
}

}  // namespace mdaccel::lammps
