// The styles whose base classes are in LAMMPS's COLLOID package.
#include "fix_wall_colloid.h"
#include "lammps/core/bind/device_pair.h"
#include "lammps/core/bind/registry.h"
#include "lammps/core/fixes/flat_wall.h"
#include "pair_colloid.h"
#include "pair_yukawa_colloid.h"
#include "potentials/pair/colloid.cl"
#include "potentials/pair/yukawa_colloid.cl"

namespace mdaccel::lammps {
namespace {

// Binds pair_style colloid, and turns its two diameters into the larger and the smaller radius.
struct Colloid : PlainPair<Colloid, LAMMPS_NS::PairColloid> {
  using PlainPair::PlainPair;
  formulas::Colloid parameters(int i, int j) const {
    return {cut[i][j],   a12[i][j], sigma[i][j], std::max(d1[i][j], d2[i][j]) / 2, std::min(d1[i][j], d2[i][j]) / 2,
            offset[i][j]};
  }
};

struct Yukawa : PlainPair<Yukawa, LAMMPS_NS::PairYukawaColloid> {
  using PlainPair::PlainPair;
  LoopReads loop_reads() const override { return LoopReads::coefficients; }
  formulas::YukawaColloid parameters(int i, int j) const { return {cut[i][j], a[i][j], kappa, offset[i][j]}; }
};

}  // namespace

extern "C" void mdaccel_register_COLLOID(void* handle) {
  auto* lmp = static_cast<LAMMPS*>(handle);
  add_pair<Colloid>(lmp, "colloid");
  add_pair<Yukawa>(lmp, "yukawa/colloid");
  add_fix<FormulaWall<LAMMPS_NS::FixWallColloid, WALL_COLLOID>>(lmp, "wall/colloid", external_force_uses);
}

}  // namespace mdaccel::lammps
