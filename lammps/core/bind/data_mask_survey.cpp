#include "lammps/core/bind/data_mask_survey.h"

#include <algorithm>

#include "input.h"
#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/sampling/atom_attributes.h"
#include "lammps/core/bind/sampling/sampled_compute.h"
#include "lammps/core/host/formulas/formula_catalog.h"
#include "lammps/core/host/formulas/formula_claims.h"
#include "lammps/core/host/formulas/host_formulas.h"
#include "lammps/core/host/formulas/thermo_computes.h"
#include "lammps/core/host/host_differences.h"
#include "lammps/core/host/host_regions.h"
#include "lammps/core/host/region_arguments.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

const Compute* compute_named_by(LAMMPS* lmp, const std::string& word) {
  return lmp->modify->get_compute_by_id(word.substr(2, word.find('[') - 2));
}

bool has_style(const Compute& compute, std::string_view style) { return compute.style == style; }

// The device may store such IDs, and styles on the host read them without invoking the compute.
bool stores_chunks_for_windows(const Compute& compute) {
  const auto* given = dynamic_cast<const Arguments*>(&compute);
  return given != nullptr && plain_name(compute.style) == "chunk/atom" && given->has_word("nfreq");
}

bool has_stored_outputs(LAMMPS* lmp, const Fix& fix) {
  return dynamic_cast<const SelfContainedFix*>(&fix) != nullptr || declared_uses(lmp, fix).has_value() ||
         has_trait(lmp, fix, FixTrait::observes);
}

bool has_output(const Fix& fix) {
  return fix.scalar_flag || fix.vector_flag || fix.array_flag || fix.peratom_flag || fix.local_flag ||
         fix.pergrid_flag || fix.energy_global_flag || fix.ecouple_flag;
}

// A float holds neither every ID nor every number that a user may write.
FormulaCatalog::Reach reach_of_formulas(LAMMPS* lmp) {
  using Reach = FormulaCatalog::Reach;
  const auto session = LAMMPS_NS::FixGPU::find_session(lmp);
  return !session || session->precision() == Precision::single ? Reach::none : Reach::scalars;
}

}  // namespace

Reader Reader::with_id(const std::string& kind, const char* id, const char* style) {
  return {kind + " " + plain_name(style), kind + " " + id + " (" + plain_name(style) + ")"};
}

DataMask mask_of_sampling(LAMMPS* lmp, const std::function<bool(const Compute&)>& runs_on_device) {
  DataMask sampling{motion};
  for (const Compute* compute : computes_of(*lmp->modify)) {
    if (stores_chunks_for_windows(*compute)) sampling.reads |= fix_arrays;
    if (dynamic_cast<const SampledCompute*>(compute) != nullptr && runs_on_device(*compute)) continue;
    if (reach_of(lmp, *compute) != Reach::owned_atoms) sampling.reads |= neighbors;
    if (compute->peatomflag != 0 || compute->pressatomflag != 0) sampling.reads |= atom_tallies;
  }
  for (const Fix* fix : fixes_of(*lmp->modify)) {
    if (has_output(*fix) && !has_stored_outputs(lmp, *fix)) sampling.reads |= neighbors;
    if (fix->peratom_flag != 0 && dynamic_cast<const SelfContainedFix*>(fix) != nullptr) sampling.reads |= fix_arrays;
  }
  // Code with ghosts may call the pair style, as compute fep does, and the computes that follow it are then the CPU's.
  const auto reads_tallies = [](const Compute& compute) { return compute.peatomflag + compute.pressatomflag != 0; };
  if ((sampling.reads & neighbors) != 0 && any_compute(lmp, reads_tallies)) sampling.reads |= atom_tallies;
  for (int k = 0; k < differences::variable_count(lmp); ++k) {
    if (claims::variable_styles().count(text_of_variable(lmp, k).style) == 0) sampling = everything;
  }
  return sampling;
}

DataMaskSurvey::DataMaskSurvey(LAMMPS* lmp)
    : lmp_(lmp),
      formulas_(std::make_shared<FormulaCatalog>(lmp, reach_of_formulas(lmp),
                                                 [this](const std::string& word) { return is_source(word); })),
      sampling_{motion} {
  sampling_ = mask_of_sampling(lmp, [this](const Compute& compute) { return runs_on_device(compute); });
}

bool DataMaskSurvey::has_doubles() const { return formulas_->reach() != FormulaCatalog::Reach::none; }

// A compute that reads itself finds false.
bool DataMaskSurvey::runs_on_device(const Compute& compute) const {
  const auto [known, is_new] = runs_on_device_.try_emplace(&compute, false);
  const auto* on_device = dynamic_cast<const DeviceCompute*>(&compute);
  if (is_new) known->second = on_device != nullptr && on_device->can_run_on_device() && on_device->can_run_with(*this);
  return known->second;
}

