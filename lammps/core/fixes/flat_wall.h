#pragma once

#include "lammps/core/fixes/force_fix.h"
#include "lammps/core/fixes/placed_walls.h"

namespace mdaccel::lammps {

/// This is the base of the flat walls that exert a force. It inherits from FixWall the walls' positions and
/// coefficients, variables included.
template <typename CpuStyle>
class FlatWall : public PlacedWalls<ForceFix<CpuStyle>> {
 public:
  using Base = PlacedWalls<ForceFix<CpuStyle>>;
  using Base::Base;

  int virial_parts() const override { return this->nwall; }

  void wall_particle(int wall, int face, double place) override {
    if (!this->on_device()) return CpuStyle::wall_particle(wall, face, place);
    this->add_forces([&](Task& task) { add_wall(task, wall, {face / 2, face % 2 == 1, place}); });
  }

 private:
  /// Adds the operation of the fix's wall with this index, which sums the energy, then the force on the wall.
  virtual void add_wall(Task& task, int index, const ops::Wall& wall) = 0;

  bool can_tally_virial() const override { return true; }

  // Only the CPU style's hook works out what follows from a variable coefficient.
  bool compiles_variables() const override {
    return Base::compiles_variables() &&
           std::count(this->wstyle, this->wstyle + this->nwall, int{CpuStyle::VARIABLE}) == 0;
  }

  void apply(int vflag) override {
    if (!compiles_variables() && !this->is_rehearsing()) return this->call_cpu_hook(vflag);
    for (int index = 0; index < this->nwall; ++index) {
      const ops::Wall wall =
          this->wall_at(index, this->xstyle[index] == CpuStyle::VARIABLE ? this->xstr[index] : nullptr);
      this->add_forces([&](Task& task) { add_wall(task, index, wall); });
    }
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
