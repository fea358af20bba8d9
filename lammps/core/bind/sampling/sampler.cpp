#include "lammps/core/bind/sampling/sampler.h"

#include "input.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/bind/sampling/atom_attributes.h"
#include "lammps/core/bind/sampling/per_atom_source.h"
#include "lammps/core/host/host_regions.h"
#include "lib/ops/values/sources.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

struct Download : AtomColumns {
  using AtomColumns::AtomColumns;
};

}  // namespace

FormulaCompiler::Sources sources_of_sampler(LAMMPS* lmp) {
  return [lmp](const std::string& word) {
    Sampler* sampler = Sampler::find(lmp);
    check_order(sampler != nullptr, "formulas are compiled while a resident run takes steps");
    return sampler->of(word);
  };
}

Sampler::Sampler(LAMMPS* lmp, Session& session, const DataMaskSurvey& survey, Run run)
    : lmp_(lmp),
      session_(session),
      survey_(survey),
      run_(std::move(run)),
      compiler_(lmp, session.system(), sources_of_sampler(lmp)),
      log_(session.system().program()),
      batch_(lmp, session.system(), log_) {
  compiler_.use(survey.formulas());
  session_.sampler = this;
}

Sampler::~Sampler() { session_.sampler = nullptr; }

Sampler* Sampler::find(LAMMPS* lmp) {
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  return session && session->holds_resident_atoms() ? session->sampler : nullptr;
}

Sampler* Sampler::serving(LAMMPS* lmp, const Compute& compute) {
  Sampler* sampler = find(lmp);
  if (sampler == nullptr || !sampler->survey_.runs_on_device(compute)) return nullptr;
  // Host code that has everything may also have changed it, and the device's lists may then be wrong.
  const Atoms& atoms = sampler->system().atoms();
  const bool host_has_everything = system_if_host_is_stale(lmp) == nullptr && atoms.forces.is_current_on_host() &&
                                   sampler->run_.host_has_neighbors();
  return host_has_everything ? nullptr : sampler;
}

std::uint64_t Sampler::revision() {
  auto revision = static_cast<std::uint64_t>(lmp_->update->ntimestep);
  for (const Field* field : system().atoms().fields) {
    const HostData kind = field->traits().kind;
    if (kind != HostData::none && kind != HostData::of_style) revision += field->revision();
  }
  return revision;
}

FormulaCompiler& Sampler::formulas() {
  compiler_.begin();
  return compiler_;
}

Value Sampler::of(const std::string& word) {
  if (word.rfind("v_", 0) == 0) return of_variable(word);
  const std::optional<SourceColumn> named = source_named_by(lmp_, word);
  if (!named || !named->source->has_atom_values(survey_)) return attribute_of_atoms(lmp_, compiler_, word);
  if (named->compute != nullptr) return of(*named->compute, named->column);
  if (!is_rehearsing() && lmp_->update->ntimestep % named->fix->peratom_freq != 0)
    lmp_->error->all(FLERR, "Fix {} is not computed at a compatible time", named->fix->id);
  return named->source->atom_value(*this, named->column);
}

Value Sampler::of(Compute& source, int column) {
  if (!is_rehearsing()) note_use(source);
  const Value value = dynamic_cast<PerAtomSource&>(source).atom_value(*this, column);
  return source.igroup == 0 ? value : calculate("ternary", values::is_in_group(source.groupbit), value, 0);
}

Value Sampler::of_variable(const std::string& word) {
  FormulaCatalog& catalog = compiler_.catalog();
  if (may_lack_time() || !catalog.can_run_ahead(catalog.inputs_of({word}))) catch_up();
  return formulas().of_variable(lmp_->input->variable->find(word.c_str() + 2));
}

void Sampler::place(LAMMPS_NS::Region& region) {
  if (region_changes(region) && (may_lack_time() || !region_depends_on_time_alone(lmp_, region))) catch_up();
  if (!is_rehearsing()) region.prematch();
}

// Any bit but the per-atom one tells LAMMPS of the use, without a claim that the host's array is filled.
void Sampler::note_use(Compute& source) {
  const bigint now = lmp_->update->ntimestep;
  if (source.peatomflag != 0 && lmp_->update->eflag_atom != now)
    lmp_->error->all(FLERR, "Per-atom energy was not tallied on needed timestep");
  if (source.pressatomflag != 0 && lmp_->update->vflag_atom != now)
    lmp_->error->all(FLERR, "Per-atom virial was not tallied on needed timestep");
  if (source.timeflag != 0) source.invoked_flag |= Compute::INVOKED_LOCAL;
}

void Sampler::finish_now(const Finish& finish) {
  check_order(!batch_.is_replaying(), "a sample holds all the computes that its fix invokes");
  log_.fetch();
  // Its formulas may have failed, and its outputs may need the box.
  catch_up();
  finish();
}

const std::vector<double>& Sampler::download(Compute& source) {
  const int width = std::max(source.size_peratom_cols, 1);
  auto& columns = own<Download>(&source, system().program(), system().atoms(), width);
  std::vector<Value> values;
  values.reserve(width);
  for (int column = 0; column < width; ++column) values.push_back(of(source, column));
  columns.store(values);
  session_.report().note_copy();
  const std::vector<double>& rows = columns.on_host();
  system().check_faults();
  return rows;
}

}  // namespace mdaccel::lammps
