#include "lib/sites.h"

#include <array>
#include <utility>

#include "lib/box_geometry.h"

namespace mdaccel {

void Sites::set_region(const Region& region) {
  lay_out_grid(region);
  region_ = region_at_sort_ = region;
  lattice_ = region.lattice(context_.format());
  geometry_ = region.geometry(context_.format());
}

void Sites::lay_out_grid(const Region& region) {
  region.check_limits(atoms_.total(), context_.format());
  grid_ = Grid(region.bounds(), region.cutoff, atoms_.total(), context_.requested_cell_size());
  grid_record_ = grid_.record(context_.format());
}

void Sites::move_box(const Box& box) {
  if (box == region_.box) return;
  region_.box = box;
  lattice_ = region_.lattice(context_.format());
  images_current_ = false;
}

geryon::Kernel& Sites::sort_kernel(const char* name) {
  return context_.kernel(name, {"kernels/sort.cl"}, {{"FOLDED_GRID", grid_.is_folded()}});
}

bool Sites::count_sites(bool wraps) {
  // The two tables of cells are followed by a zero, the flag for a stray atom, and another zero. So the last three
  // prefix sums are the total, the total, and the total plus the flag.
  std::array<int, 3> tail{};
  const int keys = 2 * grid_.stored_cells() + 1;
  const int entries = keys + static_cast<int>(tail.size());
  geryon::Device& device = context_.device();
  device.reserve(cell_counts_, entries * sizeof(int));
  device.fill(cell_counts_, 0, entries * sizeof(int));
  const WrappingBuffers wrapping(atoms_, wraps, region_.flowing_groups != 0);
  const Buffer none;
  const Buffer& faults = wraps && context_.faults().may_be_raised() ? context_.faults().log() : none;
  sort_kernel("count_sites")(
      {static_cast<std::size_t>(atoms_.total()), 28.0 * atoms_.total()}, atoms_.owned(), atoms_.total(), int{wraps},
      geometry_, lattice_, grid_record_, region_.wrapping(context_.format(), atoms_.image_words()), wrapping.positions,
      wrapping.velocities, atoms_.order.host_index, wrapping.groups, wrapping.image_flags, cell_counts_, faults);
  prefix_sum_(entries, cell_counts_, cell_starts_);
  device.download(tail.data(), cell_starts_, sizeof(tail), keys * sizeof(int));
  count_ = tail.front();
  return tail.back() == count_;
}

void Sites::move_into_order() {
  geryon::Device& device = context_.device();
  const NumberFormat& format = context_.format();
  const auto atoms = static_cast<std::size_t>(atoms_.total());
  const auto sites = static_cast<std::size_t>(count_);
  // Sorting keeps the host's copies current, so the arrays are only read as far as their owners know.
  Buffer& positions = atoms_.positions.on_device(Access::read);
  const Buffer& types = atoms_.types.with_foreign();
  Buffer none;
  Buffer& velocities = atoms_.has_velocities() ? atoms_.velocities.on_device(Access::read) : none;
  // Two buffers are idle during a sort, and lend their room.
  Buffer& placements = next_sites_;
  Buffer& new_positions = atoms_.order.staging;

  device.reserve(placements, sites * format.site_bytes());
  device.reserve(new_positions, atoms * NumberFormat::point_bytes);
  device.reserve(spare_velocities_, atoms_.has_velocities() ? atoms * 3 * format.accum_bytes() : 0);
  device.reserve(spare_host_index_, sites * sizeof(int));
  device.reserve(sites_, sites * format.site_bytes());
  device.reserve(new_index_, atoms * sizeof(int));
  device.reserve(images_, (sites - atoms) * 2 * sizeof(int));
  device.reserve(true_cells_, grid_.is_folded() ? sites * 3 * sizeof(int) : 0);

  sort_kernel("place_sites")({atoms, 24.0 * atoms_.total() + 20.0 * count_}, atoms_.owned(), atoms_.total(), geometry_,
                             lattice_, grid_record_, positions, cell_counts_, cell_starts_, placements);
  sort_kernel("order_sites")({sites, 144.0 * atoms_.total() + 24.0 * count_}, atoms_.owned(), atoms_.total(), count_,
                             lattice_, grid_record_, placements, cell_starts_, types, positions, velocities,
                             atoms_.order.host_index, new_positions, atoms_.anchors.on_device(Access::overwrite),
                             atoms_.has_velocities() ? spare_velocities_ : none, spare_host_index_, sites_, new_index_,
                             images_, true_cells_);
  sort_kernel("link_images")({sites - atoms, 12.0 * image_count()}, image_count(), new_index_, images_);
  positions.swap(new_positions);
  if (atoms_.has_velocities()) velocities.swap(spare_velocities_);
  atoms_.order.host_index.swap(spare_host_index_);
}

bool Sites::sort(bool wraps) {
  // Forces are not carried into the new order: the next thing to happen to them is to be computed.
  atoms_.forces.reset(atoms_.owned(), 3);
  atoms_.torques.reset(atoms_.owned(), 3);
  atoms_packed_ = false;
  if (region_.is_split()) {
    if (std::exchange(wraps, false) && !migration_.run(region_)) return false;
    if (atoms_.migrations() == 0) shares_positions_ = false;
    atoms_.add_halo(halo_, halo_.plan(region_, atoms_.positions.on_device(Access::read), atoms_.owned()));
    lay_out_grid(region_);
    halo_.share(atoms_.positions.on_device(Access::read), NumberFormat::point_bytes, Halo::Order::device);
  }
  if (!count_sites(wraps)) return false;
  move_into_order();
  ++sorts_;
  atoms_packed_ = foreign_current_ = true;
  images_current_ = device_index_current_ = false;
  id_map_bits_ = 0;
  version_of_charges_.reset();
  // The atoms were in the host's order, so the sort has left each one's new place.
  if (region_.is_split()) {
    device_index_current_ = true;
    halo_.follow_sort(region_, atoms_.positions.on_device(Access::read), new_index_);
  }
  return true;
}

void Sites::pack(int first, int end, const Buffer& types) {
  context_.kernel("pack_sites", {"kernels/halo.cl"})({static_cast<std::size_t>(end - first), 48.0 * (end - first)},
                                                     first, end, atoms_.positions.on_device(Access::read),
                                                     atoms_.order.host_index, types, sites_);
}

Buffer& Sites::of_atoms() {
  atoms_.order.settle();
  if (!atoms_packed_) {
    pack(0, atoms_.on_host(), atoms_.types.on_device(Access::read));
    atoms_packed_ = true;
    images_current_ = foreign_current_ = false;
  }
  return sites_;
}

Buffer& Sites::for_moving() {
  of_atoms();
  images_current_ = foreign_current_ = false;
  return sites_;
}

void Sites::fetch_foreign(const Halo::Work& meanwhile) {
  foreign_current_ = true;
  images_current_ = false;
  if (!shares_positions_) return halo_.share(sites_, context_.format().site_bytes(), Halo::Order::device, meanwhile);
  const Buffer& types = atoms_.types.with_foreign();
  halo_.share(atoms_.positions.on_device(Access::read), NumberFormat::point_bytes, Halo::Order::device, meanwhile);
  pack(atoms_.owned(), atoms_.total(), types);
}

Buffer& Sites::current() {
  of_atoms();
  if (halo() != nullptr && !foreign_current_) fetch_foreign({});
  if (!std::exchange(images_current_, true)) move_images_of(sites_);
  return sites_;
}

void Sites::sweep(const Sweep& loop) {
  of_atoms();
  const bool overlaps = halo() != nullptr && !foreign_current_ && loop.can_split;
  if (overlaps) {
    fetch_foreign([&] {
      move_images_of(sites_);
      loop.begin();
    });
  }
  current();
  loop.launch(overlaps ? BORDER_ATOMS : ALL_ATOMS);
}

const Buffer& Sites::positions() {
  if (halo() != nullptr) {
    of_atoms();
    if (!std::exchange(shares_positions_, true) || !foreign_current_) fetch_foreign({});
  }
  return atoms_.positions.on_device(Access::read);
}

void Sites::move_images_of(const Buffer& sites) {
  const double bytes = (8.0 + 2.0 * static_cast<double>(context_.format().site_bytes())) * image_count();
  context_.kernel("move_images", {"kernels/halo.cl"})({static_cast<std::size_t>(image_count()), bytes}, atoms_.total(),
                                                      image_count(), lattice_, images_, sites);
}

const Buffer& Sites::charges() {
  if (std::exchange(version_of_charges_, atoms_.charges.version()) != atoms_.charges.version()) {
    const Buffer& of_atoms = atoms_.charges.with_foreign();
    context_.device().reserve(charges_, count_ * context_.format().real_bytes());
    context_.kernel("pack_charges", {"kernels/halo.cl"})({static_cast<std::size_t>(count_), 16.0 * count_}, count_,
                                                         context_.format().accums({charge_scale()}),
                                                         atoms_.order.host_index, of_atoms, charges_);
  }
  return charges_;
}

// Between sorts their scratch array is idle.
const Buffer& Sites::device_index() {
  if (!std::exchange(device_index_current_, true)) {
    context_.integer_kernel("invert_order", "kernels/reorder.cl")(
        {static_cast<std::size_t>(atoms_.total()), 8.0 * atoms_.total()}, atoms_.total(), atoms_.order.host_index,
        new_index_);
  }
  return new_index_;
}

Sites::IdMap Sites::id_map() {
  const Buffer& ids = atoms_.ids.with_foreign();
  if (id_map_bits_ == 0) {
    for (id_map_bits_ = 4; std::size_t{1} << id_map_bits_ < 2 * static_cast<std::size_t>(atoms_.total());)
      ++id_map_bits_;
    context_.device().reserve(id_table_, sizeof(int) << id_map_bits_);
    context_.device().fill(id_table_, 0xff, sizeof(int) << id_map_bits_);
    context_.integer_kernel("map_ids", "kernels/topology.cl")({static_cast<std::size_t>(atoms_.total())},
                                                              atoms_.total(), id_map_bits_, ids, id_table_);
  }
  return {id_map_bits_, id_table_, ids};
}

Buffer& Sites::next() { return next_sites_; }

void Sites::flip() {
  sites_.swap(next_sites_);
  images_current_ = foreign_current_ = false;
}

void Sites::sweep_with(Buffer& values, const Sweep& loop) {
  const auto copy_to_images = [&] {
    context_.kernel("copy_to_images", {"kernels/halo.cl"})(
        {static_cast<std::size_t>(image_count()), 16.0 * image_count()}, atoms_.total(), image_count(), images_,
        values);
  };
  if (halo() != nullptr) {
    halo_.share(values, context_.format().real_bytes(), Halo::Order::device, [&] {
      if (loop.can_split) copy_to_images();
      loop.begin();
    });
  }
  copy_to_images();
  halo() != nullptr ? loop.finish() : loop.launch(ALL_ATOMS);
}

}  // namespace mdaccel
