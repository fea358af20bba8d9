// What a LAMMPS that mdaccel does not fit gets in place of its styles.
#pragma once

#include "lammpsplugin.h"

namespace mdaccel::lammps {

/// Ends the process with a message that says why mdaccel cannot serve. The loader defines it.
[[noreturn]] void refuse_the_gpu(void* lammps);

/// Makes LAMMPS call that when an input asks for the GPU: with `package gpu`, a /gpu style, or that
/// suffix. Only LAMMPS's C interface and plugin interface are used.
void add_placeholders(void* lammps, void* handle, lammpsplugin_regfunc register_plugin);

}  // namespace mdaccel::lammps
