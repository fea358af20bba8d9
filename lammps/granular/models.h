// These functions put LAMMPS's granular models into the library's terms.
#pragma once

#include <string>

#include "granular_model.h"
#include "potentials/granular/laws.h"

namespace mdaccel::lammps {

using HostModel = LAMMPS_NS::Granular_NS::GranularModel;

/// Names a part of the model that has no device version, or returns an empty string if there is none.
std::string unsupported_part(const HostModel& model);
/// Returns the law of a model that has no such part.
granular::Granular view_law(const HostModel& model);
/// Adds the columns that the model's history has, once its style is initialised.
void add_history_columns(const HostModel& model, granular::HistoryColumns& columns);

/// These are the columns of a law without a history.
constexpr granular::HistoryColumns no_history{-1, -1, -1, -1, -1, -1, -1, -1};

}  // namespace mdaccel::lammps
