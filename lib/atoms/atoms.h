#pragma once

#include <array>
#include <functional>
#include <vector>

#include "lib/atoms/atom_array.h"

namespace mdaccel {

/// Records of those atoms that are ellipsoids, `stride` doubles apart.
struct HostEllipsoids {
  /// For each atom and ghost, its record; negative for a point.
  const int* index = nullptr;
  double* semiaxes = nullptr;
  double* orientations = nullptr;
  std::size_t stride = 0;
};

/// Where a host engine keeps its atoms. Arrays that it lacks are null.
struct HostAtoms {
  int owned = 0;
  /// Ghosts that the host supplies. They follow the owned atoms in `positions`, `types`, `groups`, `charges`,
  /// `molecules`, `ids`, `radii` and `dipoles`.
  int remote = 0;
  int type_count = 0;
  double* positions = nullptr;
  double* velocities = nullptr;
  double* forces = nullptr;
  int* types = nullptr;   ///< from 1
  int* groups = nullptr;  ///< one bit for each
  double* masses = nullptr;
  bool mass_is_per_atom = false;  ///< or per type
  double* charges = nullptr;
  /// Times two charges over their distance, this is an energy.
  double coulomb_constant = 1;
  /// Crossings of the box's faces; see load_image_flags in kernels/domain/box.h.
  void* image_flags = nullptr;
  int image_words = 0;
  int* molecules = nullptr;
  int* ids = nullptr;
  int* special_counts = nullptr;  ///< three running totals for each atom
  int* special_ids = nullptr;
  int special_stride = 0;
  double* torques = nullptr;
  double* omega = nullptr;  ///< the angular velocities of spheres
  double* angular_momenta = nullptr;
  double* radii = nullptr;
  double* dipoles = nullptr;  ///< each followed by its length
  HostEllipsoids ellipsoids;
};

using HostAtomsSource = std::function<HostAtoms()>;

/// Every per-atom array. Each reaches the device when a kernel first needs it.
class Atoms {
 public:
  Atoms(Context& context, HostAtomsSource source);
  Atoms(const Atoms&) = delete;
  Atoms& operator=(const Atoms&) = delete;

  /// Forgets the device's copies, and takes counts and order from the host.
  void reload();
  /// After a failure: whatever the host holds counts as current.
  void forget();
  /// The host may have changed types, groups, masses, charges or sizes.
  void attributes_changed();

  /// Takes the remote atoms from other ranks until the next reload. The owned ones must be in the host's order.
  void add_halo(Halo& halo, int remote);
  /// The stages of a migration; see AtomArray.
  void unsort();
  std::vector<AtomArray*> migrating_arrays();
  void follow_host(const Buffer& moves, int move_count, int kept);
  /// Since the last reload. The atoms from `first_arrival` on came with the last one.
  std::uint64_t migrations() const { return migrations_; }
  int first_arrival() const { return first_arrival_; }

  int owned() const { return layout_.owned; }
  /// With the remote ones, whether the host supplies them or other ranks do.
  int total() const { return order.halo != nullptr ? order.rows_with_halo : on_host(); }
  /// Those that the host has rows for.
  int on_host() const { return layout_.owned + layout_.remote; }
  int type_count() const { return layout_.type_count; }
  bool mass_is_per_atom() const { return layout_.mass_is_per_atom; }
  bool has_velocities() const { return layout_.velocities != nullptr; }
  bool has_ids() const { return layout_.ids != nullptr; }
  bool has_molecules() const { return layout_.molecules != nullptr; }
  bool has_torques() const { return layout_.torques != nullptr; }
  int image_words() const { return layout_.image_words; }
  /// Grows whenever the host's atoms, or their order, may have changed other than by migration.
  std::uint64_t generation() const { return generation_; }
  double coulomb_constant() const { return layout_.coulomb_constant; }
  /// Over all ranks, regardless of sign.
  double sum_of_charge_sizes();
  int special_stride() const { return layout_.special_stride; }

  /// The positions at the last sort, in the host's order.
  std::vector<double>& xhold_on_host();

  AtomOrder order;
  AtomArray positions;
  AtomArray xhold;
  AtomArray velocities;
  AtomArray forces;
  AtomArray torques;
  // These stay in the host's order.
  AtomArray image_flags;
  AtomArray types;
  AtomArray groups;
  AtomArray masses;
  AtomArray charges;
  AtomArray molecules;
  AtomArray ids;
  AtomArray special_counts;
  AtomArray special_ids;
  AtomArray omega;
  AtomArray angular_momenta;
  AtomArray orientations;
  AtomArray dipoles;
  AtomArray radii;
  AtomArray semiaxes;

 private:
  template <typename Value>
  AtomArray::Locator locate(Value* HostAtoms::*member) {
    return [this, member] { return source_().*member; };
  }

  void number_in_order();
  void size_ellipsoids();

  /// Calls `visit(row, record)` for each ellipsoid, with its row of `rows` and its record's `member`.
  template <typename Row, typename Visit>
  void for_each_ellipsoid(std::vector<Row>& rows, double* HostEllipsoids::*member, const Visit& visit);

  Context& context_;
  HostAtomsSource source_;
  HostAtoms layout_;
  std::vector<double> host_xhold_;
  std::vector<std::array<double, 4>> host_orientations_;
  std::vector<std::array<double, 3>> host_semiaxes_;
  std::uint64_t generation_ = 0;
  std::uint64_t migrations_ = 0;
  int first_arrival_ = 0;
  std::uint64_t version_of_charge_sizes_ = 0;
  double sum_of_charge_sizes_ = 0;
};

/// Whether a sort first brings the atoms back into the box, or takes them where the host has put them.
enum class Wrap { none, into_box };

/// The arrays of wrap_atom in kernels/domain/box.h, acquired for what it does to them. Those it does not touch are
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
