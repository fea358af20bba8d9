#pragma once

#include "lammps/core/bind/formulas/with_formulas.h"
#include "lammps/core/fixes/force_fix.h"
#include "lib/ops/forces.h"

namespace mdaccel::lammps {

/// This is the base of the damping fixes whose keyword `scale` gives a factor for each type, or an atom-style variable.
template <typename CpuStyle>
class ScaledDamping : public WithFormulas<ForceFix<CpuStyle>> {
 public:
  using WithFormulas<ForceFix<CpuStyle>>::WithFormulas;

 protected:
  /// Returns each atom's factor on this step.
  Value scale() {
    if (this->scalevarid != nullptr) return this->values_of({std::string("v_") + this->scalevarid}).front();
    if (this->scalegamma == nullptr) return 1;
    return Value({"#[atom.type]", {}, 0, nullptr, nullptr, &scales_});
  }

 private:
  void atoms_were_loaded() override {
    if (this->scalegamma != nullptr) this->tabulate(scales_, [&](int type) { return this->scalegamma[type]; });
  }

  Buffer scales_;
};

}  // namespace mdaccel::lammps
