// The two fixes that hold AMOEBA's terms of five and six atoms. Each term belongs to its third atom.
#pragma once

#include <unordered_map>

#include "fix_amoeba_bitorsion.h"
#include "fix_amoeba_pitorsion.h"
#include "lammps/core/fixes/terms/bonded_fix.h"
#include "pair_amoeba.h"
#include "potentials/bonded/amoeba/formulas.h"

namespace mdaccel::lammps {

/// Stops the run unless a term's type is among the `count` that its fix has coefficients for.
inline void check_term_type(const Fix& fix, LAMMPS* lmp, int type, int count) {
  if (type >= 1 && type <= count) return;
  lmp->error->one(FLERR, fmt::format("Fix {} has a term of type {}, but coefficients for {} types",
                                     plain_name(fix.style), type, count));
}

/// Binds fix amoeba/pitorsion.
class PiTorsionFix : public BondedFix<LAMMPS_NS::FixAmoebaPiTorsion> {
 public:
  using BondedFix::BondedFix;

  // A restart file brings the terms without their coefficients, which the CPU style does not notice.
  void pre_neighbor() override {
    BondedFix::pre_neighbor();
    for (int k = 0; k < npitorsion_list && disable == 0; ++k)
      check_term_type(*this, lmp, pitorsion_list[k][6], type_count());
  }

 private:
  int type_count() const { return kpit != nullptr ? npitorsion_types : 0; }

  const char* term_name() const override { return "PiTorsion"; }
  bool is_switched_off() const override { return disable != 0; }
  void take_energy(double energy) override { epitorsion = energy; }

  BondedPotential potential() const override {
    std::vector<PiTorsion> types(type_count());
    for (std::size_t t = 0; t < types.size(); ++t) types[t] = {kpit[t + 1]};
    return BondedPotential(types);
  }

  std::vector<int> owned_rows() override {
    std::vector<int> rows;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (int k = 0; k < num_pitorsion[i]; ++k) {
        if (pitorsion_atom3[i][k] != atom->tag[i]) continue;
        rows.push_back(pitorsion_type[i][k] - 1);
        for (const auto* ids : {pitorsion_atom1, pitorsion_atom2, pitorsion_atom3, pitorsion_atom4, pitorsion_atom5,
                                pitorsion_atom6, pitorsion_atom3})
          rows.push_back(static_cast<int>(ids[i][k]));
      }
    }
    return rows;
  }
};

/// Binds fix amoeba/bitorsion. The CPU style finds the grids' derivatives. On the device each grid has two types, of
/// which the second is for terms with a chiral middle atom.
class BitorsionFix : public BondedFix<LAMMPS_NS::FixAmoebaBiTorsion> {
 public:
  using BondedFix::BondedFix;

  void pre_neighbor() override {
    BondedFix::pre_neighbor();
    for (int k = 0; k < nbitorsion_list && disable == 0; ++k)
      check_term_type(*this, lmp, bitorsion_list[k][5], nbitypes);
  }

  void post_force(int vflag) override {
    // The CPU style takes this pointer from the pair style, which renews it only when it computes on the host.
    if (!on_device()) dynamic_cast<LAMMPS_NS::PairAmoeba&>(*pair).*PairMembers::tinker_types = tinker_types();
    BondedFix::post_force(vflag);
  }

 private:
  struct PairMembers : LAMMPS_NS::PairAmoeba {
    static constexpr auto tinker_types = &PairMembers::amtype;
  };
  static constexpr int row_width = 8;

  const char* term_name() const override { return "BiTorsion"; }
  bool is_switched_off() const override { return disable != 0; }
  void take_energy(double energy) override { ebitorsion = energy; }

  int* tinker_types() const {
    int is_double = 0;
    int columns = 0;
    return atom->ivector[atom->find_custom("amtype", is_double, columns)];
  }

