#include "lammps/core/bind/formulas/force_norms.h"

#include <cmath>

#include "lammps/core/bind/sampling/sampler.h"
#include "lib/ops/values/attributes.h"

namespace mdaccel::lammps {

namespace {

using LAMMPS_NS::Thermo;

// Thermo keeps its columns' functions and their result private. An explicit instantiation may name such members.
ThermoForceNorms::ColumnFunction* functions_of(Thermo& thermo);
double& result_of(Thermo& thermo);

template <ThermoForceNorms::ColumnFunction* Thermo::*functions, double Thermo::*result>
struct ThermoColumns {
  friend ThermoForceNorms::ColumnFunction* functions_of(Thermo& thermo) { return thermo.*functions; }
  friend double& result_of(Thermo& thermo) { return thermo.*result; }
};
template struct ThermoColumns<&Thermo::vfunc, &Thermo::dvalue>;

enum class ForceNorm { fmax, fnorm };

// One launch serves both columns of a line.
struct LastForceNorms {
  std::optional<std::uint64_t> revision;
  ReductionResult sums;
};

double force_norm_on_device(Sampler& sampler, ForceNorm norm) {
  auto& last = sampler.own<LastForceNorms>(nullptr);
  if (std::exchange(last.revision, sampler.revision()) != sampler.revision()) {
    last.sums = sampler.system().run(0, [](Task& task) {
      task.reduce(values::largest_force_component(), /*finds_maximum=*/true);
      task.reduce(values::squared_force(), /*finds_maximum=*/false);
    });
  }
  return norm == ForceNorm::fmax ? std::max(last.sums[0], 0.0) : std::sqrt(last.sums[1]);
}

// No object has this type. It adds no data, and only lends its function to LAMMPS's own.
struct ThermoWithNorms : Thermo {
  template <ForceNorm norm>
  __attribute__((no_sanitize("vptr"))) void find() {
    serve(lmp, norm);
  }

  static void serve(LAMMPS* lmp, ForceNorm norm) {
    Thermo& thermo = *lmp->output->thermo;
    Sampler* sampler = Sampler::find(lmp);
    if (sampler == nullptr || sampler->system().atoms().forces.is_current_on_host()) {
      thermo.evaluate_keyword(norm == ForceNorm::fmax ? "fmax" : "fnorm", &result_of(thermo));
    } else {
      result_of(thermo) = guarded(lmp, [&] { return force_norm_on_device(*sampler, norm); });
    }
  }
};

}  // namespace

ThermoForceNorms::ThermoForceNorms(LAMMPS* lmp) : lmp_(lmp) {
  Thermo& thermo = *lmp->output->thermo;
  const std::vector<std::string>& headings = thermo.get_keywords();
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (headings[column] != "Fmax" && headings[column] != "Fnorm") continue;
    const auto own =
        headings[column] == "Fmax" ? &ThermoWithNorms::find<ForceNorm::fmax> : &ThermoWithNorms::find<ForceNorm::fnorm>;
    originals_.emplace_back(column, std::exchange(functions_of(thermo)[column], static_cast<ColumnFunction>(own)));
  }
}

ThermoForceNorms::~ThermoForceNorms() {
  for (const auto& [column, function] : originals_) functions_of(*lmp_->output->thermo)[column] = function;
}

void ThermoForceNorms::rehearse() {
  Sampler* sampler = Sampler::find(lmp_);
  if (sampler != nullptr && !originals_.empty()) force_norm_on_device(*sampler, ForceNorm::fmax);
}

}  // namespace mdaccel::lammps
