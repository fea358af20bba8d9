#include "lib/forces/pair/pair_extras.h"

#include "lib/core/error.h"

namespace mdaccel {

PairExtras::PairExtras(Context& context, Atoms& atoms, PackedAtoms& packed)
    : context_(context),
      atoms_(atoms),
      packed_(packed),
      host_velocities_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                       [this] { return host_->velocities(); }),
      host_extras_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                   [this] { return host_extra_values_.data(); }) {}

void PairExtras::refresh(const PairTraits& traits, PairHost* host) {
  host_ = host;
  const bool is_resident = !packed_.domain().host_bounds;
  if (is_resident && (traits.extra == ExtraData::from_host || traits.aux_output == AuxOutput::for_host)) {
    throw Error("this pair potential needs per-atom fields that only the host has");
  }
  if (traits.reads_velocities) pack_velocity_tags();
  const double per_length = 1 / context_.format().length_unit;
  switch (traits.extra) {
    case ExtraData::radius:
      return pack_extras(atoms_.radii, 1, per_length);
    case ExtraData::orientation:
      return pack_extras(atoms_.orientations, 4, 1);
    case ExtraData::dipole:
      return pack_extras(atoms_.dipoles, 4, per_length * packed_.charge_scale());
    case ExtraData::from_host:
      return pack_extras(extras_from_host(), 4, 1);
    case ExtraData::none:
      return;
  }
}

AtomArray& PairExtras::extras_from_host() {
  host_extra_values_.resize(atoms_.total());
  for (int i = 0; i < atoms_.total(); ++i) host_extra_values_[i] = host_->extra_of(i);
  host_extras_.reset(atoms_.total(), 4);
  return host_extras_;
}

void PairExtras::pack_extras(AtomArray& values, int width, double scale) {
  const Buffer& of_atoms = values.with_remote();
  const auto count = static_cast<std::size_t>(packed_.count());
  context_.device().reserve(extras_, count * context_.format().postype_bytes());
  context_.unitless_kernel("pack_extras", "kernels/forces/pair/pair_extras.cl")(
      {count, (20.0 + 8 * width) * packed_.count()}, packed_.count(), width, context_.format().accums({scale}),
      atoms_.order.host_index, of_atoms, extras_);
}

void PairExtras::pack_velocity_tags() {
  const Domain& domain = packed_.domain();
  const bool is_resident = !domain.host_bounds;
  if (!is_resident) host_velocities_.reset(atoms_.total(), 3);
  const auto count = static_cast<std::size_t>(packed_.count());
  const Buffer none;
  const Buffer& velocities = (is_resident ? atoms_.velocities : host_velocities_).with_remote();
  const Buffer& ids = host_->noise() ? atoms_.ids.with_remote() : none;
  const Buffer& groups = is_resident && domain.flowing_groups != 0 ? atoms_.groups.with_remote() : none;
  context_.device().reserve(velocity_tags_, count * context_.format().postype_bytes());
  context_.unitless_kernel("pack_velocity_tags", "kernels/forces/pair/pair_extras.cl")(
      {count, 48.0 * packed_.count()}, packed_.count(), is_resident ? atoms_.total() : 0,
      domain.wrapping(context_.format(), 0), atoms_.order.host_index, packed_.periodic_ghosts().links(), velocities,
      ids, groups, velocity_tags_);
}

}  // namespace mdaccel
