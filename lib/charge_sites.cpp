#include "lib/charge_sites.h"

#include <utility>

namespace mdaccel {

void ChargeSites::set(const std::vector<DisplacedCharge>& charges, double share) {
  // See displace_charges in kernels/shares.cl.
  std::vector<std::array<int, 2>> links(atoms_.total(), {-1, -1});
  for (const DisplacedCharge& charge : charges) {
    links[charge.atom] = charge.carriers;
    if (charge.atom >= atoms_.owned()) continue;
    for (const int carrier : charge.carriers) links[carrier] = {-1, charge.atom};
  }
  context_.device().assign(links_, links);
  set_water(0, share);
}

void ChargeSites::set_water(int oxygen_type, double share) {
  share_ = context_.format().accums({share});
  oxygen_type_ = oxygen_type;
  migrations_at_linking_.reset();
}

void ChargeSites::link_water() {
  const auto count = static_cast<std::size_t>(atoms_.total());
  const Sites::IdMap map = sites_.id_map();
  const Buffer& types = atoms_.types.with_foreign();
  context_.device().reserve(links_, 2 * count * sizeof(int));
  context_.device().fill(links_, 0xff, 2 * count * sizeof(int));
  context_.integer_kernel("link_water", "kernels/topology.cl")(
      {count}, atoms_.owned(), atoms_.total(), oxygen_type_, map.bits, map.table, map.ids, types, sites_.device_index(),
      links_, context_.faults().log(), context_.faults().step_tag());
}

void ChargeSites::move() {
  if (oxygen_type_ != 0 && std::exchange(migrations_at_linking_, atoms_.migrations()) != atoms_.migrations())
    link_water();
  const Buffer& of_atoms = sites_.positions();
  const auto count = static_cast<std::size_t>(atoms_.total());
  context_.device().reserve(positions_, count * NumberFormat::point_bytes);
  context_.device().reserve(displaced_sites_, sites_.count() * context_.format().site_bytes());
  context_.kernel("displace_charges", {"kernels/shares.cl"})(
      {count, 80.0 * atoms_.total()}, atoms_.total(), share_, sites_.periods(), links_, atoms_.order.host_index,
      sites_.device_index(), of_atoms, positions_, displaced_sites_);
}

const Buffer& ChargeSites::sites() {
  sites_.move_images_of(displaced_sites_);
  return displaced_sites_;
}

Buffer& ChargeSites::pulls() {
  context_.device().reserve(pulls_, 3 * context_.format().accum_bytes() * atoms_.owned());
  return pulls_;
}

void ChargeSites::share(int width, const Buffer& device_index, const Buffer& from, Buffer& to, bool adds) {
  context_.kernel("share_among_carriers", {"kernels/shares.cl"})(
      {static_cast<std::size_t>(atoms_.total()), 24.0 * width * atoms_.total()}, atoms_.owned(), atoms_.total(), width,
      int{adds}, share_, links_, atoms_.order.host_index, device_index, from, to);
}

void ChargeSites::share_pulls(Buffer& forces, bool adds) { share(3, sites_.device_index(), pulls_, forces, adds); }

void ChargeSites::share_tallies(Buffer& tallies) {
  context_.device().reserve(spare_tallies_, TALLY_COUNT * context_.format().accum_bytes() * atoms_.total());
  share(TALLY_COUNT, Buffer(), tallies, spare_tallies_, false);
  tallies.swap(spare_tallies_);
}

}  // namespace mdaccel
