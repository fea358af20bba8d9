#include "lib/atoms/atoms.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/atoms/field_bits.h"
#include "lib/core/error.h"

namespace mdaccel {

namespace {

constexpr auto coords = AtomArray::Element::coord;
constexpr auto accums = AtomArray::Element::accum;
constexpr auto integers = AtomArray::Element::integer;
constexpr auto follows = AtMigration::follows;
constexpr auto starts_over = AtMigration::starts_over;
constexpr auto owned_only = Rows::owned_atoms;
constexpr auto with_ghosts = Rows::atoms_and_host_ghosts;
constexpr auto sorted = AtomArray::Order::device;

}  // namespace

template <typename Row, typename Visit>
void Atoms::for_each_ellipsoid(std::vector<Row>& rows, double* HostEllipsoids::*member, const Visit& visit) {
  const HostEllipsoids host = source_().ellipsoids;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (host.index[i] >= 0) visit(rows[i], host.*member + host.stride * host.index[i]);
  }
}

Atoms::Atoms(Context& context, HostAtomsSource source)
    : fields(context, order, layout_),
      positions(fields, {coords, 3, follows, HostData::positions, with_ghosts, ATOM_POSITION, sorted},
                locate(&HostAtoms::positions)),
      xhold(fields, {coords, 3, starts_over, HostData::none, with_ghosts, ATOM_XHOLD, sorted},
            [this] {
              host_xhold_.resize(3 * static_cast<std::size_t>(on_host()));
              return host_xhold_.data();
            }),
      velocities(fields, {accums, 3, follows, HostData::velocities, owned_only, ATOM_VELOCITY, sorted},
                 locate(&HostAtoms::velocities)),
      forces(fields, {accums, 3, starts_over, HostData::forces, owned_only, ATOM_FORCE, sorted},
             locate(&HostAtoms::forces)),
      torques(fields, {accums, 3, starts_over, HostData::forces, owned_only, ATOM_TORQUE, sorted},
              locate(&HostAtoms::torques)),
      image_flags(fields, {integers, &HostAtoms::image_words, follows, HostData::positions, owned_only, ATOM_IMAGE},
                  locate(&HostAtoms::image_flags)),
      types(fields, {integers, 1, follows, HostData::attributes, with_ghosts}, locate(&HostAtoms::types)),
      groups(fields, {integers, 1, follows, HostData::attributes, with_ghosts, ATOM_GROUPS},
             locate(&HostAtoms::groups)),
      masses(fields, {accums, 1, follows, HostData::attributes, Rows::owned_atoms_or_types, ATOM_MASS},
             locate(&HostAtoms::masses)),
      charges(fields, {accums, 1, follows, HostData::attributes, with_ghosts, ATOM_CHARGE},
              locate(&HostAtoms::charges)),
      molecules(fields, {integers, 1, follows, HostData::attributes, with_ghosts}, locate(&HostAtoms::molecules)),
      ids(fields, {integers, 1, follows, HostData::none, with_ghosts, ATOM_ID}, locate(&HostAtoms::ids)),
      special_counts(fields, {integers, 3, follows, HostData::none}, locate(&HostAtoms::special_counts)),
      special_ids(fields, {integers, &HostAtoms::special_stride, follows, HostData::none},
                  locate(&HostAtoms::special_ids)),
      omega(fields, {accums, 3, follows, HostData::velocities, owned_only, ATOM_OMEGA}, locate(&HostAtoms::omega)),
      angular_momenta(fields, {accums, 3, follows, HostData::velocities, owned_only, ATOM_ANGULAR_MOMENTUM},
                      locate(&HostAtoms::angular_momenta)),
      orientations(fields, {accums, 4, follows, HostData::positions, with_ghosts, ATOM_ORIENTATION},
                   [this] { return host_orientations_.data(); }),
      dipoles(fields, {accums, 4, follows, HostData::positions, with_ghosts, ATOM_DIPOLE}, locate(&HostAtoms::dipoles)),
      radii(fields, {accums, 1, follows, HostData::attributes, with_ghosts, ATOM_RADIUS}, locate(&HostAtoms::radii)),
      semiaxes(fields, {accums, 3, follows, HostData::attributes, owned_only, ATOM_SEMIAXES},
               [this] { return host_semiaxes_.data(); }),
      context_(context),
      source_(std::move(source)) {
  // Only the bits of dynamic groups change on the device.
  groups.stays_partly_valid = true;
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
  size_ellipsoids();
  for (Field* field : fields) field->start_over();
  ++generation_;
  migrations_ = 0;
}

int Atoms::planned() const {
  // A large system that has grown this much would lose more time with a small one's kernels than new ones take.
  constexpr int large = 32768;
  return owned() > large && owned() / 8 > planned_ ? owned() : planned_;
}

void Atoms::reload(KernelChoice choice) {
  order.flush();
  layout_ = source_();
  if (choice == KernelChoice::anew) planned_ = owned();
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
  for (Field* field : fields) {
    if (field->migrates() && field->traits().order == sorted) field->unsort();
  }
  number_in_order();
}

void Atoms::follow_host(const Buffer& moves, int move_count) {
  check_order(order.is_hosts, "the atoms are unsorted before they migrate");
  const bool knew_charges = version_of_charge_sizes_ == charges.version();
  layout_ = source_();
  order.rows_with_halo = owned();
  size_ellipsoids();
  for (Field* field : fields) {
    if (field->migrates()) field->follow_host(moves, move_count, owned());
    if (field->traits().at_migration == starts_over) field->start_over();
  }
  if (knew_charges) version_of_charge_sizes_ = charges.version();
  ++migrations_;
}

void Atoms::attributes_changed() {
  for (Field* field : fields) {
    if (field->traits().kind == HostData::attributes) field->start_over();
  }
}

void Atoms::host_has_moved_atoms() {
  for (Field* field : fields) {
    const FieldTraits& traits = field->traits();
    if (traits.rows == with_ghosts && traits.kind != HostData::none) field->on_host(Access::overwrite);
  }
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
