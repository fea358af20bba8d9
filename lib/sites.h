#pragma once

#include "lib/atoms.h"
#include "lib/halo.h"
#include "lib/migration.h"
#include "lib/prefix_sum.h"
#include "lib/region.h"

namespace mdaccel {

/// A force loop that can take the interior atoms while a halo is on its way, and the rest afterwards.
struct Sweep {
  /// Takes INTERIOR_ATOMS, BORDER_ATOMS or ALL_ATOMS.
  std::function<void(int part)> launch;
  /// Sums over blocks need one launch.
  bool can_split;

  void begin() const {
    if (can_split) launch(INTERIOR_ATOMS);
  }
  void finish() const { launch(can_split ? BORDER_ATOMS : ALL_ATOMS); }
};

/// What the force loops read: the owned atoms, sorted by cell; foreign atoms, which the host or other ranks supply; and
/// the images of both that lie within reach, sorted by cell. Lists name owned atoms and images only.
///
/// With several ranks, all of them must make the same calls.
class Sites {
 public:
  Sites(Context& context, Atoms& atoms)
      : context_(context), atoms_(atoms), prefix_sum_(context), halo_(context), migration_(context, atoms) {}

  void set_region(const Region& region);
  /// Between sorts, images follow a box that changes.
  void move_box(const Box& box);
  void set_edge_rates(const std::array<double, 6>& rates) { region_.edge_rates = rates; }
  const Region& region() const { return region_; }
  /// With the box that the anchors belong to.
  const Region& region_at_sort() const { return region_at_sort_; }
  /// Grows with each sort.
  std::uint64_t sorts() const { return sorts_; }

  /// Sorts the atoms and makes their images. With `wraps`, atoms are first wrapped into the box; if that leaves one
  /// outside, or a kernel has raised a fault, nothing is sorted and the result is false. They then also go to the ranks
  /// that they belong to.
  bool sort(bool wraps);
  Migration& migration() { return migration_; }
  /// Null on one rank, and with ghosts from the host.
  Halo* halo() { return atoms_.order.halo; }
  const Buffer& borders() const { return halo_.borders(); }

  /// The host changed positions or types.
  void atoms_changed() { atoms_packed_ = false; }
  /// The sites, up to date.
  Buffer& current();
  /// Runs a loop that reads them through `as_they_are`.
  void sweep(const Sweep& loop);
  const Buffer& as_they_are() const { return sites_; }
  /// The owned and the foreign atoms' positions, up to date.
  const Buffer& positions();
  /// The sites without the images, and without other ranks' atoms.
  Buffer& of_atoms();
  /// For a kernel that moves the atoms in place.
  Buffer& for_moving();
  /// For a kernel that reads the sites while it moves the atoms: where to write. Call flip() after it.
  Buffer& next();
  void flip();

  /// Runs a loop that reads a `real` of each site, which so far only the atoms of `of_atoms` have.
  void sweep_with(Buffer& values, const Sweep& loop);

  /// Gives the images their places in another array of sites.
  void move_images_of(const Buffer& sites);

  /// A `real` for each site. The product of two, over their distance in length units, is an energy.
  const Buffer& charges();
  double charge_scale() const { return std::sqrt(atoms_.coulomb_constant() / context_.format().length_unit); }
  /// For each atom in the host's order, its place in the device's.
  const Buffer& device_index();
  /// For atom_with_id in kernels/id_map.h.
  struct IdMap {
    int bits;
    const Buffer& table;
    const Buffer& ids;
  };
  IdMap id_map();
  const Record& lattice() const { return lattice_; }
  /// For nearest_displacement in kernels/box.h.
  Record periods() const { return region_.periods(context_.format()); }

  int count() const { return count_; }
  /// For each site after the atoms, its atom and its shift.
  const Buffer& images() const { return images_; }
  const Grid& grid() const { return grid_; }
  const Buffer& cell_starts() const { return cell_starts_; }
  const Buffer& true_cells() const { return true_cells_; }

 private:
  geryon::Kernel& sort_kernel(const char* name);
  /// For the present number of atoms.
  void lay_out_grid(const Region& region);
  bool count_sites(bool wraps);
  void move_into_order();
  void pack(int first, int end, const Buffer& types);
  void fetch_foreign(const Halo::Work& meanwhile);
  int image_count() const { return count_ - atoms_.total(); }

  Context& context_;
  Atoms& atoms_;
  PrefixSum prefix_sum_;
  Halo halo_;
  Migration migration_;
  Region region_;
  Region region_at_sort_;
  std::uint64_t sorts_ = 0;
  Grid grid_;
  Record lattice_;
  Record geometry_;
  Record grid_record_;
  int count_ = 0;
  bool atoms_packed_ = false;
  bool foreign_current_ = false;
  /// Whole positions travel only if something needs more than sites.
  bool shares_positions_ = false;
  bool images_current_ = false;
  int id_map_bits_ = 0;  ///< 0 while it is stale
  bool device_index_current_ = false;
  std::optional<std::uint64_t> version_of_charges_;

  Buffer sites_;
  Buffer next_sites_;
  Buffer images_;
  Buffer cell_counts_;
  Buffer cell_starts_;
  Buffer true_cells_;
  Buffer charges_;
  Buffer id_table_;
  Buffer new_index_;
  Buffer spare_velocities_;
  Buffer spare_host_index_;
};

}  // namespace mdaccel
