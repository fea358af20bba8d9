// These fixes are the flat walls of the EXTRA-FIX package.
#include "fix_wall_ees.h"
#include "fix_wall_reflect_stochastic.h"
#include "lammps/core/fixes/baths/atom_noise.h"
#include "lammps/core/fixes/flat_wall.h"
#include "lammps/extra-fix/styles.h"
#include "lib/ops/stochastic_walls.h"

namespace mdaccel::lammps {
namespace {

/// This is fix wall/reflect/stochastic. It inherits the walls' positions, but draws its own random numbers.
class StochasticWall : public FixOnDevice<LAMMPS_NS::FixWallReflectStochastic> {
 public:
  // After the model and the seed, each wall has its face, its position, its temperature, its velocity, and as many
  // accommodation coefficients as the model takes. The CPU style has checked them, and keeps them private.
  StochasticWall(LAMMPS* lmp, int count, char** given)
      : FixOnDevice(lmp, count, given), seed_(LAMMPS_NS::utils::inumeric(FLERR, words()[1], /*do_abort=*/false, lmp)) {
    const std::size_t coefficients = words()[0] == "ccl" ? 3 : words()[0] == "maxwell" ? 1 : 0;
    for (std::size_t word = 2; word < words().size();) {
      if (words()[word] == "units") {
        word += 2;
        continue;
      }
      const auto number = [&](std::size_t k) {
        return LAMMPS_NS::utils::numeric(FLERR, words()[word + k], /*do_abort=*/false, lmp);
      };
      ops::Scattering& wall = walls_.emplace_back(
          ops::Scattering{force->boltz * number(2) / force->mvv2e, {number(3), number(4), number(5)}});
      if (coefficients == 1) wall.diffuse_share = number(6);
      if (coefficients == 3) wall.accommodation = {number(6), number(7), number(8)};
      wall.reverses_flight = coefficients == 3;
      word += 6 + coefficients;
    }
  }

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    // The CPU style has the messages for these, and gives them when an atom strikes.
    for (const ops::Scattering& wall : walls_) {
      if (wall.thermal_energy < 0 || (wall.thermal_energy == 0 && !wall.reverses_flight))
        return "a temperature that is not positive";
      const auto [least, most] = std::minmax_element(wall.accommodation.begin(), wall.accommodation.end());
      if (*least < 0 || *most > 1) return "an accommodation coefficient outside 0 to 1";
    }
    return AtomNoise::unsupported_reason(lmp);
  }
  bool allows_timestep_on_device() const override { return true; }
  bool can_rehearse() const override { return true; }

  void setup(int vflag) override {
    noise_.set_up(lmp);
    FixOnDevice::setup(vflag);
  }

  void post_integrate() override {
    if (!on_device()) return FixWallReflectStochastic::post_integrate();
    const ops::NoiseSource source = noise_.next(lmp, system().context(), seed_);
    for (int wall = 0; wall < nwall; ++wall) {
      const ops::Wall flat{wallwhich[wall] / 2, wallwhich[wall] % 2 == 1, coord0[wall]};
      for_each_atom([&](Task& task) { ops::reflect_at_random(task, flat, walls_[wall], source); });
    }
  }

 private:
  bool plan_ahead(const Placement& /*placement*/) override { return true; }

  int seed_;
  std::vector<ops::Scattering> walls_;
  AtomNoise noise_;
};

}  // namespace

void add_extra_walls(LAMMPS* lmp) {
  add_fix<FormulaWall<LAMMPS_NS::FixWallEES, WALL_EES>>(lmp, "wall/ees");
  add_fix<StochasticWall>(lmp, "wall/reflect/stochastic");
}

}  // namespace mdaccel::lammps
