#include "lib/forces/virtual_sites.h"

#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

void VirtualSites::set(const std::vector<VirtualSite>& sites, double alpha) {
  // See place_virtual_sites in kernels/forces/virtual_sites.cl.
  std::vector<std::array<int, 2>> links(atoms_.total(), {-1, -1});
  for (const VirtualSite& site : sites) {
    links[site.atom] = site.parents;
    if (site.atom >= atoms_.owned()) continue;
    for (const int parent : site.parents) links[parent] = {-1, site.atom};
  }
  context_.device().assign(links_, links);
  set_water(0, alpha);
}

void VirtualSites::set_water(int oxygen_type, double alpha) {
  alpha_ = context_.format().accums({alpha});
  oxygen_type_ = oxygen_type;
  migrations_at_linking_.reset();
}

void VirtualSites::link_water() {
  const auto count = static_cast<std::size_t>(atoms_.total());
  const AtomMap::View map = packed_.atom_map().view();
  const Buffer& types = atoms_.types.with_remote();
  context_.device().reserve(links_, 2 * count * sizeof(int));
  context_.device().fill(links_, 0xff, 2 * count * sizeof(int));
  context_.integer_kernel("link_water", "kernels/atoms/topology.cl")(
      {count}, atoms_.owned(), atoms_.total(), oxygen_type_, map.bits, map.table, map.ids, types,
      packed_.device_index(), links_, context_.status().for_writing(), context_.status().slot());
}

void VirtualSites::move() {
  check_order(!alpha_.empty(), "virtual sites are set before they are placed");
  if (oxygen_type_ != 0 && std::exchange(migrations_at_linking_, atoms_.migrations()) != atoms_.migrations())
    link_water();
  const Buffer& of_atoms = packed_.positions();
  const auto count = static_cast<std::size_t>(atoms_.total());
  context_.device().reserve(positions_, count * NumberFormat::coord3_bytes);
  context_.device().reserve(postypes_, packed_.count() * context_.format().postype_bytes());
  context_.kernel("place_virtual_sites", {"kernels/forces/virtual_sites.cl"})(
      {count, 80.0 * atoms_.total()}, atoms_.total(), alpha_, context_.status().for_reading(), links_,
      atoms_.order.host_index, packed_.device_index(), of_atoms, positions_, postypes_);
}

const Buffer& VirtualSites::postypes() {
  packed_.periodic_ghosts().move(postypes_);
  return postypes_;
}

Buffer& VirtualSites::forces() {
  context_.device().reserve(forces_, 3 * context_.format().accum_bytes() * atoms_.owned());
  return forces_;
}

void VirtualSites::spread(int width, const Buffer& device_index, const Buffer& from, Buffer& to, ForceUpdate update) {
  context_.kernel("spread_to_parents", {"kernels/forces/virtual_sites.cl"})(
      {static_cast<std::size_t>(atoms_.total()), 24.0 * width * atoms_.total()}, atoms_.owned(), atoms_.total(), width,
      int{update == ForceUpdate::add}, alpha_, links_, atoms_.order.host_index, device_index, from, to);
}

void VirtualSites::spread_forces(Buffer& forces, ForceUpdate update) {
  spread(3, packed_.device_index(), forces_, forces, update);
}

void VirtualSites::spread_tallies(Buffer& tallies) {
  context_.device().reserve(spare_tallies_, TALLY_COUNT * context_.format().accum_bytes() * atoms_.total());
  spread(TALLY_COUNT, Buffer(), tallies, spare_tallies_, ForceUpdate::overwrite);
  tallies.swap(spare_tallies_);
}

}  // namespace mdaccel