  BondedPotential potential() const override {
    std::vector<Bitorsion> types;
    std::vector<double> table;
    for (int t = 1; t <= nbitypes; ++t) {
      for (const double is_chiral : {0, 1})
        types.push_back({static_cast<double>(table.size()), 1.0 * nxgrid[t], 1.0 * nygrid[t], is_chiral});
      table.insert(table.end(), ttx[t], ttx[t] + nxgrid[t]);
      table.insert(table.end(), tty[t], tty[t] + nygrid[t]);
      for (int node = 0; node < nxgrid[t] * nygrid[t]; ++node) {
        // In the CPU style's grids, the first angle runs fastest.
        const int k = node % nygrid[t] * nxgrid[t] + node / nygrid[t];
        table.insert(table.end(), {tbf[t][k], tbx[t][k], tby[t][k], tbxy[t][k]});
      }
    }
    return BondedPotential(types, std::move(table));
  }

  std::vector<int> owned_rows() override {
    std::vector<int> rows;
    std::vector<int> side_atoms;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (int k = 0; k < num_bitorsion[i]; ++k) {
        if (bitorsion_atom3[i][k] != atom->tag[i]) continue;
        rows.push_back(2 * (bitorsion_type[i][k] - 1));
        // Unless it turns out to be chiral, the middle atom is also the sixth member.
        for (const auto* ids : {bitorsion_atom1, bitorsion_atom2, bitorsion_atom3, bitorsion_atom4, bitorsion_atom5,
                                bitorsion_atom3, bitorsion_atom3})
          rows.push_back(static_cast<int>(ids[i][k]));
        for (const LAMMPS_NS::tagint id : side_atoms_of(i, k)) side_atoms.push_back(static_cast<int>(id));
      }
    }
    const std::unordered_map<int, std::int64_t> priority = priorities_of(side_atoms);
    for (std::size_t term = 0; term < rows.size() / row_width; ++term) {
      const int first = side_atoms[2 * term];
      const int second = side_atoms[2 * term + 1];
      if (priority.at(first) == priority.at(second)) continue;
      ++rows[term * row_width];
      rows[term * row_width + 6] = priority.at(first) > priority.at(second) ? first : second;
    }
    return rows;
  }

  /// Returns the IDs of atom i's two partners outside its term k, or its own twice unless it has four bonds.
  std::array<LAMMPS_NS::tagint, 2> side_atoms_of(int i, int k) const {
    if (atom->nspecial[i][0] != 4) return {atom->tag[i], atom->tag[i]};
    std::vector<LAMMPS_NS::tagint> others;
    std::copy_if(atom->special[i], atom->special[i] + 4, std::back_inserter(others),
                 [&](LAMMPS_NS::tagint id) { return id != bitorsion_atom2[i][k] && id != bitorsion_atom4[i][k]; });
    return {others.front(), others.back()};
  }

  /// Ranks the atoms with these IDs by atomic number, and then by Tinker type. Their owners answer, since the host may
  /// have no ghosts.
  std::unordered_map<int, std::int64_t> priorities_of(const std::vector<int>& ids) {
    Communicator& ranks = system().context().ranks();
    const bool is_spread = ranks.drivers() > 1;
    const std::vector<int> asked = is_spread ? ranks.joined(ids) : ids;
    std::unordered_map<int, std::int64_t> priority;
    for (const int id : asked) priority[id] = 0;
    int dimensions = 0;
    const auto* atomic_numbers = static_cast<const int*>(pair->extract("atomic_num", dimensions));
    const int* types = tinker_types();
    for (int i = 0; i < atom->nlocal; ++i) {
      const auto entry = priority.find(static_cast<int>(atom->tag[i]));
      if (entry != priority.end()) entry->second = (std::int64_t{atomic_numbers[types[i]]} << 32) + types[i];
    }
    if (!is_spread) return priority;
    std::vector<std::int64_t> answers(asked.size());
    std::transform(asked.begin(), asked.end(), answers.begin(), [&](int id) { return priority[id]; });
    ranks.sum_exactly(answers.data(), answers.size());
    for (std::size_t k = 0; k < asked.size(); ++k) priority[asked[k]] = answers[k];
    return priority;
  }
};

}  // namespace mdaccel::lammps
