#include "lib/atoms/atoms.h"

#include <numeric>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

using Element = AtomArray::Element;
using Order = AtomArray::Order;

template <typename Row, typename Visit>
void Atoms::for_each_ellipsoid(std::vector<Row>& rows, double* HostEllipsoids::*member, const Visit& visit) {
  const HostEllipsoids host = source_().ellipsoids;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (host.index[i] >= 0) visit(rows[i], host.*member + host.stride * host.index[i]);
  }
}

Atoms::Atoms(Context& context, HostAtomsSource source)
    : positions(context, order, Element::coord, Order::device, locate(&HostAtoms::positions)),
      xhold(context, order, Element::coord, Order::device,
            [this] {
              host_xhold_.resize(3 * static_cast<std::size_t>(on_host()));
              return host_xhold_.data();
            }),
      velocities(context, order, Element::accum, Order::device, locate(&HostAtoms::velocities)),
      forces(context, order, Element::accum, Order::device, locate(&HostAtoms::forces)),
      torques(context, order, Element::accum, Order::device, locate(&HostAtoms::torques)),
      image_flags(context, order, Element::integer, Order::host, locate(&HostAtoms::image_flags)),
      types(context, order, Element::integer, Order::host, locate(&HostAtoms::types)),
      groups(context, order, Element::integer, Order::host, locate(&HostAtoms::groups)),
      masses(context, order, Element::accum, Order::host, locate(&HostAtoms::masses)),
      charges(context, order, Element::accum, Order::host, locate(&HostAtoms::charges)),
      molecules(context, order, Element::integer, Order::host, locate(&HostAtoms::molecules)),
      ids(context, order, Element::integer, Order::host, locate(&HostAtoms::ids)),
      special_counts(context, order, Element::integer, Order::host, locate(&HostAtoms::special_counts)),
      special_ids(context, order, Element::integer, Order::host, locate(&HostAtoms::special_ids)),
      omega(context, order, Element::accum, Order::host, locate(&HostAtoms::omega)),
      angular_momenta(context, order, Element::accum, Order::host, locate(&HostAtoms::angular_momenta)),
      orientations(context, order, Element::accum, Order::host, [this] { return host_orientations_.data(); }),
      dipoles(context, order, Element::accum, Order::host, locate(&HostAtoms::dipoles)),
      radii(context, order, Element::accum, Order::host, locate(&HostAtoms::radii)),
      semiaxes(context, order, Element::accum, Order::host, [this] { return host_semiaxes_.data(); }),
      context_(context),
      source_(std::move(source)) {
  const auto fetch = [](auto& row, const double* values) { std::copy_n(values, row.size(), row.begin()); };
  semiaxes.before_host_is_read = [this, fetch] {
    std::fill(host_semiaxes_.begin(), host_semiaxes_.end(), std::array<double, 3>{});
    for_each_ellipsoid(host_semiaxes_, &HostEllipsoids::semiaxes, fetch);
  };
  orientations.before_host_is_read = [this, fetch] {
    std::fill(host_orientations_.begin(), host_orientations_.end(), std::array<double, 4>{1, 0, 0, 0});
    for_each_ellipsoid(host_orientations_, &HostEllipsoids::orientations, fetch);
  };
  orientations.after_host_is_written = [this] {
    for_each_ellipsoid(host_orientations_, &HostEllipsoids::orientations,
                       [](const auto& row, double* values) { std::copy(row.begin(), row.end(), values); });
  };
}

void Atoms::size_ellipsoids() {
  const bool has_ellipsoids = layout_.ellipsoids.index != nullptr;
  host_orientations_.resize(has_ellipsoids ? on_host() : 0);
  host_semiaxes_.resize(has_ellipsoids ? owned() : 0);
}

void Atoms::forget() {
  positions.reset(on_host(), 3);
  xhold.reset(on_host(), 3);
  velocities.reset(owned(), 3);
  for (AtomArray* array : {&forces, &torques, &omega, &angular_momenta}) array->reset(owned(), 3);
  size_ellipsoids();
  orientations.reset(on_host(), 4);
  dipoles.reset(on_host(), 4);
  attributes_changed();
  molecules.reset(on_host(), 1);
  ids.reset(on_host(), 1);
  special_counts.reset(owned(), 3);
  special_ids.reset(owned(), special_stride());
  image_flags.reset(owned(), image_words());
  order.migrating_arrays.clear();
  ++generation_;
  migrations_ = 0;
}

void Atoms::reload() {
  order.flush();
  layout_ = source_();
  order.halo = nullptr;
  order.rows_with_halo = 0;
  forget();
  number_in_order();
}

void Atoms::number_in_order() {
  order.is_hosts = true;
  const auto count = static_cast<std::size_t>(total());
  context_.device().reserve(order.host_index, count * sizeof(int));
  context_.integer_kernel("number_in_order", "kernels/core/reorder.cl")({count}, total(), order.host_index);
}

void Atoms::add_halo(Halo& halo, int remote) {
  check_order(order.is_hosts, "a halo is planned and added while the atoms are in the host's order");
  order.halo = &halo;
  order.rows_with_halo = owned() + remote;
  number_in_order();
}

void Atoms::unsort() {
  positions.unsort();
  velocities.unsort();
  number_in_order();
}

std::vector<AtomArray*> Atoms::migrating_arrays() {
  std::vector<AtomArray*> all{&positions,    &velocities, &image_flags,    &types,       &groups, &charges,
                              &molecules,    &ids,        &special_counts, &special_ids, &omega,  &angular_momenta,
                              &orientations, &dipoles,    &radii,          &semiaxes};
  if (mass_is_per_atom()) all.push_back(&masses);
  all.insert(all.end(), order.migrating_arrays.begin(), order.migrating_arrays.end());
  return all;
}

void Atoms::follow_host(const Buffer& moves, int move_count, int kept) {
  check_order(order.is_hosts, "the atoms are unsorted before they migrate");
  const bool knew_charges = version_of_charge_sizes_ == charges.version();
  layout_ = source_();
  order.rows_with_halo = owned();
  size_ellipsoids();
  for (AtomArray* array : migrating_arrays()) array->follow_host(moves, move_count, kept, owned());
  for (AtomArray* array : {&xhold, &forces, &torques}) array->reset(owned(), 3);
  if (knew_charges) version_of_charge_sizes_ = charges.version();
  first_arrival_ = kept;
  ++migrations_;
}

void Atoms::attributes_changed() {
  types.reset(on_host(), 1);
  groups.reset(on_host(), 1);
  charges.reset(on_host(), 1);
  radii.reset(on_host(), 1);
  semiaxes.reset(owned(), 3);
  masses.reset(mass_is_per_atom() ? owned() : type_count(), 1);
}

double Atoms::sum_of_charge_sizes() {
  if (std::exchange(version_of_charge_sizes_, charges.version()) != charges.version()) {
    const double* first = source_().charges;
    sum_of_charge_sizes_ = context_.ranks().sum_of(
        std::accumulate(first, first + owned(), 0.0, [](double sum, double q) { return sum + std::abs(q); }));
  }
  return sum_of_charge_sizes_;
}

std::vector<double>& Atoms::xhold_on_host() {
  xhold.on_host(Access::read);
  host_xhold_.resize(3 * static_cast<std::size_t>(on_host()));
  return host_xhold_;
}

}  // namespace mdaccel
