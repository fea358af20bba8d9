#include "lammps/amoeba/valence/styles.h"

#include "improper_amoeba.h"
#include "lammps/amoeba/valence/angle.h"
#include "lammps/amoeba/valence/torsion_fixes.h"
#include "math_const.h"

namespace mdaccel::lammps {
namespace {

struct AmoebaImproper : PlainBonded<AmoebaImproper, LAMMPS_NS::ImproperAmoeba> {
  using PlainBonded::PlainBonded;

  OutOfPlaneBend parameters(int t) const {
    // The pair style gives the higher terms relative to the first, and by degrees.
    OutOfPlaneBend bend{{1, opbend_cubic, opbend_quartic, opbend_pentic, opbend_sextic}};
    double factor = disable != 0 ? 0 : k[t];
    for (double& coefficient : bend.k) {
      coefficient *= factor;
      factor *= LAMMPS_NS::MathConst::RAD2DEG;
    }
    return bend;
  }
};

}  // namespace

void add_valence_styles(LAMMPS* lmp) {
  add_bonded<AmoebaAngle>(lmp, "amoeba");
  add_bonded<AmoebaImproper>(lmp, "amoeba");
  add_fix<PiTorsionFix>(lmp, "amoeba/pitorsion");
  add_fix<BitorsionFix>(lmp, "amoeba/bitorsion");
}

}  // namespace mdaccel::lammps
