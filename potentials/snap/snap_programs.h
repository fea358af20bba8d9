#pragma once

#include <string>

#include "lib/core/context.h"
#include "potentials/snap/angular_momentum.h"
#include "potentials/snap/contraction/contraction.h"

namespace mdaccel {

/// Returns whether each section of a Contraction gets code of its own.
bool unrolls_coupling(const Context& context, int twojmax);
/// Returns how many instructions a pass of a Contraction may have.
int most_code_of_pass(const Context& context, int twojmax);

/// Names one of the kernels in this folder, with the macros that fit it to a model.
class SnapProgram {
 public:
  /// Says whether a kernel measures lengths, and so needs a compilation for each length unit.
  enum class Lengths { none, measured };

  SnapProgram() = default;
  SnapProgram(const char* name, const char* file, Lengths lengths = Lengths::none);

  SnapProgram& define(const char* macro, const std::string& text);
  SnapProgram& define(const char* macro, int value) { return define(macro, std::to_string(value)); }
  /// Defines what wigner.cl needs.
  SnapProgram& define_wigner(const Context& context, int twojmax, const WignerTables& tables);
  /// Defines the factors of the entries; see expansion.cl.
  SnapProgram& define_norms(const WignerTables& tables);
  /// Defines what coupling.cl needs for one pass of a plan.
  SnapProgram& define_coupling(const Context& context, int twojmax, const Contraction& plan,
                               const Contraction::Pass& pass);
  /// Defines the groups of expand_density.cl, and returns their number.
  int define_groups(const Context& context, int twojmax);

  /// Returns the kernel, with more macros that may change from launch to launch.
  geryon::Kernel& kernel(Context& context, Switches switches = {}) const;

 private:
  const char* name_ = nullptr;
  const char* file_ = nullptr;
  Lengths lengths_ = Lengths::none;
  geryon::Defines defines_;
  /// This stands for the macros at each launch. It leaves out the long tables, which follow from twojmax.
  std::string signature_;
};

}  // namespace mdaccel
