// Per-atom data is registered here, and not listed where it is used: loading, migration and the host's copies all loop
// over the registry.
#pragma once

#include <array>
#include <variant>
#include <vector>

#include "lib/atoms/atom_array.h"
#include "lib/atoms/host_atoms.h"

namespace mdaccel {

/// Says what a field is to the host, whose code asks for whole kinds of data.
enum class HostData {
  /// Host code neither asks for the field nor changes it while the atoms are loaded.
  none,
  positions,
  velocities,
  forces,
  /// Only the host changes these, so its copy is always current, but for the bits of dynamic groups and for charges
  /// that a fix equilibrates.
  attributes,
  /// The field belongs to a fix or a method, and not to the atoms.
  of_style,
};

/// Says what a field has a row for.
enum class Rows { owned_atoms, atoms_and_host_ghosts, owned_atoms_or_types };

/// Says what becomes of a field when atoms change ranks.
enum class AtMigration {
  /// Each row goes with its atom. The host's copy must do so too.
  follows,
  /// The values are lost, since they are written anew before they are read.
  starts_over,
};

/// Describes a field.
struct FieldTraits {
  AtomArray::Element element;
  /// This is the number of values in a row, or the member that holds it.
  std::variant<int, int HostAtoms::*> width;
  AtMigration at_migration;
  HostData kind = HostData::of_style;
  Rows rows = Rows::owned_atoms;
  /// This is the ATOM_* bit by which operations name the field, or 0 if they take it as an array of their own.
  unsigned bit = 0;
  AtomArray::Order order = AtomArray::Order::host;
};

class Field;

/// Lists the fields of one set of atoms, in the order in which they were made.
class Fields {
 public:
  /// Makes an empty registry. `layout` gives the numbers of rows, and its owner keeps it up to date.
  Fields(Context& context, AtomOrder& order, const HostAtoms& layout)
      : context_(context), order_(order), layout_(layout) {}
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;

  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }
  /// Returns the field that has this ATOM_* bit.
  Field& named_by(unsigned bit) const;

 private:
  friend class Field;

  Context& context_;
  AtomOrder& order_;
  const HostAtoms& layout_;
  std::vector<Field*> all_;
  std::array<Field*, 32> by_bit_{};
};

/// A field is a per-atom array that stays registered as long as it lives, and so keeps up with the atoms by itself.
class Field : public AtomArray {
 public:
  /// Registers an array whose copy on the host is the current one.
  Field(Fields& registry, const FieldTraits& traits, Locator host);
  ~Field();

  const FieldTraits& traits() const { return traits_; }
  /// Returns whether its rows go with the atoms to other ranks.
  bool migrates() const { return traits_.at_migration == AtMigration::follows && is_per_atom(); }
  /// Takes the present number of rows, and declares the host's copy to be the current one.
  void start_over();

 private:
  bool is_per_atom() const { return traits_.rows != Rows::owned_atoms_or_types || registry_.layout_.mass_is_per_atom; }

  Fields& registry_;
  FieldTraits traits_;
};

}  // namespace mdaccel
