#include "lib/charge_sites.h"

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
  share_ = context_.format().accums({share});
}

void ChargeSites::move() {
  const auto count = static_cast<std::size_t>(atoms_.total());
  context_.device().reserve(positions_, count * NumberFormat::point_bytes);
  context_.device().reserve(displaced_sites_, sites_.count() * context_.format().site_bytes());
  context_.kernel("displace_charges", {"kernels/shares.cl"})(
      {count, 80.0 * atoms_.total()}, atoms_.total(), share_, sites_.periods(), links_, atoms_.order.host_index,
      sites_.device_index(), atoms_.positions.on_device(Access::read), positions_, displaced_sites_);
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
