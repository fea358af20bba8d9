#pragma once

#include "lammps/core/fixes/force_fix.h"
#include "lib/ops/walls.h"

namespace mdaccel::lammps {

/// This is the base of the flat walls that exert a force. It inherits from FixWall the walls' positions and
/// coefficients, variables included.
template <typename CpuStyle>
class FlatWall : public ForceFix<CpuStyle> {
 public:
  using ForceFix<CpuStyle>::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    return this->nwall > 1 && this->data_mask(survey).copies_atoms() ? walls_that_read_atoms
                                                                     : ForceFix<CpuStyle>::unsupported_reason(survey);
  }

  int virial_parts() const override { return this->nwall; }

  void wall_particle(int wall, int face, double place) override {
    if (!this->on_device()) return CpuStyle::wall_particle(wall, face, place);
    this->add_forces([&](Task& task) { add_wall(task, wall, {face / 2, face % 2 == 1, place}); });
  }

 private:
  /// Adds the operation of the fix's wall with this index, which sums the energy, then the force on the wall.
  virtual void add_wall(Task& task, int index, const ops::Wall& wall) = 0;

  bool can_tally_virial() const override { return true; }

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

/// This is a flat wall with the formula that the WALL_* code `potential` names.
template <typename CpuStyle, int potential>
class FormulaWall : public FlatWall<CpuStyle> {
 public:
  using FlatWall<CpuStyle>::FlatWall;

 private:
  void add_wall(Task& task, int index, const ops::Wall& wall) override {
    ops::repel(task, wall,
               {potential, this->epsilon[index], this->sigma[index], this->cutoff[index],
                potential == WALL_MORSE ? this->alpha[index] : 0});
  }
};

}  // namespace mdaccel::lammps
