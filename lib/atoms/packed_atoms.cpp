#include "lib/atoms/packed_atoms.h"

#include <utility>

#include "lib/core/error.h"
#include "lib/domain/box_geometry.h"

namespace mdaccel {

void PackedAtoms::set_domain(const Domain& domain) {
  bins_.lay_out(domain);
  if (!(domain.box == domain_.box)) box_has_moved();
  domain_ = domain_at_sort_ = domain;
  send_box();
}

void PackedAtoms::move_box(const Box& box) {
  if (box == domain_.box) return;
  domain_.box = box;
  box_has_moved();
  send_box();
}

void PackedAtoms::send_box() {
  context_.kernel("set_box", {"kernels/domain/set_box.cl"})({1}, domain_.state(context_.format(), domain_at_sort_.box),
                                                            context_.status().for_writing());
}

void PackedAtoms::box_has_moved() {
  ++box_moves_;
  ghosts_current_ = false;
}

const Box& PackedAtoms::fetch_box() {
  check_order(context_.format().precision != Precision::single, "only the host moves the box in single precision");
  BoxBounds<double, double, double> bounds{};
  std::memcpy(&bounds, context_.status().on_host().scalars, sizeof(bounds));
  bounds = context_.ranks().as_driver_has(bounds);
  Box& box = domain_.box;
  std::copy_n(bounds.low, 3, box.low.begin());
  std::copy_n(bounds.high, 3, box.high.begin());
  box.xy = bounds.tilt[0];
  box.xz = bounds.tilt[1];
  box.yz = bounds.tilt[2];
  return box;
}

bool PackedAtoms::sort(Wrap wrap, Haste haste) {
  // Forces are not carried into the new order: the next thing to happen to them is to be computed.
  atoms_.forces.reset(atoms_.owned(), 3);
  atoms_.torques.reset(atoms_.owned(), 3);
  atoms_packed_ = false;
  if (domain_.is_split()) {
    if (std::exchange(wrap, Wrap::none) == Wrap::into_box && !migration_.run(domain_)) return false;
    if (atoms_.migrations() == 0) shares_positions_ = false;
    atoms_.add_halo(halo_, halo_.plan(domain_, atoms_.positions.on_device(Access::read), atoms_.owned()));
    bins_.lay_out(domain_);
    halo_.share(atoms_.positions.on_device(Access::read), NumberFormat::coord3_bytes, Halo::Order::device);
  }
  const bool is_sorted = bins_.sort(domain_, wrap, haste, {postypes_, next_postypes_, new_index_});
  if (!(wrap == Wrap::into_box ? context_.ranks().as_driver_has(is_sorted) : is_sorted)) return false;
  version_at_sort_ = atoms_.positions.version();
  ++sorts_;
  atoms_packed_ = remote_current_ = ghosts_current_ = true;
  device_index_current_ = false;
  atom_map_.clear();
  version_of_charges_.reset();
  // The atoms were in the host's order, so the sort has left each one's new place.
  if (domain_.is_split()) {
    device_index_current_ = true;
    halo_.follow_sort(domain_, atoms_.positions.on_device(Access::read), new_index_);
  }
  return true;
}

void PackedAtoms::pack(int first, int end, const Buffer& types) {
  context_.kernel("pack_postypes", {"kernels/atoms/ghosts.cl"})(
      {static_cast<std::size_t>(end - first), 48.0 * (end - first)}, first, end,
      atoms_.positions.on_device(Access::read), atoms_.order.host_index, types, postypes_);
}

Buffer& PackedAtoms::of_atoms() {
  atoms_.order.flush();
  if (!atoms_packed_) {
    pack(0, atoms_.on_host(), atoms_.types.on_device(Access::read));
    atoms_packed_ = true;
    ghosts_current_ = remote_current_ = false;
  }
  return postypes_;
}

Buffer& PackedAtoms::for_moving() {
  of_atoms();
  atoms_have_moved();
  return postypes_;
}

void PackedAtoms::fetch_remote(const Halo::Work& meanwhile) {
  remote_current_ = true;
  ghosts_current_ = false;
  if (!shares_positions_)
    return halo_.share(postypes_, context_.format().postype_bytes(), Halo::Order::device, meanwhile);
  const Buffer& types = atoms_.types.with_remote();
  halo_.share(atoms_.positions.on_device(Access::read), NumberFormat::coord3_bytes, Halo::Order::device, meanwhile);
  pack(atoms_.owned(), atoms_.total(), types);
}

Buffer& PackedAtoms::current() {
  of_atoms();
  if (halo() != nullptr && !remote_current_) fetch_remote({});
  if (!std::exchange(ghosts_current_, true)) ghosts_.move(postypes_);
  turn_of_ghosts_ = context_.status().launched_turn;
  return postypes_;
}

void PackedAtoms::launch_overlapped(const OverlappedLaunch& loop) {
  of_atoms();
  const bool overlaps = halo() != nullptr && !remote_current_ && loop.can_split();
  if (overlaps) {
    fetch_remote([&] {
      ghosts_.move(postypes_);
      loop.begin();
    });
  }
  current();
  loop.launch(overlaps ? BORDER_ATOMS : ALL_ATOMS);
}

const Buffer& PackedAtoms::positions() {
  if (halo() != nullptr) {
    of_atoms();
    if (!std::exchange(shares_positions_, true) || !remote_current_) fetch_remote({});
  }
  return atoms_.positions.on_device(Access::read);
}

const Buffer& PackedAtoms::charges() {
  if (std::exchange(version_of_charges_, atoms_.charges.version()) != atoms_.charges.version()) {
    const Buffer& of_atoms = atoms_.charges.with_remote();
    context_.device().reserve(charges_, count() * context_.format().real_bytes());
    context_.kernel("pack_charges", {"kernels/atoms/ghosts.cl"})({static_cast<std::size_t>(count()), 16.0 * count()},
                                                                 count(), context_.format().accums({charge_scale()}),
                                                                 atoms_.order.host_index, of_atoms, charges_);
  }
  return charges_;
}

// The sort's scratch array is idle between sorts, and so can hold the result.
const Buffer& PackedAtoms::device_index() {
  if (!std::exchange(device_index_current_, true)) {
    context_.integer_kernel("invert_order", "kernels/core/reorder.cl")(
        {static_cast<std::size_t>(atoms_.total()), 8.0 * atoms_.total()}, atoms_.total(), atoms_.order.host_index,
        new_index_);
  }
  return new_index_;
}

Buffer& PackedAtoms::next() {
  next_is_in_use_ = true;
  return next_postypes_;
}

void PackedAtoms::flip() {
  check_order(std::exchange(next_is_in_use_, false), "PackedAtoms::flip follows a launch that writes to next()");
  postypes_.swap(next_postypes_);
  atoms_have_moved();
}

void PackedAtoms::atoms_have_moved() {
  ghosts_current_ = ghosts_.follow_their_atoms();
  remote_current_ = false;
}

void PackedAtoms::launch_overlapped_with(Buffer& values, const OverlappedLaunch& loop, int width) {
  if (halo() != nullptr) {
    halo_.share(values, width * context_.format().real_bytes(), Halo::Order::device, [&] {
      if (loop.can_split()) ghosts_.copy_values(values, width);
      loop.begin();
    });
  }
  if (!ghosts_.follow_their_atoms()) ghosts_.copy_values(values, width);
  halo() != nullptr ? loop.finish() : loop.launch(ALL_ATOMS);
}

}  // namespace mdaccel
