#include "lammps/core/bind/dumps/dump_plan.h"

#include "lammps/core/bind/dumps/background_dump.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/formulas/host_formulas.h"

namespace mdaccel::lammps {
namespace {

// Returns the mask of the variables that decide whether there is a frame, and where its region is.
DataMask mask_of_choices(LAMMPS* lmp, const DataMaskSurvey& survey, int index, const DumpRequest& request) {
  DataMask needed = survey.of_references(request.skip_reference);
  if (const char* interval = lmp->output->var_dump[index])
    needed |= survey.of_references({std::string("v_") + interval});
  if (const LAMMPS_NS::Region* region = lmp->domain->get_region_by_id(request.region))
    needed |= survey.of_region(*region);
  return needed;
}

// Returns the mask of LAMMPS's own gathering of the numbers, which also reads the atoms' groups.
DataMask mask_of_host_arrays(LAMMPS* lmp, const DataMaskSurvey& survey, const DumpRequest& request) {
  const bool names_its_arrays = !request.columns.empty() && !request.refreshes;
  DataMask needed{attributes | (names_its_arrays ? 0U : motion) | (request.wraps ? positions | velocities : 0U)};
  for (const std::string& word : request.words()) {
    if (!is_reference(word)) needed.reads |= data_of_dump_attribute(lmp, word).value_or(motion);
  }
  for (const std::string& word : request.references) {
    const Compute* compute = word[0] == 'c' ? lmp->modify->get_compute_by_id(word.substr(2)) : nullptr;
    needed |= compute != nullptr ? survey.of_compute(*compute) : survey.of_references({word});
  }
  return needed;
}

PlannedDump plan_dump(LAMMPS* lmp, Session& session, const DataMaskSurvey& survey, int index) {
  LAMMPS_NS::Dump& dump = *lmp->output->dump[index];
  const auto* ours = dynamic_cast<const BackgroundDump*>(&dump);
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the analyzer takes a failed cast for a null dump
  const DumpRequest request = ours != nullptr ? ours->request() : DumpRequest(dump);
  const bool is_covered = ours != nullptr && guarded(lmp, [&] { return ours->is_threaded(); }) &&
                          DumpSnapshot::covers(lmp, session.context(), survey, request);
  PlannedDump planned{&dump, !session.context().ranks().any(!is_covered), {}, {}};
  planned.computes = survey.computes_behind([&] {
    planned.data_mask = mask_of_choices(lmp, survey, index, request);
    if (!planned.takes_snapshots) planned.data_mask |= mask_of_host_arrays(lmp, survey, request);
  });
  if (planned.takes_snapshots) planned.data_mask |= survey.of_atom_inputs(request.words());
  if (ours == nullptr && reach_of(lmp, dump) != Reach::owned_atoms)
    planned.data_mask |= survey.of_sampling() | DataMask{neighbors, 0};
  return planned;
}

}  // namespace

std::vector<PlannedDump> plan_dumps(LAMMPS* lmp, Session& session, const DataMaskSurvey& survey) {
  std::vector<PlannedDump> dumps;
  dumps.reserve(lmp->output->ndump);
  for (int index = 0; index < lmp->output->ndump; ++index) dumps.push_back(plan_dump(lmp, session, survey, index));
  return dumps;
}

}  // namespace mdaccel::lammps
