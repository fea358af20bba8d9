// These fixes are walls that exert a force.
#include <map>

#include "fix_wall_harmonic.h"
#include "fix_wall_lj1043.h"
#include "fix_wall_lj126.h"
#include "fix_wall_lj93.h"
#include "fix_wall_morse.h"
#include "fix_wall_region.h"
#include "fix_wall_table.h"
#include "lammps/core/fixes/flat_wall.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/styles.h"

namespace mdaccel::lammps {
namespace {

/// This is fix wall/table, which inherits the reading of its files, and the evenly spaced tables made from them.
class TableWall : public FlatWall<LAMMPS_NS::FixWallTable> {
 public:
  using FlatWall::FlatWall;

 private:
  void atoms_were_loaded() override {
    std::vector<double> rows;
    for (int wall = 0; wall < nwall; ++wall) {
      const Table& table = tables[wall];
      const double weight = words()[0] == "spline" ? table.deltasq6 : 0;
      for (int k = 0; k < tablength; ++k)
        rows.insert(rows.end(), {table.e[k], table.f[k], weight * table.e2[k], weight * table.f2[k]});
    }
    system().context().device().assign(rows_, system().context().format().accums(rows));
  }

  void add_wall(Task& task, int index, const ops::Wall& wall) override {
    ops::repel_by_table(
        task, wall,
        {rows_, index * tablength, tablength, tables[index].lo, tables[index].delta, cutoff[index], offset[index]});
  }

  Buffer rows_;
};

/// This is fix wall/region, which inherits its region and coefficients. Its vector is the force on the wall.
class RegionWall : public ForceFix<LAMMPS_NS::FixWallRegion> {
 public:
  using ForceFix::ForceFix;

  std::string unsupported_reason(const DataMaskSurvey& survey) const override {
    const std::string common = ForceFix::unsupported_reason(survey);
    return common.empty() ? region_wall_unsupported_reason(*region) : common;
  }
  DataMask data_mask(const DataMaskSurvey& survey) const override { return survey.of_region(*region); }
  bool has_references() const override { return region_changes(*region); }

  // The region's variables may read this fix's outputs of the step before.
  void post_force(int vflag) override {
    if (on_device() && !is_rehearsing()) region->prematch();
    ForceFix::post_force(vflag);
  }

 private:
  bool reads_time_alone() const override { return region_depends_on_time_alone(lmp, *region); }
  bool can_tally_virial() const override { return true; }
  double output(int axis) const override { return total(1 + axis); }

  void apply(int /*vflag*/) override {
    static const std::map<std::string, int> codes{{"lj93", WALL_LJ93},     {"lj126", WALL_LJ126},
                                                  {"lj1043", WALL_LJ1043}, {"harmonic", WALL_HARMONIC},
                                                  {"morse", WALL_MORSE},   {"colloid", WALL_COLLOID}};
    const int code = codes.at(words()[1]);
    const ops::WallPotential potential{code, epsilon, sigma, cutoff, code == WALL_MORSE ? alpha : 0};
    add_forces([&](Task& task) { ops::repel_from_region(task, view_region(*region), potential); });
  }
};

}  // namespace

void add_wall_fixes(LAMMPS* lmp) {
  add_fix<FormulaWall<LAMMPS_NS::FixWallLJ93, WALL_LJ93>>(lmp, "wall/lj93", external_force_uses);
  add_fix<FormulaWall<LAMMPS_NS::FixWallLJ126, WALL_LJ126>>(lmp, "wall/lj126", external_force_uses);
  add_fix<FormulaWall<LAMMPS_NS::FixWallHarmonic, WALL_HARMONIC>>(lmp, "wall/harmonic", external_force_uses);
  add_fix<FormulaWall<LAMMPS_NS::FixWallLJ1043, WALL_LJ1043>>(lmp, "wall/lj1043", external_force_uses);
  add_fix<FormulaWall<LAMMPS_NS::FixWallMorse, WALL_MORSE>>(lmp, "wall/morse", external_force_uses);
  add_fix<TableWall>(lmp, "wall/table", external_force_uses);
  add_fix<RegionWall>(lmp, "wall/region", external_force_uses);
}

}  // namespace mdaccel::lammps
