#include "lammps/granular/models.h"

#include <array>
#include <cmath>
#include <map>

#include "gran_sub_mod_damping.h"
#include "gran_sub_mod_heat.h"
#include "gran_sub_mod_normal.h"
#include "gran_sub_mod_rolling.h"
#include "gran_sub_mod_tangential.h"
#include "gran_sub_mod_twisting.h"

namespace mdaccel::lammps {
namespace {

namespace models = LAMMPS_NS::Granular_NS;
using Codes = std::map<std::string, int>;

// Protected members of another object are in reach only through member pointers.
template <typename Model>
struct Stiffness : Model {
  static double of(const models::GranSubMod& model) { return dynamic_cast<const Model&>(model).*(&Stiffness::k); }
};
struct Damping : models::GranSubModDamping {
  static double of(const GranSubModDamping& model) { return model.*(&Damping::damp); }
};

// Returns the codes of the models that the device has, in the order of LAMMPS's SubModelType.
const std::array<Codes, models::NSUBMODELS>& known_models() {
  using namespace granular;
  constexpr int mindlin = HAS_SPRING | SPRING_GROWS_WITH_CONTACT;
  static const std::array<Codes, models::NSUBMODELS> codes{
      Codes{{"hooke", NORMAL_HOOKE},
            {"hertz", NORMAL_HERTZ},
            {"hertz/material", NORMAL_HERTZ},
            {"dmt", NORMAL_DMT},
            {"jkr", NORMAL_JKR}},
      Codes{{"velocity", DAMPING_VELOCITY},
            {"mass_velocity", DAMPING_MASS_VELOCITY},
            {"viscoelastic", DAMPING_VISCOELASTIC},
            {"tsuji", DAMPING_TSUJI},
            {"coeff_restitution", DAMPING_TSUJI}},
      Codes{{"linear_nohistory", 0},
            {"linear_history", HAS_SPRING},
            // LAMMPS scales both classic springs by the contact's radius.
            {"linear_history_classic", mindlin | SPRING_IS_CLASSIC},
            {"mindlin_classic", mindlin | SPRING_IS_CLASSIC},
            {"mindlin", mindlin},
            {"mindlin/force", mindlin | SPRING_KEEPS_FORCE},
            {"mindlin_rescale", mindlin | SPRING_RESCALES},
            {"mindlin_rescale/force", mindlin | SPRING_RESCALES | SPRING_KEEPS_FORCE}},
      Codes{{"none", 0}, {"sds", 1}},
      Codes{{"none", TWISTING_NONE}, {"sds", TWISTING_SDS}, {"marshall", TWISTING_MARSHALL}},
      Codes{{"none", 0}}};
  return codes;
}

int code_of(const HostModel& model, models::SubModelType type) {
  return known_models().at(type).at(model.sub_models[type]->name);
}

double stiffness_of(const models::GranSubMod& normal, int code) {
  if (code == granular::NORMAL_HOOKE) return Stiffness<models::GranSubModNormalHooke>::of(normal);
  if (code == granular::NORMAL_HERTZ) return Stiffness<models::GranSubModNormalHertz>::of(normal);
  return code == granular::NORMAL_DMT ? Stiffness<models::GranSubModNormalDMT>::of(normal)
                                      : Stiffness<models::GranSubModNormalJKR>::of(normal);
}

}  // namespace

std::string unsupported_part(const HostModel& model) {
  constexpr std::array kinds{"normal", "damping", "tangential", "rolling", "twisting", "heat"};
  for (std::size_t type = 0; type < kinds.size(); ++type) {
    const std::string& name = model.sub_models[type]->name;
    if (known_models().at(type).count(name) == 0) return std::string("the ") + kinds.at(type) + " model " + name;
  }
  return "";
}

granular::Granular view_law(const HostModel& model) {
  granular::Granular law{};
  law.normal_model = code_of(model, models::NORMAL);
  law.damping_model = code_of(model, models::DAMPING);
  law.spring = code_of(model, models::TANGENTIAL);
  law.rolls = code_of(model, models::ROLLING);
  law.twisting_model = code_of(model, models::TWISTING);
  law.limits_damping = model.limit_damping;
  law.stiffness = stiffness_of(*model.normal_model, law.normal_model);
  law.damping = Damping::of(*model.damping_model);
  if (law.normal_model >= granular::NORMAL_DMT) law.cohesion = model.normal_model->coeffs[3];
  if (law.normal_model == granular::NORMAL_JKR)
    law.adhesion = std::sqrt(16 * M_PI * law.cohesion / (3 * law.stiffness));

  const models::GranSubModTangential& sliding = *model.tangential_model;
  law.sliding = {sliding.get_k(), sliding.coeffs[sliding.num_coeffs - 2], sliding.get_mu()};
  const auto resistance = [](const double* given) { return decltype(law.rolling){given[0], given[1], given[2]}; };
  if (law.rolls != 0) law.rolling = resistance(model.rolling_model->coeffs);
  if (law.twisting_model == granular::TWISTING_SDS) law.twisting = resistance(model.twisting_model->coeffs);
  return law;
}

void add_history_columns(const HostModel& model, granular::HistoryColumns& columns) {
  const auto add = [&](const models::GranSubMod& part, int first, int most) {
    for (int k = 0; k < std::min(part.size_history, most); ++k) columns.at(first + k) = part.history_index + k;
  };
  add(*model.tangential_model, 0, HISTORY_PART_SIZE);
  add(*model.rolling_model, HISTORY_PART_SIZE, 3);
  // LAMMPS has room for three numbers here, and uses one.
  add(*model.twisting_model, HISTORY_SIZE - 1, 1);
}

}  // namespace mdaccel::lammps