bool DataMaskSurvey::is_source(const std::string& word) const {
  const std::optional<SourceColumn> named = source_named_by(lmp_, word);
  return named && named->source->has_atom_values(*this);
}

bool DataMaskSurvey::can_sample(const std::string& word) const {
  if (word.rfind("v_", 0) != 0)
    return is_source(word) || (has_attribute(lmp_, word) && (has_doubles() || attribute_fits_float(word)));
  const int index = lmp_->input->variable->find(word.c_str() + 2);
  return index >= 0 && lmp_->input->variable->atomstyle(index) != 0 && formulas_->unsupported_reason({word}).empty();
}

DataMask DataMaskSurvey::of_atom_inputs(const std::vector<std::string>& words) const {
  DataMask needed;
  for (const std::string& word : words) {
    const Compute* compute = word.rfind("c_", 0) == 0 ? compute_named_by(lmp_, word) : nullptr;
    if (compute != nullptr) needed |= of_compute(*compute);
    if (word.rfind("v_", 0) == 0)
      needed |= through({"variable atom", "variable " + word.substr(2)},
                        [&] { return of_inputs(formulas_->inputs_of({word})); });
  }
  return needed;
}

DataMask DataMaskSurvey::through(const Reader& reader, const std::function<DataMask()>& question) const {
  if (trail_.empty()) met_.clear();
  // Its mask is part of the outermost answer already.
  if (!met_.insert(reader.name).second) return {};
  Chain longer = trail_;
  longer.push_back(reader);
  const Temporarily inside(trail_, longer);
  return question();
}

DataMask DataMaskSurvey::blame(const DataMask& own, const std::string& word) const {
  if (chains_ == nullptr || !own.copies_atoms()) return own;
  Chain& chain = chains_->emplace_back(trail_);
  if (!word.empty()) chain.push_back({"", word});
  return own;
}

std::vector<Chain> DataMaskSurvey::chains_behind(const std::function<void()>& question) const {
  std::vector<Chain> chains;
  const Temporarily collects(chains_, &chains);
  question();
  return chains;
}

std::vector<const Compute*> DataMaskSurvey::computes_behind(const std::function<void()>& question) const {
  std::vector<const Compute*> computes;
  const Temporarily collects(computes_, &computes);
  question();
  return computes;
}

std::optional<DataMask> DataMaskSurvey::data_mask_on_device(const Compute& compute) const {
  if (const auto* on_device = dynamic_cast<const DeviceCompute*>(&compute)) {
    return runs_on_device(compute) ? std::optional(on_device->data_mask(*this)) : std::nullopt;
  }
  if (has_style(compute, "pressure")) {
    const Compute* temperature = temperature_of_pressure(lmp_, compute);
    return temperature != nullptr ? data_mask_on_device(*temperature) : DataMask{};
  }
  if (!has_style(compute, "pe")) return std::nullopt;
  DataMask needed;
  for (const Fix* fix : fixes_of(*lmp_->modify)) {
    if (fix->energy_global_flag && fix->thermo_energy) needed |= of_output_of(*fix);
  }
  return needed;
}

DataMask DataMaskSurvey::of_compute(const Compute& compute) const {
  return through(Reader::with_id("compute", compute.id, compute.style), [&] {
    if (computes_ != nullptr) computes_->push_back(&compute);
    if (has_style(compute, "pressure")) {
      const Compute* temperature = temperature_of_pressure(lmp_, compute);
      return temperature != nullptr ? of_compute(*temperature) : DataMask{};
    }
    const std::optional<DataMask> on_device = data_mask_on_device(compute);
    return on_device ? *on_device : blame(sampling_);
  });
}

DataMask DataMaskSurvey::of_output_of(const Fix& fix) const {
  if (const auto* on_device = dynamic_cast<const DeviceFix*>(&fix);
      on_device != nullptr && on_device->computes_its_output())
    return through(Reader::of(fix), [&] { return on_device->data_mask(*this); });
  if (has_stored_outputs(lmp_, fix) && fix.peratom_flag == 0) return {};
  return through(Reader::of(fix), [&] { return blame(sampling_); });
}

DataMask DataMaskSurvey::of_thermo_keyword(const std::string& keyword, unsigned sources) const {
  DataMask needed = (sources & claims::atom_forces) != 0 ? blame({forces, 0}, keyword) : DataMask{};
  for (const claims::ThermoSource source : {claims::temperature, claims::pressure, claims::energy}) {
    if ((sources & source) == 0) continue;
    if (const Compute* compute = compute_of_thermo(lmp_, source)) needed |= of_compute(*compute);
  }
  if ((sources & claims::couplings) == 0) return needed;
  for (const Fix* fix : fixes_of(*lmp_->modify)) {
    if (fix->ecouple_flag) needed |= of_output_of(*fix);
  }
  return needed;
}

