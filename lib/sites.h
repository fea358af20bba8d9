#pragma once

#include "lib/atoms.h"
#include "lib/prefix_sum.h"
#include "lib/region.h"

namespace mdaccel {

/// What the force loops read: owned atoms, then ghosts, each sorted by cell. A ghost is a foreign atom that the host
/// supplies or a periodic image made here, and no loop tells them apart.
class Sites {
 public:
  Sites(Context& context, Atoms& atoms) : context_(context), atoms_(atoms), prefix_sum_(context) {}

  void set_region(const Region& region);
  /// Between sorts, images follow a box that changes.
  void move_box(const Box& box);
  void set_edge_rates(const std::array<double, 6>& rates) { region_.edge_rates = rates; }
  const Region& region() const { return region_; }

  /// Sorts the atoms and makes their images. With `wraps`, atoms are first wrapped into the box; if that leaves one
  /// outside, nothing is sorted and the result is false.
  bool sort(bool wraps);

  /// The host changed positions or types.
  void atoms_changed() { atoms_packed_ = false; }
  /// The sites, up to date.
  Buffer& current();
  /// The same without the images.
  Buffer& of_atoms();
  /// For a kernel that moves the atoms in place.
  Buffer& for_moving();
  /// For a kernel that reads the sites while it moves the atoms: where to write. Call flip() after it.
  Buffer& next();
  void flip();

  /// Gives each image its atom's value, a `real`.
  void copy_to_images(Buffer& values);

  /// Gives the images their places in another array of sites.
  void move_images_of(const Buffer& sites);

  /// A `real` for each site. The product of two, over their distance in length units, is an energy.
  const Buffer& charges();
  double charge_scale() const { return std::sqrt(atoms_.coulomb_constant() / context_.format().length_unit); }
  /// For each atom in the host's order, its place in the device's.
  const Buffer& device_index();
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
  bool count_sites(bool wraps);
  void move_into_order();
  int image_count() const { return count_ - atoms_.total(); }

  Context& context_;
  Atoms& atoms_;
  PrefixSum prefix_sum_;
  Region region_;
  Grid grid_;
  Record lattice_;
  Record geometry_;
  Record grid_record_;
  int count_ = 0;
  bool atoms_packed_ = false;
  bool images_current_ = false;
  bool device_index_current_ = false;
  std::optional<std::uint64_t> version_of_charges_;

  Buffer sites_;
  Buffer next_sites_;
  Buffer images_;
  Buffer cell_counts_;
  Buffer cell_starts_;
  Buffer true_cells_;
  Buffer charges_;
  Buffer new_index_;
  Buffer spare_velocities_;
  Buffer spare_host_index_;
};

}  // namespace mdaccel
