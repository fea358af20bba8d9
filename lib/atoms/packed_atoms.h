#pragma once

#include "lib/atoms/atom_map.h"
#include "lib/atoms/bins.h"
#include "lib/atoms/migration.h"
#include "lib/atoms/overlapped_launch.h"
#include "lib/domain/domain.h"
#include "lib/domain/halo.h"

namespace mdaccel {

/// Keeps what the force loops read: a PosType for each owned atom, remote ghost and periodic ghost. The format and the
/// order are described in kernels/atoms/postype.h.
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

  /// Takes a new domain, and lays out the bins for the next sort.
  void set_domain(const Domain& domain);
  /// Has the next sort's bins suit this cutoff; see Bins::refine_for.
  void refine_bins_for(double cutoff) { bins_.refine_for(cutoff, domain_at_sort_); }
  /// Changes the box between sorts. The periodic ghosts follow it. It acts at once, so no recorded work may depend on
  /// the old box.
  void move_box(const Box& box);
  /// Declares that a launch changes the box in the Status.
  void box_has_moved();
  /// Returns a number that grows whenever the box changes.
  std::uint64_t box_moves() const { return box_moves_; }
  /// Takes the box over from the Status, as the launches so far leave it, and returns it.
  const Box& fetch_box();
  /// This is true if recorded work changes the box, and the host's is therefore stale.
  bool box_is_on_device = false;
  /// Sets Domain::edge_rates, by which wrapping changes velocities in a flow.
  void set_edge_rates(const std::array<double, 6>& rates) { domain_.edge_rates = rates; }
  const Domain& domain() const { return domain_; }
  /// Returns the domain with the box that xhold belongs to.
  const Domain& domain_at_sort() const { return domain_at_sort_; }
  /// Returns whether no atom has moved since the last sort.
  bool is_freshly_sorted() const { return version_at_sort_ == atoms_.positions.version(); }
  /// Returns the number of sorts so far.
  std::uint64_t sorts() const { return sorts_; }

  /// Sorts the atoms by bin and makes their ghosts. With Wrap::into_box, atoms are first wrapped into the box and sent
  /// to the ranks that they belong to. If that leaves one outside, or a kernel has raised a fault, nothing is sorted
  /// and the result is false.
  bool sort(Wrap wrap, Haste haste);
  Migration& migration() { return migration_; }
  /// Returns the halo, which is null on one rank and when the host supplies the ghosts.
  Halo* halo() { return atoms_.order.halo; }
  /// Returns which tiles of atoms wait for the halo; see Halo::borders.
  const Buffer& borders() const { return halo_.borders(); }

  /// Declares that the host has changed positions or types.
  void atoms_changed() { atoms_packed_ = false; }
  /// Brings all PosTypes up to date, those of ghosts included, and returns them.
  Buffer& current();
  /// Brings the PosTypes up to date and runs a loop that reads them through `as_they_are`. If the loop can be split,
  /// its interior atoms run while the halo is on its way.
  void launch_overlapped(const OverlappedLaunch& loop);
  /// Returns the PosTypes without updating them.
  const Buffer& as_they_are() const { return postypes_; }
  /// Returns the full positions of the owned atoms and the remote ghosts, up to date and in the device's order.
  const Buffer& positions();
  /// Returns the PosTypes, of which only those of the owned atoms and of the host's ghosts need be up to date.
  Buffer& of_atoms();
  /// Returns the PosTypes for a kernel that moves the atoms in place, and calls move_own_ghosts.
  Buffer& for_moving();
  /// Declares that the kernel of for_moving leaves the periodic ghosts where they are after all.
  void leave_ghosts_behind() { ghosts_current_ = false; }
  /// Returns the PosTypes as LAMMPS's computes find them. Once the present turn's forces have seen the ghosts, those
  /// stay where they are, whatever then moves the atoms or the box.
  Buffer& with_ghosts_of_forces() {
    return turn_of_ghosts_ == context_.status().launched_turn ? of_atoms() : current();
  }
  /// Returns a second array, for a kernel that reads the PosTypes while it writes the moved ones, as for_moving
  /// says. Call flip() after it.
  Buffer& next();
  /// Makes the array of next() the current one.
  void flip();

  /// Runs a loop that reads `values`, `width` reals for each packed atom, and fills in the ghosts' values for it. On
  /// entry only the atoms of `of_atoms` have theirs, and the ghosts that follow their atoms.
  void launch_overlapped_with(Buffer& values, const OverlappedLaunch& loop, int width = 1);

  /// Returns each packed atom's charge times charge_scale(), as a `real`.
  const Buffer& charges();
  /// Returns the factor on charges that makes q_i q_j / r an energy in the host's units, with r in units of
  /// LENGTH_UNIT.
  double charge_scale() const { return std::sqrt(atoms_.coulomb_constant() / context_.format().length_unit); }
  /// Returns, for each atom in the host's order, its index in the device's.
  const Buffer& device_index();
  /// Returns the number of packed atoms: owned atoms, remote ghosts and periodic ghosts.
  int count() const { return atoms_.total() + ghosts_.count(); }
  const Bins& bins() const { return bins_; }
  PeriodicGhosts& periodic_ghosts() { return ghosts_; }
  AtomMap& atom_map() { return atom_map_; }

 private:
  void send_box();
  void atoms_have_moved();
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
  std::uint64_t box_moves_ = 0;
  std::optional<std::uint64_t> version_at_sort_;
  /// This is the turn in which the ghosts were last asked for.
  std::optional<std::uint32_t> turn_of_ghosts_;
  bool next_is_in_use_ = false;
  bool atoms_packed_ = false;
  bool remote_current_ = false;
  /// Full positions go through the halo only if something needs more than PosTypes.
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
