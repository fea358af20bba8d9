// These fixes are flat walls that exert a force.
#include "fix_wall_harmonic.h"
#include "fix_wall_lj1043.h"
#include "fix_wall_lj126.h"
#include "fix_wall_lj93.h"
#include "fix_wall_morse.h"
#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/styles.h"
#include "lib/ops/walls.h"

namespace mdaccel::lammps {
namespace {

/// This is any of the flat walls, whose formulas are in lib/ops/walls.h. It inherits from FixWall the walls' positions
/// and coefficients, variables included. `potential` is given for those that share ops::repel.
template <typename CpuStyle, ops::WallPotential... potential>
class SoftWall : public ForceFix<CpuStyle> {
 public:
  using ForceFix<CpuStyle>::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    if (this->fldflag != 0) return "fld";
    return this->nwall > 1 && this->data_mask(survey).reads != 0 ? walls_that_read_atoms
                                                                 : ForceFix<CpuStyle>::unsupported_reason(survey);
  }

  void wall_particle(int wall, int face, double place) override {
    if (!this->on_device()) return CpuStyle::wall_particle(wall, face, place);
    this->totals_.push_back(this->for_each_atom([&](Task& task) {
      const ops::Wall flat{face / 2, face % 2 == 1, place};
      const double depth = this->epsilon[wall], size = this->sigma[wall], reach = this->cutoff[wall];
      if constexpr (std::is_same_v<CpuStyle, LAMMPS_NS::FixWallMorse>) {
        ops::repel_morse(task, flat, depth, this->alpha[wall], size, reach);
      } else if constexpr (std::is_same_v<CpuStyle, LAMMPS_NS::FixWallLJ1043>) {
        ops::repel_steele(task, flat, depth, size, reach);
      } else {
        ops::repel(task, flat, potential..., depth, size, reach);
      }
    }));
  }

 private:
  // The CPU style's hook places each wall, and calls wall_particle.
  void apply(int vflag) override {
    if (!this->is_rehearsing()) return this->call_cpu_hook(vflag);
    for (int wall = 0; wall < this->nwall; ++wall) wall_particle(wall, this->wallwhich[wall], 0);
  }

  double energy() const override {
    double sum = 0;
    for (const ReductionResult& wall : this->totals_) sum += wall[0];
    return sum;
  }

  double output(int wall) const override {
    return static_cast<std::size_t>(wall) < this->totals_.size() ? this->totals_[wall][1] : 0;
  }
};

}  // namespace

void add_wall_fixes(LAMMPS* lmp) {
  using ops::WallPotential;
  add_fix<SoftWall<LAMMPS_NS::FixWallLJ93, WallPotential::lj93>>(lmp, "wall/lj93", external_force_uses);
  add_fix<SoftWall<LAMMPS_NS::FixWallLJ126, WallPotential::lj126>>(lmp, "wall/lj126", external_force_uses);
  add_fix<SoftWall<LAMMPS_NS::FixWallHarmonic, WallPotential::harmonic>>(lmp, "wall/harmonic", external_force_uses);
  add_fix<SoftWall<LAMMPS_NS::FixWallLJ1043>>(lmp, "wall/lj1043", external_force_uses);
  add_fix<SoftWall<LAMMPS_NS::FixWallMorse>>(lmp, "wall/morse", external_force_uses);
}

}  // namespace mdaccel::lammps
