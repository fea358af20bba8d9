#include "lib/atoms/fields.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lib/core/error.h"

namespace mdaccel {

Field& Fields::named_by(unsigned bit) const {
  Field* field = by_bit_.at(std::ilogb(bit));
  check_order(field != nullptr, "a field is registered before an operation names it");
  return *field;
}

Field::Field(Fields& registry, const FieldTraits& traits, Locator host)
    : AtomArray(registry.context_, registry.order_, traits.element, traits.order, std::move(host)),
      registry_(registry),
      traits_(traits) {
  start_over();
  registry.all_.push_back(this);
  if (traits.bit != 0) registry.by_bit_.at(std::ilogb(traits.bit)) = this;
}

Field::~Field() {
  std::vector<Field*>& all = registry_.all_;
  all.erase(std::remove(all.begin(), all.end(), this), all.end());
  std::replace(registry_.by_bit_.begin(), registry_.by_bit_.end(), this, static_cast<Field*>(nullptr));
}

void Field::start_over() {
  // Recorded work may end in a rebuild that changes the atoms.
  registry_.order_.flush();
  const HostAtoms& host = registry_.layout_;
  const int ghosts = traits_.rows == Rows::atoms_and_host_ghosts ? host.remote : 0;
  const int* width = std::get_if<int>(&traits_.width);
  reset(is_per_atom() ? host.owned + ghosts : host.type_count,
        width != nullptr ? *width : host.*std::get<int HostAtoms::*>(traits_.width));
}

}  // namespace mdaccel
