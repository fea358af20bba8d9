#pragma once

#include <array>
#include <functional>
#include <vector>

#include "lib/atoms/atom_array.h"

namespace mdaccel {

/// Says where the host keeps the shapes and quaternions of its ellipsoids, in structs that are `stride` doubles apart.
struct HostEllipsoids {
  /// For each atom and ghost, this gives the index of its struct, which is negative for a point particle.
  const int* index = nullptr;
  double* semiaxes = nullptr;
  double* orientations = nullptr;
  std::size_t stride = 0;
};

/// Says where a host engine keeps its atoms, in its own order and units. Vectors are stored atom by atom as x, y, z.
/// Arrays that it lacks are null.
struct HostAtoms {
  int owned = 0;
  /// The host supplies this many ghosts. They follow the owned atoms in `positions`, `types`, `groups`, `charges`,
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
  /// This factor turns q_i q_j / r into an energy, as LAMMPS's qqrd2e does.
  double coulomb_constant = 1;
  /// These count crossings of the box's faces; see load_image_flags in kernels/domain/box.h.
  void* image_flags = nullptr;
  int image_words = 0;  ///< 32-bit words in each atom's image flags
  int* molecules = nullptr;
  int* ids = nullptr;
  int* special_counts = nullptr;  ///< for each atom, running totals of its 1-2, 1-3 and 1-4 partners
  int* special_ids = nullptr;     ///< for each atom, `special_stride` places for their IDs
  int special_stride = 0;
  double* torques = nullptr;
  double* omega = nullptr;  ///< the angular velocities of spheres
  double* angular_momenta = nullptr;
  double* radii = nullptr;
  double* dipoles = nullptr;  ///< each followed by its length
  HostEllipsoids ellipsoids;
};

/// Returns where the host's arrays are at present.
using HostAtomsSource = std::function<HostAtoms()>;

/// Owns the per-atom arrays. Each reaches the device when a kernel first needs it.
class Atoms {
 public:
  Atoms(Context& context, HostAtomsSource source);
  Atoms(const Atoms&) = delete;
  Atoms& operator=(const Atoms&) = delete;

  /// Forgets the device's copies, and takes counts and order from the host.
  void reload();
  /// Declares whatever the host holds to be current, as is needed after a failure.
  void forget();
  /// Declares that the host may have changed types, groups, masses, charges or sizes.
  void attributes_changed();

  /// Takes `remote` ghosts from other ranks until the next reload. The owned atoms must be in the host's order.
  void add_halo(Halo& halo, int remote);
  /// Puts positions and velocities back into the host's order, which starts a migration; see AtomArray::unsort.
  void unsort();
  /// Returns all arrays that follow the atoms to other ranks.
  std::vector<AtomArray*> migrating_arrays();
  /// Repeats the host's exchange in every migrating array, which ends a migration; see ExchangePlan.
  void follow_host(const Buffer& moves, int move_count, int kept);
  /// Returns the number of migrations since the last reload.
  std::uint64_t migrations() const { return migrations_; }
  /// Returns the index, in the host's order, from which on the atoms arrived with the last migration.
  int first_arrival() const { return first_arrival_; }

  int owned() const { return layout_.owned; }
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
  AtomArray positions;
  AtomArray xhold;  ///< the positions at the last rebuild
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

  /// Calls `visit(row, values)` for each ellipsoid, with its row of `rows` and the host's values at `member`.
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
