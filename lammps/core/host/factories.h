// LAMMPS's tables of the functions that create its styles. Earlier releases keep a map in each instance, and later
// ones a registry for the whole process. Writing to them directly serves every kind of style.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lammps/core/host/host_differences.h"
#include "output.h"

namespace mdaccel::lammps {

/// Refers to the factories of one kind of style, here in a registry.
template <typename Table>
class Factories {
 public:
  using Creator = decltype(std::declval<Table&>().find(""));

  explicit Factories(Table& table) : table_(table) {}

  /// Adds a style, or takes the place of the one with that name.
  void set(const std::string& name, Creator create) const { table_.set_plugin(name, create); }
  /// Returns null if there is no such style.
  Creator find(const std::string& name) const { return table_.find(name); }
  std::vector<std::string> names() const { return table_.keys(); }
  /// Returns a name that begins like this, if there is one.
  std::optional<std::string> name_that_starts(const std::string& start) const {
    for (const std::string& name : names()) {
      if (name.rfind(start, 0) == 0) return name;
    }
    return std::nullopt;
  }

 private:
  Table& table_;
};

/// Does the same for a map.
template <typename Function>
class Factories<std::map<std::string, Function>> {
 public:
  using Creator = Function;

  explicit Factories(std::map<std::string, Creator>& table) : table_(table) {}

  void set(const std::string& name, Creator create) const { table_[name] = create; }
  Creator find(const std::string& name) const {
    const auto found = table_.find(name);
    return found != table_.end() ? found->second : nullptr;
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(table_.size());
    for (const auto& entry : table_) all.push_back(entry.first);
    return all;
  }
  std::optional<std::string> name_that_starts(const std::string& start) const {
    const auto found = table_.lower_bound(start);
    if (found == table_.end() || found->first.rfind(start, 0) != 0) return std::nullopt;
    return found->first;
  }

 private:
  std::map<std::string, Creator>& table_;
};

// Defines pair_factories(lmp) and its like.
// NOLINTBEGIN(bugprone-macro-parentheses): it pastes names
#define MDACCEL_FACTORIES(kind, Class, member)                                 \
  template <typename Owner>                                                    \
  using Has_##kind##_registry = decltype(Owner::kind##_styles());              \
  template <typename Owner = LAMMPS_NS::Class, typename Instance = LAMMPS>     \
  auto kind##_factories([[maybe_unused]] Instance* lmp) {                      \
    if constexpr (differences::compiles<Has_##kind##_registry, Owner>) {       \
      return Factories(Owner::kind##_styles());                                \
    } else {                                                                   \
      using Map = std::remove_reference_t<decltype(*lmp->member->kind##_map)>; \
      return Factories<Map>(*lmp->member->kind##_map);                         \
    }                                                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

MDACCEL_FACTORIES(pair, Force, force)
MDACCEL_FACTORIES(bond, Force, force)
MDACCEL_FACTORIES(angle, Force, force)
MDACCEL_FACTORIES(dihedral, Force, force)
MDACCEL_FACTORIES(improper, Force, force)
MDACCEL_FACTORIES(kspace, Force, force)
MDACCEL_FACTORIES(fix, Modify, modify)
MDACCEL_FACTORIES(compute, Modify, modify)
MDACCEL_FACTORIES(region, Domain, domain)
MDACCEL_FACTORIES(dump, Output, output)
MDACCEL_FACTORIES(command, Input, input)
MDACCEL_FACTORIES(integrate, Update, update)
MDACCEL_FACTORIES(minimize, Update, update)

}  // namespace mdaccel::lammps
