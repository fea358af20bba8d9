#include "lib/site_traits.h"

#include "lib/error.h"

namespace mdaccel {

SiteTraits::SiteTraits(Context& context, Atoms& atoms, Sites& sites)
    : context_(context),
      atoms_(atoms),
      sites_(sites),
      host_velocities_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                       [this] { return host_->velocities(); }),
      host_states_(context, atoms.order, AtomArray::Element::accum, AtomArray::Order::host,
                   [this] { return host_state_values_.data(); }) {}

void SiteTraits::refresh(const PairTraits& traits, PairHost* host) {
  host_ = host;
  const bool is_resident = !sites_.region().host_bounds;
  if (is_resident && (traits.state == State::from_host || traits.by_product == ByProduct::for_host)) {
    throw Error("this pair potential needs per-atom fields that only the host has");
  }
  if (traits.reads_velocities) pack_movements();
  const double per_length = 1 / context_.format().length_unit;
  switch (traits.state) {
    case State::radius:
      return pack_states(atoms_.radii, 1, per_length);
    case State::orientation:
      return pack_states(atoms_.orientations, 4, 1);
    case State::dipole:
      return pack_states(atoms_.dipoles, 4, per_length * sites_.charge_scale());
    case State::from_host:
      return pack_states(states_from_host(), 4, 1);
    case State::none:
      return;
  }
}

AtomArray& SiteTraits::states_from_host() {
  host_state_values_.resize(atoms_.total());
  for (int i = 0; i < atoms_.total(); ++i) host_state_values_[i] = host_->state_of(i);
  host_states_.reset(atoms_.total(), 4);
  return host_states_;
}

void SiteTraits::pack_states(AtomArray& values, int width, double scale) {
  const Buffer& of_atoms = values.with_foreign();
  const auto count = static_cast<std::size_t>(sites_.count());
  context_.device().reserve(states_, count * context_.format().site_bytes());
  context_.unitless_kernel("pack_states", "kernels/site_traits.cl")(
      {count, (20.0 + 8 * width) * sites_.count()}, sites_.count(), width, context_.format().accums({scale}),
      atoms_.order.host_index, of_atoms, states_);
}

void SiteTraits::pack_movements() {
  const Region& region = sites_.region();
  const bool is_resident = !region.host_bounds;
  if (!is_resident) host_velocities_.reset(atoms_.total(), 3);
  const auto count = static_cast<std::size_t>(sites_.count());
  const Buffer none;
  const Buffer& velocities = (is_resident ? atoms_.velocities : host_velocities_).with_foreign();
  const Buffer& ids = host_->noise() ? atoms_.ids.with_foreign() : none;
  const Buffer& groups = is_resident && region.flowing_groups != 0 ? atoms_.groups.with_foreign() : none;
  context_.device().reserve(movements_, count * context_.format().site_bytes());
  context_.unitless_kernel("pack_movements", "kernels/site_traits.cl")(
      {count, 48.0 * sites_.count()}, sites_.count(), is_resident ? atoms_.total() : 0,
      region.wrapping(context_.format(), 0), atoms_.order.host_index, sites_.images(), velocities, ids, groups,
      movements_);
}

}  // namespace mdaccel