// A name that nothing has is either no reference, like a file's name, or an error once it is evaluated.
DataMask DataMaskSurvey::of_reference(const std::string& word) const {
  const std::string name = word.substr(2, word.find('[') - 2);
  if (word[0] == 'v') {
    const int index = lmp_->input->variable->find(name.c_str());
    return index >= 0 ? of_variable(index) : DataMask{};
  }
  if (word[0] == 'f' || word[0] == 'F') {
    const Fix* fix = lmp_->modify->get_fix_by_id(name);
    return fix != nullptr ? of_output_of(*fix) : DataMask{};
  }
  const Compute* compute = compute_named_by(lmp_, word);
  if (compute == nullptr) return {};
  // Host code that is given per-atom values also needs the atoms' groups, or the map from their IDs.
  const DataMask own = of_compute(*compute);
  return compute->peratom_flag != 0 && runs_on_device(*compute) ? own | blame(sampling_, word) : own;
}

DataMask DataMaskSurvey::of_words(const std::vector<Word>& words) const {
  DataMask needed;
  bool reads_atoms = false;
  for (const Word& word : words) {
    const bool is_function = word.role == Word::Role::function;
    if ((is_function ? claims::plain_functions() : claims::constants()).count(word.text) > 0) continue;
    const auto keyword = claims::thermo_keywords().find(word.text);
    if (!is_function && keyword != claims::thermo_keywords().end()) {
      needed |= of_thermo_keyword(keyword->first, keyword->second);
    } else if (is_reference(word.text)) {
      needed |= of_reference(word.text);
    } else if (!std::exchange(reads_atoms, true)) {
      // The unknown words that follow may be its arguments.
      needed |= blame(sampling_, is_function ? word.text + "()" : word.text);
    }
  }
  return needed;
}

DataMask DataMaskSurvey::of_inputs(const FormulaInputs& inputs) const {
  DataMask needed = of_words(inputs.words) | of_atom_inputs({inputs.sources.begin(), inputs.sources.end()});
  for (const LAMMPS_NS::Region* region : inputs.regions) needed |= of_region(*region);
  // A probe asks LAMMPS if the host happens to be current.
  if (!inputs.probes.empty()) needed.reads |= id_map;
  return needed;
}

DataMask DataMaskSurvey::of_variable(int index) const {
  using Kind = claims::VariableKind;
  const VariableText text = text_of_variable(lmp_, index);
  return through({"variable " + text.style, "variable " + text.name}, [&] {
    const auto known = claims::variable_styles().find(text.style);
    if (known == claims::variable_styles().end()) return blame(everything);
    const Kind kind = known->second;
    if (kind == Kind::alias) return of_reference("v_" + LAMMPS_NS::utils::split_words(text.definition).at(0));
    DataMask needed;
    if (kind == Kind::formula || kind == Kind::per_atom_formula) needed |= of_inputs(formulas_->inputs_on_host(index));
    if (kind == Kind::stored_per_atom || kind == Kind::per_atom_formula) needed.reads |= id_map;
    return needed;
  });
}

DataMask DataMaskSurvey::of_every_variable() const {
  return through({"", "any variable"}, [&] {
    DataMask needed;
    for (int k = 0; k < differences::variable_count(lmp_); ++k) needed |= of_variable(k);
    return needed;
  });
}

DataMask DataMaskSurvey::of_region(const LAMMPS_NS::Region& region) const {
  if (region.dynamic == 0 && region.varshape == 0) return {};
  return through(Reader::with_id("region", region.id, region.style), [&] {
    const auto* given = dynamic_cast<const RegionArguments*>(&region);
    DataMask needed = given != nullptr ? of_references(given->words) : of_every_variable();
    for (int k = 0; region.reglist != nullptr && k < region.nregion; ++k) needed |= of_region(*region.reglist[k]);
    return needed;
  });
}

DataMask DataMaskSurvey::of_references(const std::vector<std::string>& words) const {
  DataMask needed;
  for (const std::string& word : words) {
    if (is_reference(word)) needed |= of_reference(word);
  }
  return needed;
}

DataMask DataMaskSurvey::of_fix(const Fix& fix) const {
  if (const auto* observer = dynamic_cast<const Observer*>(&fix)) return observer->data_mask(*this);
  const std::optional<HostUses> uses = declared_uses(lmp_, fix);
  if (!uses) return everything;
  // It copies atoms anyway, and may not use any of the variables.
  const Temporarily<std::vector<Chain>*> blames_none(chains_, nullptr);
  const bool samples = uses->invokes == Invokes::variables_and_computes;
  return DataMask{uses->reads, uses->writes} | of_every_variable() | (samples ? sampling_ : DataMask{});
}

DataMask DataMaskSurvey::of_thermo() const {
  std::vector<Word> words = words_of_thermo(lmp_);
  const auto is_served = [&](const Word& word) { return has_doubles() && is_force_norm(word.text); };
  words.erase(std::remove_if(words.begin(), words.end(), is_served), words.end());
  return of_words(words);
}

}  // namespace mdaccel::lammps
