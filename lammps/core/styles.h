// Each function in this list registers one family of /gpu styles whose base classes every LAMMPS has. The core module
// calls them all.
#pragma once

#include "lammps/core/bind/registry.h"

namespace mdaccel::lammps {

#define MDACCEL_CORE_STYLES(X) \
  X(add_plain_pairs)           \
  X(add_motion_fixes)          \
  X(add_force_fixes)           \
  X(add_wall_fixes)            \
  X(add_text_dumps)            \
  X(add_indent)                \
  X(add_spring)                \
  X(add_move)                  \
  X(add_dynamic_group)         \
  X(add_restrain)              \
  X(add_heat)                  \
  X(add_store_force)           \
  X(add_thermostats)           \
  X(add_langevin)              \
  X(add_thermal_conductivity)  \
  X(add_box_fixes)             \
  X(add_sphere_styles)         \
  X(add_temperatures)          \
  X(add_flow_temperatures)     \
  X(add_chunk_atom)            \
  X(add_chunk_moments)         \
  X(add_chunk_reductions)      \
  X(add_chunk_temperature)     \
  X(add_ave_chunk)             \
  X(add_group_moments)         \
  X(add_diffusion_computes)    \
  X(add_atom_properties)       \
  X(add_atom_averages)         \
  X(add_histograms)            \
  X(add_center_of_mass)        \
  X(add_atom_kinetic_energy)   \
  X(add_rdf)                   \
  X(add_local_structure)       \
  X(add_energy_and_stress)     \
  X(add_heat_flux)             \
  X(add_style_energies)        \
  X(add_group_group)           \
  X(add_time_series)           \
  X(add_reductions)            \
  X(add_host_styles)

#define MDACCEL_DECLARE_STYLES(function) void function(LAMMPS* lmp);
MDACCEL_CORE_STYLES(MDACCEL_DECLARE_STYLES)
#undef MDACCEL_DECLARE_STYLES

}  // namespace mdaccel::lammps
