// This file gives LAMMPS's bonds, angles, dihedrals and impropers in the library's terms.
#pragma once

#include "angle_hybrid.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "improper_hybrid.h"
#include "lammps/core/host/factories.h"
#include "lammps/core/host/host.h"
#include "lib/forces/bonded/bonded_force.h"
#include "ntopo.h"

namespace mdaccel::lammps {

/// Exposes the builders of Neighbor's topology lists. Protected members of another object are in reach only through
/// member pointers.
struct TopologyLists : LAMMPS_NS::Neighbor {
  static constexpr auto bonds = &TopologyLists::neigh_bond;
  static constexpr auto angles = &TopologyLists::neigh_angle;
  static constexpr auto dihedrals = &TopologyLists::neigh_dihedral;
  static constexpr auto impropers = &TopologyLists::neigh_improper;
};

/// Exposes a bonded hybrid's map from types to sub-styles.
template <typename Hybrid>
struct HybridMap : Hybrid {
  static constexpr auto style_of_type = &HybridMap::map;
};

// Defines BondKind and its like, which say where LAMMPS keeps each thing for one kind of term.
// NOLINTBEGIN(bugprone-macro-parentheses): it pastes names
#define MDACCEL_BONDED_KIND(Base, word, atom_count)                       \
  struct Base##Kind {                                                     \
    using Hybrid = LAMMPS_NS::Base##Hybrid;                               \
    static constexpr const char* name = #word;                            \
    static constexpr int num_atoms = atom_count;                          \
    static constexpr auto style = &LAMMPS_NS::Force::word;                \
    static constexpr auto style_name = &LAMMPS_NS::Force::word##_style;   \
    static auto factories(LAMMPS* lmp) { return word##_factories(lmp); }  \
    static constexpr auto type_count = &LAMMPS_NS::Atom::n##word##types;  \
    static constexpr auto builder = TopologyLists::word##s;               \
    static constexpr auto list = &LAMMPS_NS::NTopo::word##list;           \
    static constexpr auto list_length = &LAMMPS_NS::NTopo::n##word##list; \
  };                                                                      \
  Base##Kind kind_of(const LAMMPS_NS::Base*)
// NOLINTEND(bugprone-macro-parentheses)

MDACCEL_BONDED_KIND(Bond, bond, 2);
MDACCEL_BONDED_KIND(Angle, angle, 3);
MDACCEL_BONDED_KIND(Dihedral, dihedral, 4);
MDACCEL_BONDED_KIND(Improper, improper, 4);

/// Names the kind, such as BondKind, that a bonded style belongs to.
template <typename Style>
using KindOf = decltype(kind_of(std::declval<Style*>()));

/// Calls `visit(kind, style, name)` for each kind that has a style, in the order of a step.
template <typename Visit>
void for_each_bonded_kind(LAMMPS* lmp, const Visit& visit) {
  const auto visit_kind = [&](auto kind) {
    if (auto* style = lmp->force->*kind.style) visit(kind, style, lmp->force->*kind.style_name);
  };
  visit_kind(BondKind{});
  visit_kind(AngleKind{});
  visit_kind(DihedralKind{});
  visit_kind(ImproperKind{});
}

/// Calls `take(type, ids...)` with the type and the atoms' IDs of each term that atom i stores.
template <typename Take>
void for_each_stored_term(BondKind /*kind*/, const LAMMPS_NS::Atom& a, int i, const Take& take) {
  for (int k = 0; k < a.num_bond[i]; ++k) take(a.bond_type[i][k], a.tag[i], a.bond_atom[i][k]);
}
template <typename Take>
void for_each_stored_term(AngleKind /*kind*/, const LAMMPS_NS::Atom& a, int i, const Take& take) {
  for (int k = 0; k < a.num_angle[i]; ++k)
    take(a.angle_type[i][k], a.angle_atom1[i][k], a.angle_atom2[i][k], a.angle_atom3[i][k]);
}
template <typename Take>
void for_each_stored_term(DihedralKind /*kind*/, const LAMMPS_NS::Atom& a, int i, const Take& take) {
  for (int k = 0; k < a.num_dihedral[i]; ++k) {
    take(a.dihedral_type[i][k], a.dihedral_atom1[i][k], a.dihedral_atom2[i][k], a.dihedral_atom3[i][k],
         a.dihedral_atom4[i][k]);
  }
}
template <typename Take>
void for_each_stored_term(ImproperKind /*kind*/, const LAMMPS_NS::Atom& a, int i, const Take& take) {
  for (int k = 0; k < a.num_improper[i]; ++k) {
    take(a.improper_type[i][k], a.improper_atom1[i][k], a.improper_atom2[i][k], a.improper_atom3[i][k],
         a.improper_atom4[i][k]);
  }
}

/// Returns the rows for BondedForce::set_local_terms: a term's type from 0, its atoms' IDs and its owner's ID. They
/// cover the owned atoms, and the types from 0 that are `wanted`.
template <typename Kind>
std::vector<int> view_local_terms(LAMMPS* lmp, const std::vector<bool>& wanted) {
  const LAMMPS_NS::Atom& atom = *lmp->atom;
  std::vector<int> rows;
  for (int i = 0; i < atom.nlocal; ++i) {
    for_each_stored_term(Kind{}, atom, i, [&](int type, auto... ids) {
      // With newton off, each of a term's atoms stores it.
      if (type <= 0 || !wanted[type - 1] || (lmp->force->newton_bond == 0 && atom.tag[i] != std::min({ids...}))) return;
      rows.insert(rows.end(), {type - 1, static_cast<int>(ids)..., static_cast<int>(atom.tag[i])});
    });
  }
  return rows;
}

/// Raises the CPU's error for a term of this kind that lacks an atom. Negative IDs are left out of the message.
[[noreturn]] void stop_for_missing_atoms(LAMMPS* lmp, const std::string& kind, const std::vector<int>& ids);
/// Does what `thermo_modify lost/bond` says about a term that lacks an atom. `ids` is empty if there is none.
void report_missing_atoms(LAMMPS* lmp, std::string kind, const std::vector<int>& ids);

/// Returns those rows of one of LAMMPS's topology lists whose type, from 0, is `wanted`. Without `ghosts_are_loaded`,
/// each term comes once and names owned atoms only.
BondedTerms view_terms(LAMMPS* lmp, int** rows, int count, int num_atoms, const std::vector<bool>& wanted,
                       bool ghosts_are_loaded);

/// Returns, for each type from 0, whether `style` computes it and `selects` accepts it. `selects` takes types from 1.
template <typename Style, typename Selects>
std::vector<bool> types_of(LAMMPS* lmp, const Style* style, const Selects& selects) {
  using Kind = KindOf<Style>;
  const auto* hybrid = dynamic_cast<typename Kind::Hybrid*>(lmp->force->*Kind::style);
  std::vector<bool> wanted;
  for (int type = 1; type <= lmp->atom->*Kind::type_count; ++type) {
    const int part = hybrid != nullptr ? (hybrid->*HybridMap<typename Kind::Hybrid>::style_of_type)[type] : 0;
    wanted.push_back((hybrid == nullptr || (part >= 0 && hybrid->styles[part] == style)) && selects(type));
  }
  return wanted;
}

/// Returns the `wanted` terms of this kind. They come from the whole list, since a hybrid's own lists are stale once
/// the device has rebuilt.
template <typename Kind>
BondedTerms view_terms(LAMMPS* lmp, const std::vector<bool>& wanted, bool ghosts_are_loaded) {
  const LAMMPS_NS::NTopo& built = *(lmp->neighbor->*Kind::builder);
  return view_terms(lmp, built.*Kind::list, built.*Kind::list_length, Kind::num_atoms, wanted, ghosts_are_loaded);
}

}  // namespace mdaccel::lammps
