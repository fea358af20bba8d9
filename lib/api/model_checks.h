// Each check throws an Error that says what is wrong with the caller's input.
#pragma once

#include <string>
#include <vector>

#include "mdaccel/model.h"

namespace mdaccel {

/// Throws "bad model: " and the complaint, unless the condition holds.
void require_of_model(bool condition, const std::string& complaint);

void check_box(const Box& box);
/// Checks that there is one finite vector for each atom. `name` is as in "position".
void check_vectors(const std::vector<Vec3>& vectors, std::size_t atoms, const std::string& name);
/// Checks all that forces depend on but the positions and the styles' parameters.
void check_force_field(const Model& model);
/// Checks what a Simulation needs beyond that. Atoms without velocities get zeros.
void complete_for_dynamics(Model& model);
void check_ensemble(const Ensemble& ensemble, const Box& box);

}  // namespace mdaccel
