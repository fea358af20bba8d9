#pragma once

#include "lammps/core/bind/formulas/with_formulas.h"
#include "lib/ops/walls.h"

namespace mdaccel::lammps {

/// Lets a fix of flat walls place them by itself, with their variables compiled. Unless compiles_variables() holds, the
/// CPU style's hook must place them.
template <typename DeviceStyle>
class PlacedWalls : public WithFormulas<DeviceStyle> {
 public:
  using WithFormulas<DeviceStyle>::WithFormulas;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (this->nwall > 1 && this->data_mask(survey).copies_atoms()) return walls_that_read_atoms;
    return WithFormulas<DeviceStyle>::unsupported_reason(survey);
  }

 protected:
  bool compiles_variables() const override { return !may_draw_fixes(this->lmp); }

  /// Returns where the wall with this index is now. `variable` is the name of the one that places it, or null.
  ops::Wall wall_at(int index, const char* variable) {
    const int face = this->wallwhich[index];
    if (variable == nullptr) return {face / 2, face % 2 == 1, this->coord0[index]};
    const Vec3 unit{this->xscale, this->yscale, this->zscale};
    return {face / 2, face % 2 == 1, this->values_of({std::string("v_") + variable})[0] * unit[face / 2]};
  }
};

}  // namespace mdaccel::lammps
