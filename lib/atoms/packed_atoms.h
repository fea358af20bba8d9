#pragma once

#include "lib/atoms/atom_map.h"
#include "lib/atoms/bins.h"
#include "lib/atoms/migration.h"
#include "lib/atoms/overlapped_launch.h"
#include "lib/domain/domain.h"
#include "lib/domain/halo.h"

namespace mdaccel {

/// What the force loops read: the owned atoms, sorted by cell; remote atoms, which the host or other ranks supply; and
/// the images of both that lie within reach, sorted by cell. Lists name owned atoms and images only.
///
/// With several ranks, all of them must make the same calls.
class PackedAtoms {
 public:
  PackedAtoms(Context& context, Atoms& atoms)
      : context_(context),
        atoms_(atoms),
        ghosts_(context),
        bins_(context, atoms, ghosts_),
        atom_map_(context, atoms),
        halo_(context),
        migration_(context, atoms) {}

  void set_domain(const Domain& domain);
  /// Between sorts, images follow a box that changes.
  void move_box(const Box& box);
  void set_edge_rates(const std::array<double, 6>& rates) { domain_.edge_rates = rates; }
  const Domain& domain() const { return domain_; }
  /// With the box that the anchors belong to.
  const Domain& domain_at_sort() const { return domain_at_sort_; }
  /// Whether no atom has moved since the last sort.
  bool is_freshly_sorted() const { return version_at_sort_ == atoms_.positions.version(); }
  /// Grows with each sort.
  std::uint64_t sorts() const { return sorts_; }

  /// Sorts the atoms and makes their images. With Wrap::into_box, atoms are first wrapped into the box; if that leaves
  /// one outside, or a kernel has raised a fault, nothing is sorted and the result is false. They then also go to the
  /// ranks that they belong to.
  bool sort(Wrap wrap);
  Migration& migration() { return migration_; }
  /// Null on one rank, and with ghosts from the host.
  Halo* halo() { return atoms_.order.halo; }
  const Buffer& borders() const { return halo_.borders(); }

  /// The host changed positions or types.
  void atoms_changed() { atoms_packed_ = false; }
  /// The sites, up to date.
  Buffer& current();
  /// Runs a loop that reads them through `as_they_are`.
  void launch_overlapped(const OverlappedLaunch& loop);
  const Buffer& as_they_are() const { return postypes_; }
  /// The owned and the remote atoms' positions, up to date.
  const Buffer& positions();
  /// The sites without the images, and without other ranks' atoms.
  Buffer& of_atoms();
  /// For a kernel that moves the atoms in place.
  Buffer& for_moving();
  /// For a kernel that reads the sites while it moves the atoms: where to write. Call flip() after it.
  Buffer& next();
  void flip();

  /// Runs a loop that reads a `real` of each site, which so far only the atoms of `of_atoms` have.
  void launch_overlapped_with(Buffer& values, const OverlappedLaunch& loop);

  /// A `real` for each site. The product of two, over their distance in length units, is an energy.
  const Buffer& charges();
  double charge_scale() const { return std::sqrt(atoms_.coulomb_constant() / context_.format().length_unit); }
  /// For each atom in the host's order, its place in the device's.
  const Buffer& device_index();
  /// For nearest_displacement in kernels/domain/box.h.
  KernelParams periods() const { return domain_.periods(context_.format()); }

  int count() const { return atoms_.total() + ghosts_.count(); }
  const Bins& bins() const { return bins_; }
  PeriodicGhosts& periodic_ghosts() { return ghosts_; }
  AtomMap& atom_map() { return atom_map_; }

 private:
  void pack(int first, int end, const Buffer& types);
  void fetch_remote(const Halo::Work& meanwhile);

  Context& context_;
  Atoms& atoms_;
  PeriodicGhosts ghosts_;
  Bins bins_;
  AtomMap atom_map_;
  Halo halo_;
  Migration migration_;
  Domain domain_;
  Domain domain_at_sort_;
  std::uint64_t sorts_ = 0;
  std::optional<std::uint64_t> version_at_sort_;
  bool next_is_in_use_ = false;
  bool atoms_packed_ = false;
  bool remote_current_ = false;
  /// Whole positions travel only if something needs more than sites.
  bool shares_positions_ = false;
  bool ghosts_current_ = false;
  bool device_index_current_ = false;
  std::optional<std::uint64_t> version_of_charges_;

  Buffer postypes_;
  Buffer next_postypes_;
  Buffer charges_;
  Buffer new_index_;
};

}  // namespace mdaccel
