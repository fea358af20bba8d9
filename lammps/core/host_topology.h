// LAMMPS's bonds, angles, dihedrals and impropers, in the library's terms.
#pragma once

#include "angle_hybrid.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "improper_hybrid.h"
#include "lammps/core/host.h"
#include "lib/bonded_force.h"
#include "ntopo.h"

namespace mdaccel::lammps {

/// Protected members of another object are in reach only through member pointers.
struct TopologyLists : LAMMPS_NS::Neighbor {
  static constexpr auto bonds = &TopologyLists::neigh_bond;
  static constexpr auto angles = &TopologyLists::neigh_angle;
  static constexpr auto dihedrals = &TopologyLists::neigh_dihedral;
  static constexpr auto impropers = &TopologyLists::neigh_improper;
};

template <typename Hybrid>
struct HybridMap : Hybrid {
  static constexpr auto style_of_type = &HybridMap::map;
};

// NOLINTBEGIN(bugprone-macro-parentheses): it pastes names
#define MDACCEL_BONDED_KIND(Base, word, corner_count)                     \
  struct Base##Kind {                                                     \
    using Hybrid = LAMMPS_NS::Base##Hybrid;                               \
    static constexpr const char* name = #word;                            \
    static constexpr int corners = corner_count;                          \
    static constexpr auto style = &LAMMPS_NS::Force::word;                \
    static constexpr auto style_name = &LAMMPS_NS::Force::word##_style;   \
    static constexpr auto factories = &LAMMPS_NS::Force::word##_map;      \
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

/// Those rows of one of LAMMPS's lists whose type, from 0, is `wanted`. Without `ghosts_are_loaded`, each term comes
/// once and names owned atoms only.
BondedTerms view_terms(LAMMPS* lmp, int** rows, int count, int corners, const std::vector<bool>& wanted,
                       bool ghosts_are_loaded);

/// The terms of `style` for the types that `selects`. They come from the whole list: a hybrid's own lists are stale
/// once the device has rebuilt.
template <typename Style, typename Selects>
BondedTerms view_terms(LAMMPS* lmp, const Style* style, bool ghosts_are_loaded, const Selects& selects) {
  using Kind = KindOf<Style>;
  const auto* hybrid = dynamic_cast<typename Kind::Hybrid*>(lmp->force->*Kind::style);
  std::vector<bool> wanted;
  for (int type = 1; type <= lmp->atom->*Kind::type_count; ++type) {
    const int part = hybrid != nullptr ? (hybrid->*HybridMap<typename Kind::Hybrid>::style_of_type)[type] : 0;
    wanted.push_back((hybrid == nullptr || (part >= 0 && hybrid->styles[part] == style)) && selects(type));
  }
  const LAMMPS_NS::NTopo& built = *(lmp->neighbor->*Kind::builder);
  return view_terms(lmp, built.*Kind::list, built.*Kind::list_length, Kind::corners, wanted, ghosts_are_loaded);
}

}  // namespace mdaccel::lammps
