#pragma once

#include "lammps/core/bind/sampling/sampler.h"

namespace mdaccel::lammps {

/// Returns the field for a per-atom array that a CPU style keeps and moves with its atoms, with `width` doubles for
/// each. Whatever tasks change in it is back on the host for restart files, and at the end of the run.
inline Field& stored_rows(Sampler& sampler, const void* owner, int width, AtomArray::Locator host) {
  return sampler.own<Field>(owner, sampler.system().atoms().fields,
                            FieldTraits{AtomArray::Element::accum, width, AtMigration::follows}, std::move(host));
}

}  // namespace mdaccel::lammps
