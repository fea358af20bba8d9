// This is compute reduce over pe/atom, ke/atom and stress/atom.
#include "arg_info.h"
#include "compute_reduce.h"
#include "lammps/core/bind/device_compute.h"
#include "lammps/core/bind/placement.h"
#include "lammps/core/bind/session.h"
#include "lammps/core/host/arguments.h"
#include "lammps/core/styles.h"
#include "lib/ops/tallies.h"

namespace mdaccel::lammps {
namespace {

using ops::TallyParts;

bool a_fix_adds_to_tallies(LAMMPS* lmp) {
  const auto& fixes = lmp->modify->get_fix_list();
  return std::any_of(fixes.begin(), fixes.end(), [](const Fix* fix) {
    return (fix->energy_peratom_flag && fix->thermo_energy) || (fix->virial_peratom_flag && fix->thermo_virial);
  });
}

/// Returns what a per-atom compute is made of, if the device has all of that.
std::optional<TallyParts> parts_of(LAMMPS* lmp, const Compute* compute) {
  if (compute == nullptr) return std::nullopt;
  const std::string style = plain_name(compute->style);
  const int bit = compute->groupbit;
  if (style == "ke/atom") return TallyParts{0, bit, 0, 0};
  const auto* given = dynamic_cast<const Arguments*>(compute);
  if (given == nullptr || a_fix_adds_to_tallies(lmp) || !has_only_pair_forces(lmp)) return std::nullopt;
  if (LAMMPS_NS::FixGPU::pair_slots(lmp).size() > TaskBatch::data_slots) return std::nullopt;
  if (style == "pe/atom") return TallyParts{given->words().empty() || given->has_word("pair") ? bit : 0, 0, 0, 0};
  if (style != "stress/atom") return std::nullopt;
  // The first word is a temperature's ID, which may be one of the keywords.
  const auto includes = [&words = given->words()](const char* keyword) {
    return words.size() == 1 || std::find(words.begin() + 1, words.end(), keyword) != words.end();
  };
  const bool has_kinetic = includes("ke");
  const Compute* temperature = lmp->modify->get_compute_by_id(given->words().front());
  if (has_kinetic && temperature != nullptr && temperature->tempbias != 0) return std::nullopt;
  return TallyParts{0, 0, includes("pair") || includes("virial") ? bit : 0, has_kinetic ? bit : 0};
}

/// Has LAMMPS schedule the next tally for `source`, as it does for computes that have been invoked. Any bit but the
/// per-atom one tells it so, without a claim that the host's array is filled.
void note_use(LAMMPS* lmp, Compute& source) {
  const bigint now = lmp->update->ntimestep;
  if (source.peatomflag != 0 && lmp->update->eflag_atom != now) {
    lmp->error->all(FLERR, "Per-atom energy was not tallied on needed timestep");
  }
  if (source.pressatomflag != 0 && lmp->update->vflag_atom != now) {
    lmp->error->all(FLERR, "Per-atom virial was not tallied on needed timestep");
  }
  source.invoked_flag |= Compute::INVOKED_LOCAL;
}

/// Adds the operations that give each atom these parts of its energy and stress.
void load_tallies(Task& task, LAMMPS* lmp, System& system, const TallyParts& parts) {
  if (parts.potential_energy != 0 || parts.virial != 0) {
    for (std::size_t k = 0; k < system.term_count(); ++k) ops::add_tallies(task, system.term(k).atom_tallies());
  }
  ops::mix_tallies(task, parts, lmp->force->mvv2e);
}

/// This is compute reduce. It reduces this rank's atoms on the device if every input is pe/atom, ke/atom or
/// stress/atom. Combining the ranks, averaging and all other inputs are inherited.
class Reduce : public ComputeWithArguments<LAMMPS_NS::ComputeReduce>, public DeviceCompute {
 public:
  using ComputeWithArguments::ComputeWithArguments;

  bool can_run_on_device() const override {
    return replace == nullptr && input_mode == PERATOM && mode != MINABS &&
           std::all_of(values.begin(), values.end(), [&](const value_t& value) {
             return value.which == LAMMPS_NS::ArgInfo::COMPUTE && parts_of(lmp, modify->get_compute_by_id(value.id));
           });
  }

  void rehearse(System& system) override {
    queue_values(system);
    for (const ReductionResult& result : std::exchange(results_, {})) result.on_this_rank(0);
  }

 private:
  double compute_one(int which, int only_atom) override {
    // All values go in one launch, when the first is asked for.
    if (which == 0) {
      results_.clear();
      System* system = system_if_host_is_stale(lmp);
      if (system != nullptr && can_run_on_device()) guarded(lmp, [&] { queue_values(*system); });
    }
    if (results_.empty()) return ComputeReduce::compute_one(which, only_atom);
    const double result = guarded(lmp, [&] { return results_[which].on_this_rank(0); });
    // The bounds are LAMMPS's results for an empty group.
    if (mode == MAXABS) return std::max(result, 0.0);
    if (mode == MAXX) return std::max(result, -1e20);
    return mode == MINN ? std::min(-result, 1e20) : result;
  }

  void queue_values(System& system) {
    const int transform = mode == SUMSQ || mode == AVESQ                       ? ops::TALLY_SQUARED
                          : mode == SUMABS || mode == AVEABS || mode == MAXABS ? ops::TALLY_ABSOLUTE
                                                                               : ops::TALLY_PLAIN;
    for (const value_t& value : values) {
      Compute& source = *modify->get_compute_by_id(value.id);
      if (!system.context().is_rehearsing()) note_use(lmp, source);
      const double factor = (value.argindex > 0 ? -force->nktv2p : 1) * (mode == MINN ? -1 : 1);
      results_.push_back(system.run(group_bits_of(*this), [&](Task& task) {
        load_tallies(task, lmp, system, parts_of(lmp, &source).value());
        ops::reduce_tally(task, value.argindex, factor, transform, mode == MINN || mode == MAXX || mode == MAXABS);
      }));
    }
    // The results must not outlive their device, which a compute does not keep open.
    session_ = LAMMPS_NS::FixGPU::find_session(lmp);
  }

  std::shared_ptr<Session> session_;
  std::vector<ReductionResult> results_;
};

}  // namespace

void add_atom_tally_computes(LAMMPS* lmp) {
  add_compute<Reduce>(lmp, "reduce", Reach::owned_atoms);
  declare_host_compute(lmp, "pe", Reach::owned_atoms);
  declare_host_compute(lmp, "pressure", Reach::owned_atoms);
  declare_host_compute(lmp, "reduce/region", Reach::owned_atoms);
}

}  // namespace mdaccel::lammps
