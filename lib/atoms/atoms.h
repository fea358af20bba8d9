#pragma once

#include <array>
#include <functional>
#include <vector>

#include "lib/atoms/fields.h"

namespace mdaccel {

/// Says whether a load chooses the variants of kernels for its number of atoms, or keeps those of the last load.
enum class KernelChoice { anew, kept };

/// Owns the atoms' own fields, and the registry of all. Each field reaches the device when a kernel first needs it.
class Atoms {
  HostAtoms layout_;

 public:
  Atoms(Context& context, HostAtomsSource source);
  Atoms(const Atoms&) = delete;
  Atoms& operator=(const Atoms&) = delete;

  /// Forgets the device's copies, and takes counts and order from the host.
  void reload(KernelChoice choice = KernelChoice::anew);
  /// Declares whatever the host holds to be current, as is needed after a failure.
  void forget();
  /// Declares that the host may have changed types, groups, molecules, masses, charges or sizes.
  void attributes_changed();
  /// Declares that a host which supplies the ghosts may have changed their positions and attributes, and the atoms'.
  void host_has_moved_atoms();

  /// Takes `remote` ghosts from other ranks until the next reload. The owned atoms must be in the host's order.
  void add_halo(Halo& halo, int remote);
  /// Puts the sorted fields back into the host's order, which starts a migration; see AtomArray::unsort.
  void unsort();
  /// Repeats the host's moves in every migrating field, and takes its new number of atoms; see ExchangePlan.
  void follow_host(const Buffer& moves, int move_count);
  /// Returns the number of migrations since the last reload.
  std::uint64_t migrations() const { return migrations_; }

  /// Returns where the host's arrays are. Only the attributes are sure to be current there.
  HostAtoms host() const { return source_(); }
  int owned() const { return layout_.owned; }
  /// Returns the number of owned atoms for which the variants of kernels are chosen. It stays as atoms come and go, so
  /// that nothing is compiled in mid-run.
  int planned() const;
  /// Returns the number of owned atoms and remote ghosts, whether the host supplies those or other ranks do.
  int total() const { return order.halo != nullptr ? order.rows_with_halo : on_host(); }
  /// Returns the number of atoms and ghosts that the host has rows for.
  int on_host() const { return layout_.owned + layout_.remote; }
  int type_count() const { return layout_.type_count; }
  bool mass_is_per_atom() const { return layout_.mass_is_per_atom; }
  bool has_velocities() const { return layout_.velocities != nullptr; }
  bool has_ids() const { return layout_.ids != nullptr; }
  bool has_molecules() const { return layout_.molecules != nullptr; }
  bool has_torques() const { return layout_.torques != nullptr; }
  int image_words() const { return layout_.image_words; }
  /// Returns a number that grows whenever the host's atoms, or their order, may have changed other than by migration.
  std::uint64_t generation() const { return generation_; }
  double coulomb_constant() const { return layout_.coulomb_constant; }
  /// Returns the sum of |q| over all ranks. All ranks must call it together.
  double sum_of_charge_sizes();
  int special_stride() const { return layout_.special_stride; }

  /// Returns the positions at the last rebuild, as x, y, z for each atom in the host's order.
  std::vector<double>& xhold_on_host();

  AtomOrder order;
  Fields fields;
  Field positions;
  Field xhold;  ///< the positions at the last rebuild
  Field velocities;
  Field forces;
  Field torques;
  Field image_flags;
  Field types;
  Field groups;
  Field masses;
  Field charges;
  Field molecules;
  Field ids;
  Field special_counts;
  Field special_ids;
  Field omega;
  Field angular_momenta;
  Field orientations;
  Field dipoles;
  Field radii;
  Field semiaxes;

 private:
  template <typename Value>
  AtomArray::Locator locate(Value* HostAtoms::*member) {
    return [this, member] { return source_().*member; };
  }

  void number_in_order();
  void size_ellipsoids();

  /// Calls `visit(row, values)` for each ellipsoid, with its row of `rows` and the host's values at `member`.
  template <typename Row, typename Visit>
  void for_each_ellipsoid(std::vector<Row>& rows, double* HostEllipsoids::*member, const Visit& visit);

  Context& context_;
  HostAtomsSource source_;
  std::vector<double> host_xhold_;
  std::vector<std::array<double, 4>> host_orientations_;
  std::vector<std::array<double, 3>> host_semiaxes_;
  std::uint64_t generation_ = 0;
  std::uint64_t migrations_ = 0;
  int planned_ = 0;
  std::uint64_t version_of_charge_sizes_ = 0;
  double sum_of_charge_sizes_ = 0;
};

/// Says whether a sort first wraps the atoms into the box, or takes them where the host has put them.
enum class Wrap { none, into_box };

/// Says whether a rebuild waits to learn how much room it needs. If not, it takes a little more than the last one did,
/// and halts the present turn if that is too little or an atom has left the box.
enum class Haste { none, without_waiting };

/// Acquires the arrays of wrap_atom in kernels/domain/box.h for what it does to them. Those that it does not touch are
/// empty.
class WrappingBuffers {
  const Buffer none_;

 public:
  WrappingBuffers(Atoms& atoms, Wrap wrap, int flowing_groups)
      : WrappingBuffers(atoms, wrap == Wrap::into_box, flowing_groups != 0) {}

  const Buffer& positions;
  const Buffer& velocities;
  const Buffer& groups;
  const Buffer& image_flags;

 private:
  WrappingBuffers(Atoms& atoms, bool wraps, bool flows)
      : positions(atoms.positions.on_device(wraps ? Access::modify : Access::read)),
        velocities(wraps && flows ? atoms.velocities.on_device(Access::modify) : none_),
        groups(wraps && flows ? atoms.groups.on_device(Access::read) : none_),
        image_flags(wraps && atoms.image_words() > 0 ? atoms.image_flags.on_device(Access::modify) : none_) {}
};

}  // namespace mdaccel
