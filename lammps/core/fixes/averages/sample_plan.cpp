#include "lammps/core/fixes/averages/sample_plan.h"

#include "compute_pe.h"
#include "compute_pressure.h"
#include "input.h"
#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/device_fix.h"
#include "lammps/core/bind/fix_gpu.h"
#include "lammps/core/fixes/gauges.h"
#include "lammps/core/host/formulas/thermo_computes.h"
#include "lib/ops/generated_calls.h"
#include "variable.h"

namespace mdaccel::lammps {
namespace {

using Hook = std::function<void()>;

// Protected members of another object are in reach only through member pointers.
struct VirialOfPressure : LAMMPS_NS::ComputePressure {
  // Calls the hook while the pressures take this for the whole virial.
  static void stand_in(const std::vector<Compute*>& pressures, std::size_t first, double* virial, const Hook& hook) {
    if (first == pressures.size()) return hook();
    auto& pressure = dynamic_cast<ComputePressure&>(*pressures[first]);
    const Temporarily count(pressure.*(&VirialOfPressure::nvirial), 1);
    const Temporarily parts(pressure.*(&VirialOfPressure::vptr), &virial);
    const Temporarily<double*> long_range(pressure.*(&VirialOfPressure::kspace_virial), nullptr);
    stand_in(pressures, first + 1, virial, hook);
  }
};

std::vector<Reading> read_all(Sampler& sampler, const std::vector<SumInput>& inputs) {
  std::vector<Reading> parts;
  for (const SumInput& input : inputs) {
    if (input.launch != nullptr) parts.push_back(sampler.read(input));
  }
  return parts;
}

// LAMMPS sums over the ranks by itself.
double total_of(const std::vector<Reading>& parts, int column) {
  double sum = 0;
  for (const Reading& part : parts) sum += part.on_this_rank().at(column);
  return sum;
}

Replay record_pressures(LAMMPS* lmp, Sampler& sampler, const std::vector<Compute*>& pressures) {
  return [lmp, &pressures, parts = read_all(sampler, sampler.system().virial_inputs(0))](const Hook& hook) {
    SymTensor virial{};
    for (int k = 0; k < 6; ++k) virial[k] = total_of(parts, k);
    const Temporarily tallied(lmp->update->vflag_global, lmp->update->ntimestep);
    VirialOfPressure::stand_in(pressures, 0, virial.data(), hook);
  };
}

Replay record_pair_energy(LAMMPS* lmp, Sampler& sampler) {
  return [lmp, parts = read_all(sampler, sampler.system().energy_inputs(0))](const Hook& hook) {
    const Temporarily tallied(lmp->update->eflag_global, lmp->update->ntimestep);
    const Temporarily whole(lmp->force->pair->eng_vdwl, total_of(parts, 0));
    const Temporarily none(lmp->force->pair->eng_coul, 0.0);
    hook();
  };
}

// A host that keeps step with the device gains nothing, and only doubles hold the box and the time step exactly.
bool can_sample_ahead(LAMMPS* lmp, const Placement& placement) {
  return !placement.keeps_step() && (lmp->domain->box_change == 0 || placement.survey().has_doubles()) &&
         lmp->modify->get_fix_by_style("^dt/reset").empty();
}

}  // namespace

SamplePlan::SamplePlan(LAMMPS* lmp, Sampler& sampler, const std::vector<Word>& inputs)
    : lmp_(lmp), sampler_(sampler), placement_(*RunDriver::present_placement(lmp)) {
  const DataMask on_host = sampler.survey().of_words(inputs);
  is_possible_ = can_sample_ahead(lmp, placement_) && !on_host.copies_atoms() && take_words(inputs);
}

bool SamplePlan::take_words(const std::vector<Word>& words) {
  return std::all_of(words.begin(), words.end(), [&](const Word& word) {
    // Other variables draw from the same stream, in the order of the steps.
    if (word.role == Word::Role::function)
      return claims::plain_functions().count(word.text) > 0 && word.text != "random" && word.text != "normal";
    if (is_reference(word.text)) return take_reference(word.text);
    return claims::constants().count(word.text) > 0 || take_keyword(word.text);
  });
}

bool SamplePlan::take_reference(const std::string& word) {
  const std::string name = word.substr(2, word.find('[') - 2);
  if (word[0] == 'v') return take_variable(lmp_->input->variable->find(name.c_str()));
  if (word[0] == 'c') return take_compute(lmp_->modify->get_compute_by_id(name));
  Fix* fix = lmp_->modify->get_fix_by_id(name);
  return word[0] == 'f' && fix != nullptr && take_fix(*fix);
}

bool SamplePlan::take_keyword(const std::string& keyword) {
  static const claims::Names of_the_moment{"cpu", "cpuremain", "nbuild", "ndanger", "spcpu", "timeremain", "tpcpu"};
  static const claims::Names whole_energies{"enthalpy", "etotal", "pe"};
  const auto known = claims::thermo_keywords().find(keyword);
  if (known == claims::thermo_keywords().end() || of_the_moment.count(keyword) > 0) return false;
  // A rebuild may lose atoms.
  if (keyword == "density") return lmp_->domain->nonperiodic == 0;
  const unsigned sources = known->second;
  if (sources >= claims::couplings || ((sources & claims::energy) != 0 && whole_energies.count(keyword) == 0))
    return false;
  const std::array all{claims::temperature, claims::pressure, claims::energy};
  return std::all_of(all.begin(), all.end(), [&](claims::ThermoSource source) {
    return (sources & source) == 0 || take_compute(compute_of_thermo(lmp_, source));
  });
}

bool SamplePlan::take_variable(int index) {
  using Kind = claims::VariableKind;
  if (index < 0) return false;
  if (!variables_.insert(index).second) return true;
  FormulaCatalog& catalog = *sampler_.survey().formulas();
  const Definition& definition = catalog.definition(index);
  const auto kind = claims::variable_styles().find(definition.style);
  if (kind == claims::variable_styles().end()) return false;
  if (kind->second == Kind::alias)
    return take_reference("v_" + LAMMPS_NS::utils::split_words(definition.definition).at(0));
  if (kind->second != Kind::formula) return kind->second == Kind::stored;
  const FormulaInputs inputs = catalog.inputs_on_host(index);
  for (const std::size_t probe : inputs.probes) {
    const Probe& found = catalog.probes().at(probe);
    // The host has the eigenvectors that omega needs.
    if (catalog.reach() != FormulaCatalog::Reach::scalars || found.term->name == "omega" ||
        !catalog.can_run_ahead(found.inputs))
      return false;
    probes_.insert(probe);
  }
  return take_words(inputs.words);
}

// A fix on the host changes its outputs only after the earlier samples have been replayed.
bool SamplePlan::take_fix(Fix& fix) {
  if (dynamic_cast<DeviceFix*>(&fix) == nullptr) return true;
  const auto& fixes = placement_.fixes();
  const auto placed = std::find_if(fixes.begin(), fixes.end(), [&](const auto& entry) { return entry.fix == &fix; });
  auto* output = dynamic_cast<Replayable*>(&fix);
  if (output == nullptr || placed->on_device == nullptr || !output->can_replay()) return false;
  place_in(styles_, output);
  return true;
}

bool SamplePlan::take_compute(Compute* compute) {
  // The fix would ask for the length at once.
  if (compute == nullptr || compute->size_vector_variable != 0 || compute->size_array_rows_variable != 0) return false;
  if (typeid(*compute) == typeid(LAMMPS_NS::ComputePressure)) return take_pressure(*compute);
  if (typeid(*compute) == typeid(LAMMPS_NS::ComputePE)) {
    place_in(energies_, compute);
    return has_only_pair_forces(lmp_) && lmp_->modify->n_energy_global == 0;
  }
  auto* output = dynamic_cast<Replayable*>(compute);
  if (output == nullptr || !sampler_.survey().runs_on_device(*compute) || !output->can_replay()) return false;
  place_in(styles_, output);
  return true;
}

bool SamplePlan::take_pressure(Compute& pressure) {
  const DataMaskSurvey& survey = sampler_.survey();
  Compute* temperature = temperature_of_pressure(lmp_, pressure);
  if (temperature == nullptr ||
      !can_gauge_pressure(lmp_, placement_, pressure, *temperature, LAMMPS_NS::FixConst::END_OF_STEP))
    return false;
  // The pressure would reuse what a thermostat has measured earlier in the step.
  for (const Placement::PlacedFix& placed : placement_.fixes()) {
    if (placed.on_device == nullptr) continue;
    const auto invoked = survey.computes_behind([&] { placed.on_device->data_mask(survey); });
    if (std::find(invoked.begin(), invoked.end(), temperature) != invoked.end()) return false;
  }
  place_in(pressures_, &pressure);
  return take_compute(temperature);
}

std::optional<std::vector<Replay>> SamplePlan::record(bigint next_step) {
  const LAMMPS_NS::Update& run = *lmp_->update;
  const auto& tallied = sampler_.system().tallied_sums();
  const auto has_been_launched = [](const BlockSums* sums) { return sums->columns() > 0; };
  const auto reuses_temperature = [&](const Compute* pressure) {
    const Compute& temperature = *temperature_of_pressure(lmp_, *pressure);
    return temperature.invoked_scalar == run.ntimestep || temperature.invoked_vector == run.ntimestep;
  };
  if (!sampler_.is_rehearsing()) {
    if (!pressures_.empty() && run.vflag_global != run.ntimestep) return std::nullopt;
    if (std::any_of(pressures_.begin(), pressures_.end(), reuses_temperature)) return std::nullopt;
    // Only a launch shows whether a term has an energy of charges apart.
    if (!energies_.empty() &&
        (run.eflag_global != run.ntimestep || !std::all_of(tallied.begin(), tallied.end(), has_been_launched)))
      return std::nullopt;
    lmp_->modify->clearstep_compute();
  }
  std::vector<Replay> inputs;
  inputs.reserve(styles_.size() + 3);
  for (Replayable* style : styles_) inputs.push_back(style->record_replay(sampler_));
  if (!probes_.empty()) inputs.push_back(record_probes());
  if (!pressures_.empty()) inputs.push_back(record_pressures(lmp_, sampler_, pressures_));
  if (!energies_.empty()) inputs.push_back(record_pair_energy(lmp_, sampler_));
  if (sampler_.is_rehearsing()) return inputs;
  for (Compute* compute : pressures_) compute->addstep(next_step);
  for (Compute* compute : energies_) compute->addstep(next_step);
  for (Replayable* style : styles_) {
    if (auto* compute = dynamic_cast<Compute*>(style)) compute->invoked_flag |= Compute::INVOKED_LOCAL;
  }
  lmp_->modify->addstep_compute(next_step);
  return inputs;
}

Replay SamplePlan::record_probes() {
  FormulaCompiler& formulas = sampler_.formulas();
  std::map<std::size_t, Value> values;
  for (const std::size_t index : probes_)
    values[index] = formulas.of_probe(*formulas.catalog().probes()[index].term, GroupFunctions::Kept::on_device);
  std::map<std::size_t, Reading> readings;
  std::map<std::size_t, double> known;
  for (const auto& entry : values) {
    if (entry.second.is_known()) {
      known[entry.first] = entry.second.number();
      continue;
    }
    // All atoms find the same value, so their maximum is that.
    readings[entry.first] =
        sampler_.read(sampler_.system().run(0, [&](Task& task) { task.reduce(entry.second, /*finds_maximum=*/true); }));
  }
  return [&fix = LAMMPS_NS::FixGPU::of(lmp_), readings, known](const Hook& hook) {
    const Temporarily<std::function<double(int)>> serves(
        fix.probe, [&](int index) { return known.count(index) > 0 ? known.at(index) : readings.at(index)[0]; });
    hook();
  };
}

}  // namespace mdaccel::lammps
