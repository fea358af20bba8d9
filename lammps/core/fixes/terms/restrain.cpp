#include "fix_restrain.h"
#include "lammps/core/fixes/gauges.h"
#include "lammps/core/fixes/terms/term_fix.h"
#include "lammps/core/host/host_topology.h"
#include "lammps/core/styles.h"
#include "lib/forces/bonded/restraints.h"
#include "math_const.h"

namespace mdaccel::lammps {
namespace {

// Returns the restraints of a command that the CPU style has accepted.
std::vector<HostRestraint> restraints_in(LAMMPS* lmp, const std::vector<std::string>& words) {
  std::vector<HostRestraint> all;
  for (auto word = words.begin(); word != words.end();) {
    const auto next_number = [&] { return LAMMPS_NS::utils::numeric(FLERR, *word++, false, lmp); };
    const std::string& name = *word++;
    const int members = name == "dihedral" ? 4 : name == "angle" ? 3 : 2;
    const int distance_kind = name == "bond" ? RESTRAIN_BOND : RESTRAIN_LOWER_BOUND;
    HostRestraint restraint{{}, {}, {-1, -1, -1, -1}, distance_kind, 1};
    for (int k = 0; k < members; ++k) restraint.atom[k] = static_cast<int>(next_number());
    for (double& stiffness : restraint.stiffness) stiffness = next_number();
    std::fill_n(restraint.target, 2, next_number() * (members > 2 ? LAMMPS_NS::MathConst::DEG2RAD : 1));
    if (members > 2) restraint.kind = members == 3 ? RESTRAIN_ANGLE : RESTRAIN_DIHEDRAL;
    // Only the last restraint may leave out its second distance.
    if (members == 2 && word != words.end()) restraint.target[1] = next_number();
    if (members == 4 && word != words.end() && *word == "mult") {
      ++word;
      restraint.multiplicity = static_cast<int>(next_number());
    }
    all.push_back(restraint);
  }
  return all;
}

/// This is fix restrain, which inherits its checks of the command and its set-up. Its scalar is the energy, and its
/// vector starts with the energies of the bonds and of the lower bounds.
class Restrain : public TermFix<LAMMPS_NS::FixRestrain> {
 public:
  using TermFix::TermFix;

  std::string unsupported_reason(const DataMaskSurvey& /*survey*/) const override {
    return sizeof(LAMMPS_NS::tagint) > sizeof(int) ? "a restraint on 64-bit atom IDs" : "";
  }

  bool allows_timestep_on_device() const override { return true; }

  void post_force(int vflag) override {
    if (!is_rehearsing()) outputs_are_from_device_ = on_device();
    if (!on_device()) {
      forget_tallies();
      return FixRestrain::post_force(vflag);
    }
    if (has_ramps_) term_.value().follow(progress_of(lmp));
    // The fix's outputs are valid on any step.
    add_term(term_.value(), 0, 0, Tallies::totals);
  }

  double compute_scalar() override {
    if (!outputs_are_from_device_) return FixRestrain::compute_scalar();
    return system().context().ranks().sum_of(energy_);
  }

  double compute_vector(int index) override {
    // The CPU style's third value is always 0.
    if (!outputs_are_from_device_ || index > RESTRAIN_LOWER_BOUND) return FixRestrain::compute_vector(index);
    return guarded(lmp, [&] { return system().context().ranks().sum_of(term_.value().energy_of(index)); });
  }

 private:
  // A minimizer that runs ahead does not know the step of an evaluation.
  bool plan_ahead(const Placement& placement) override {
    return TermFix::plan_ahead(placement) && !(minimizes() && has_ramps_);
  }

  void take_energy(double energy) override { energy_ = energy; }

  void atoms_were_loaded() override {
    if (!term_) term_.emplace(system().context(), system().atoms(), system().packed(), system().program());
    using Ranks = Restraints::EvaluatedBy;
    const std::vector<int> missing =
        term_->set(restraints_, force->newton_bond != 0 ? Ranks::owner_of_second_atom : Ranks::owners_of_first_three);
    if (!missing.empty()) stop_for_missing_atoms(lmp, "Restrain", missing);
  }

  void atoms_have_migrated() override { atoms_were_loaded(); }

  const std::vector<HostRestraint> restraints_ = restraints_in(lmp, words());
  const bool has_ramps_ = std::any_of(restraints_.begin(), restraints_.end(), [](const HostRestraint& restraint) {
    return restraint.stiffness[0] != restraint.stiffness[1] || restraint.target[0] != restraint.target[1];
  });
  std::optional<Restraints> term_;
  double energy_ = 0;
  bool outputs_are_from_device_ = false;
};

}  // namespace

void add_restrain(LAMMPS* lmp) {
  add_fix<Restrain>(lmp, "restrain");
  declare_fix_trait(lmp, "restrain", FixTrait::depends_on_subdomains);
}

}  // namespace mdaccel::lammps
