#include "lammps/core/host/ranks/host_migration.h"

#include <iterator>
#include <numeric>

#include "atom_vec.h"

namespace mdaccel::lammps {
namespace {

// Atom styles and fixes declare only what they need beyond this.
constexpr std::size_t undeclared_numbers = 1024;

std::vector<double> pack_atoms(LAMMPS* lmp, const std::vector<int>& atoms) {
  std::size_t most = undeclared_numbers + lmp->atom->avec->maxexchange;
  for (const Fix* fix : fixes_of(*lmp->modify)) most += fix->maxexchange;
  std::vector<double> one(most);
  std::vector<double> all;
  for (const int atom : atoms)
    all.insert(all.end(), one.data(), one.data() + lmp->atom->avec->pack_exchange(atom, one.data()));
  return all;
}

// Sends each neighbor rank its numbers, and returns theirs end to end.
std::vector<double> swap_numbers(Communicator& ranks, const std::vector<int>& neighbor_ranks,
                                 const std::vector<std::vector<double>>& outgoing) {
  std::vector<int> sizes(outgoing.size());
  for (std::size_t k = 0; k < sizes.size(); ++k) sizes[k] = static_cast<int>(outgoing[k].size());
  sizes = ranks.swap_counts(neighbor_ranks, sizes);
  std::vector<double> incoming(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}));
  std::vector<Communicator::Swap> swaps(sizes.size());
  for (std::size_t k = 0, start = 0; k < sizes.size(); start += sizes[k++]) {
    swaps[k] = {neighbor_ranks[k], outgoing[k].data(), outgoing[k].size() * sizeof(double), incoming.data() + start,
                sizes[k] * sizeof(double)};
  }
  ranks.exchange(swaps);
  return incoming;
}

}  // namespace

void exchange_atoms(LAMMPS* lmp, Communicator& ranks, const ExchangePlan& plan) {
  check_order(lmp->atom->nghost == 0, "the host drops its ghosts before atoms migrate");
  LAMMPS_NS::AtomVec& style = *lmp->atom->avec;
  std::vector<std::vector<double>> outgoing;
  for (const std::vector<int>& atoms : plan.leavers) {
    outgoing.push_back(pack_atoms(lmp, atoms));
    // A copy onto itself frees what an atom keeps outside its row.
    for (const int atom : atoms) {
      if (atom >= plan.kept) style.copy(atom, atom, 1);
    }
  }
  for (const auto& [from, to] : plan.moves) style.copy(from, to, 1);
  lmp->atom->nlocal = plan.kept;

  std::vector<double> incoming = swap_numbers(ranks, plan.neighbor_ranks, outgoing);
  for (std::size_t start = 0; start < incoming.size();) start += style.unpack_exchange(&incoming[start]);
}

void exchange_rows(Communicator& ranks, const ExchangePlan& plan, std::size_t width, std::vector<double>& rows) {
  std::vector<std::vector<double>> outgoing;
  for (const std::vector<int>& atoms : plan.leavers) {
    std::vector<double>& numbers = outgoing.emplace_back();
    for (const int atom : atoms) std::copy_n(&rows[atom * width], width, std::back_inserter(numbers));
  }
  for (const auto& [from, to] : plan.moves) std::copy_n(&rows[from * width], width, &rows[to * width]);
  rows.resize(plan.kept * width);
  const std::vector<double> incoming = swap_numbers(ranks, plan.neighbor_ranks, outgoing);
  rows.insert(rows.end(), incoming.begin(), incoming.end());
}

}  // namespace mdaccel::lammps
